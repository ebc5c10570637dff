#pragma once

#include <filesystem>

namespace gt::bench {

/// Prints the speed targets from a file of Google Benchmark's JSON. If `earlier` is not empty, it also sets
/// each ratio and each case beside that saved run's.
void print_ratios(const std::filesystem::path& run, const std::filesystem::path& earlier);

}  // namespace gt::bench

#pragma once

#include <filesystem>

/// Each takes away what an earlier run of ours wrote at a path, which may be empty, and leaves anything else
/// alone.
namespace gt {

/// Its page then says that the run did not finish.
void withdraw_report(const std::filesystem::path& folder);
void withdraw_bench_page(const std::filesystem::path& folder);

/// JUnit XML or a Markdown summary.
void withdraw_summary(const std::filesystem::path& file);

}  // namespace gt

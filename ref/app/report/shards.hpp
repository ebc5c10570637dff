#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "judge/result.hpp"

namespace gt {

/// In a report's folder, beside index.html.
inline constexpr std::string_view result_file_name = "result.json";

/// Each path is a result file, a report's folder, or a folder of either, as a CI job downloads them.
std::vector<std::filesystem::path> find_results(const std::vector<std::filesystem::path>& paths);

SuiteResult read_result(const std::filesystem::path& file);

/// Joins the shards of one run, and lists those that are missing. Refuses a shard given twice, from
/// another suite, or that asked another question.
SuiteResult merge_results(const std::vector<std::filesystem::path>& files);

}  // namespace gt

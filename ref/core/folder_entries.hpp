#pragma once

#include <filesystem>
#include <vector>

namespace gt {

/// What a folder holds, sorted, less names that start with a dot.
std::vector<std::filesystem::path> folder_entries(const std::filesystem::path& folder);

/// What a file browser, or a killed run of ours, leaves in a folder. It is nobody's work.
bool is_litter(const std::filesystem::path& file);

}  // namespace gt

#pragma once

#include <filesystem>
#include <vector>

namespace gt {

/// What a folder holds, sorted, less names that start with a dot.
std::vector<std::filesystem::path> folder_entries(const std::filesystem::path& folder);

}  // namespace gt

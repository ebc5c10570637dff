#pragma once

#include <filesystem>
#include <vector>

namespace gt {

/// False, and no error, where the system does not let us look.
bool is_folder(const std::filesystem::path& path);

/// All that it holds, sorted; empty for anything but a readable folder.
std::vector<std::filesystem::path> entries_if_readable(const std::filesystem::path& folder);

/// What a folder holds, sorted, less names that start with a dot.
std::vector<std::filesystem::path> folder_entries(const std::filesystem::path& folder);

/// What a file browser, or a killed run of ours, leaves in a folder. It is nobody's work.
bool is_litter(const std::filesystem::path& file);

}  // namespace gt

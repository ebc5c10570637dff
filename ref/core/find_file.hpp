#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace gt {

/// `folder` / `written`, with each name spelt as the disk has it, for a path that was written on another
/// system: either slash, any letter case, accents composed or not. An exact spelling wins, and names that
/// match nothing stay as written. Throws InputError if a name matches several entries and none exactly.
std::filesystem::path path_as_on_disk(const std::filesystem::path& folder, std::string_view written);

/// That path, if it is a file.
std::optional<std::filesystem::path> find_file(const std::filesystem::path& folder, std::string_view written);

}  // namespace gt

#include "core/folder_entries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"

namespace gt {

bool is_folder(const std::filesystem::path& path) {
    std::error_code ignored;
    return is_directory(path, ignored);
}

std::vector<std::filesystem::path> entries_if_readable(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator next(folder, error), end; !error && next != end;
         next.increment(error)) {
        entries.push_back(next->path());
    }
    std::ranges::sort(entries);
    return entries;
}

std::vector<std::filesystem::path> folder_entries(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> entries;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (!to_utf8(entry.path().filename()).starts_with('.')) entries.push_back(entry.path());
    }
    if (error) throw InputError(fmt::format("{}: cannot list: {}", to_utf8(folder), error.message()));
    std::ranges::sort(entries);
    return entries;
}

bool is_litter(const std::filesystem::path& file) {
    const std::string name = to_utf8(file.filename());
    return name == ".DS_Store" || name == "Thumbs.db" ||
           (name.starts_with('.') && name.ends_with(".partial"));
}

}  // namespace gt

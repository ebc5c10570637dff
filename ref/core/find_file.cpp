#include "core/find_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/folder_entries.hpp"
#include "core/unicode.hpp"

namespace gt {
namespace {

std::filesystem::path entry_as_on_disk(const std::filesystem::path& folder,
                                       const std::filesystem::path& name) {
    std::error_code error;
    if (std::filesystem::exists(folder / name, error)) return folder / name;
    const std::string wanted = folded_name(to_utf8(name));
    std::vector<std::filesystem::path> matches;
    for (const std::filesystem::path& entry : entries_if_readable(folder.empty() ? "." : folder)) {
        if (folded_name(to_utf8(entry.filename())) == wanted) matches.push_back(entry.filename());
    }
    if (matches.size() > 1) {
        throw InputError(fmt::format("{} matches {} files that differ only in letter case; spell one exactly",
                                     to_utf8(folder / name), matches.size()));
    }
    return folder / (matches.empty() ? name : matches[0]);
}

}  // namespace

std::filesystem::path path_as_on_disk(const std::filesystem::path& folder, std::string_view written) {
    std::string slashed(written);
    std::ranges::replace(slashed, '\\', '/');
    std::filesystem::path path = folder;
    for (const auto& name : path_from_utf8(slashed)) path = entry_as_on_disk(path, name);
    return path;
}

std::optional<std::filesystem::path> find_file(const std::filesystem::path& folder,
                                               std::string_view written) {
    std::filesystem::path path = path_as_on_disk(folder, written);
    if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return std::nullopt;
    return path;
}

}  // namespace gt

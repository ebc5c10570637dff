#include "load/faf/game_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/folder_entries.hpp"
#include "core/unicode.hpp"

namespace gt {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// Names are only ever compared with a folder's listing, so ".." and drive letters match nothing.
Paths entries_matching(const std::filesystem::path& folder, std::string_view key) {
    Paths level{folder};
    while (!key.empty() && !level.empty()) {
        const std::string_view name = key.substr(0, key.find('/'));
        key.remove_prefix(std::min(name.size() + 1, key.size()));
        Paths next;
        for (const auto& parent : level) {
            for (auto& entry : entries_if_readable(parent)) {
                if (folded_name(to_utf8(entry.filename())) == name) next.push_back(std::move(entry));
            }
        }
        level = std::move(next);
    }
    return level;
}

/// `folder` is canonical.
std::optional<GameFile> find_loose_file(const std::filesystem::path& folder, std::string_view key) {
    Paths files;
    for (const auto& match : entries_matching(folder, key)) {
        std::error_code error;
        const auto target = std::filesystem::canonical(match, error);
        if (error || !std::filesystem::is_regular_file(target, error)) continue;
        if (std::ranges::mismatch(folder, target).in1 != folder.end()) {
            throw InputError(
                fmt::format("{}: a link leads out of {}; copy the file in, or name the folder that "
                            "really holds it as game data",
                            to_utf8(match), to_utf8(folder)));
        }
        if (std::ranges::find(files, target) == files.end()) files.push_back(target);
    }
    if (files.empty()) return std::nullopt;
    if (files.size() > 1) {
        throw InputError(
            fmt::format("{} and {} differ only in letter case, which the game ignores; remove one",
                        to_utf8(files[0]), to_utf8(files[1])));
    }
    return GameFile{read_file(files[0]), files[0], to_utf8(files[0])};
}

std::filesystem::path existing_place(const std::filesystem::path& place) {
    std::error_code error;
    auto path = std::filesystem::canonical(place.empty() ? "." : place, error);
    if (error) {
        throw InputError(fmt::format("{}: {}; game data is a folder, or a .scd or .nx2 archive",
                                     to_utf8(place), error.message()));
    }
    return path;
}

}  // namespace

GameFiles::GameFiles(const std::filesystem::path& map_folder, std::span<const std::filesystem::path> places)
    : map_folder_(existing_place(map_folder)) {
    for (const auto& place : places) {
        const auto path = existing_place(place);
        if (std::filesystem::is_directory(path)) {
            mount_folder(path);
        } else {
            mounts_.push_back({.path = path, .archive = GameArchive(path)});
        }
    }
}

void GameFiles::mount_folder(const std::filesystem::path& folder) {
    mounts_.push_back({.path = folder, .is_folder = true});
    Paths holders = entries_matching(folder, "gamedata");
    holders.insert(holders.begin(), folder);
    for (const std::string_view extension :
         {".nx2", ".scd"}) {  // FAF's archives come before the retail game's.
        for (const auto& holder : holders) {
            for (const auto& entry : entries_if_readable(holder)) {
                if (extension_of(entry) != extension) continue;
                std::error_code error;
                if (std::filesystem::is_regular_file(entry, error)) mounts_.push_back({.path = entry});
            }
        }
    }
}

std::optional<GameFile> GameFiles::find(std::string_view path) {
    const std::string key = game_path_key(path);
    if (("/" + key + "/").find("/../") != std::string::npos) return std::nullopt;

    constexpr std::string_view maps = "maps/";
    const std::size_t folder_end = key.starts_with(maps) ? key.find('/', maps.size()) : std::string::npos;
    const bool in_a_map = folder_end != std::string::npos;
    const std::string inner = in_a_map ? key.substr(folder_end + 1) : key;
    if (in_a_map &&
        key.substr(maps.size(), folder_end - maps.size()) == folded_name(to_utf8(map_folder_.filename()))) {
        if (auto file = find_loose_file(map_folder_, inner)) return file;
    }

    for (Mount& mount : mounts_) {
        if (mount.is_folder) {
            if (auto file = find_loose_file(mount.path, key)) return file;
            continue;
        }
        if (!mount.archive) mount.archive.emplace(mount.path);
        if (auto bytes = mount.archive->read(key)) {
            return GameFile{std::move(*bytes), mount.path,
                            fmt::format("{}: entry {}", to_utf8(mount.path), key)};
        }
    }

    // People rename a map's folder, and each upload gives it a new .vNNNN suffix.
    auto file = find_loose_file(map_folder_, inner);
    if (file) file->misplaced = true;
    return file;
}

}  // namespace gt

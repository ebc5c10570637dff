#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "load/faf/game_archive.hpp"

namespace gt {

struct GameFile {
    Bytes bytes;
    std::filesystem::path source;  // The file on disk, or its archive.
    std::string name;              // For messages.
    bool misplaced = false;        // In the map's folder, but not where the game would look for that path.
};

/// The game's virtual file system, made of one map's folder and the places that the user names.
/// Letter case is ignored, and neither ".." nor a link leads out of those places.
class GameFiles {
public:
    /// Earlier places win. A folder brings its loose files, then the .nx2 and then the .scd archives that
    /// lie in it or in its gamedata folder.
    GameFiles(const std::filesystem::path& map_folder, std::span<const std::filesystem::path> places);

    /// `path` is as a map stores it: "/maps/NAME/..." or "/env/...".
    std::optional<GameFile> find(std::string_view path);

private:
    struct Mount {
        std::filesystem::path path;
        bool is_folder = false;
        std::optional<GameArchive> archive;  // Opened when first needed: the game has dozens.
    };

    void mount_folder(const std::filesystem::path& folder);

    std::filesystem::path map_folder_;
    std::vector<Mount> mounts_;
};

}  // namespace gt

#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gt {

struct SceneFile {
    std::string name;  // The file's, less its extension. Outputs, goldens and captures go by it.
    std::filesystem::path path;
};

/// Each path is a scene, or a folder that stands for its .toml files (its .scmap files if it has none).
/// Sorted by name. Refuses two scenes of one name, letter case aside, since they would share their outputs.
std::vector<SceneFile> find_scenes(const std::vector<std::filesystem::path>& paths);

/// The scenes whose name holds one of `patterns`, in any letter case; all if there is no pattern. A pattern
/// with * or ? must match the whole name. Refuses a pattern that matches nothing.
std::vector<SceneFile> filter_scenes(const std::vector<SceneFile>& scenes,
                                     const std::vector<std::string>& patterns);

/// Part `index` of `count`, from 1.
struct Shard {
    int index = 1;
    int count = 1;
};

/// From "K/N".
Shard parse_shard(std::string_view text);

/// Scenes are dealt out in turn, so shards differ in size by one at most.
std::vector<SceneFile> scenes_of_shard(const std::vector<SceneFile>& scenes, Shard shard);

}  // namespace gt

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "judge/suite.hpp"

/// Which goldens and captures belong to which scenes. `scenes` is the whole suite, not one shard of it.
namespace gt {

struct SuiteCaptures {
    std::map<std::string, std::filesystem::path> by_scene;
    std::vector<std::string> strays;
    std::map<std::string, std::string> notes;  // For a scene with several captures, which is judged.
};

/// `path` is a folder of captures named as their scenes, in any letter case, or the capture of an only scene.
SuiteCaptures match_captures(const std::filesystem::path& path, const std::vector<SceneFile>& scenes);

std::vector<std::string> stray_goldens(const std::filesystem::path& folder,
                                       const std::vector<SceneFile>& scenes);

/// The same for all shards of one suite.
std::string suite_hash(const std::vector<SceneFile>& scenes);

}  // namespace gt

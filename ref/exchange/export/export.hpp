#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace gt {

struct Exported {
    std::vector<std::string> files;  // Within the folder.
    std::vector<std::string> notes;  // Where an engine will not get exactly what we draw.
};

/// Writes the scene as an engine needs it: scene.gltf, heightmap.r16, textures/ and, last, scene.json.
Exported export_scene(const Scene& scene, const std::filesystem::path& folder_path);

}  // namespace gt

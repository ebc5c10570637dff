#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "load/faf/map_record.hpp"
#include "scene/light.hpp"
#include "scene/terrain.hpp"

namespace gt {

struct MapOptions {
    std::span<const std::filesystem::path> game_data;
    std::optional<Technique> technique;  // The scene's choice, if it makes one.
    bool convert_masks = false;          // Stacked opacities become Terrain400 weights.
    bool own_shader = false;             // No kernel of ours draws it.
};

/// The values that a map supplies, for a scene's keys to override.
struct LoadedMap {
    Terrain terrain;  // Layers have no roughness or weight, and the atlas is null if the map has none.
    Light light;
    MapRecord record;
    std::vector<std::string> notes;
    std::vector<std::filesystem::path> files;  // The map first.
};

LoadedMap load_map(const std::filesystem::path& file, const MapOptions& options);

}  // namespace gt

#pragma once

#include <array>
#include <string>
#include <vector>

#include "texture/texture.hpp"

namespace gt {

/// A map-wide slot that names a texture, but whose scale keeps the game from using it.
struct SwitchedOffSlot {
    std::string slot;  // "Stratum7 normal", ...
    std::string consequence;
    double scale = 0;
};

struct GameSlot {
    TexturePtr texture;
    double scale = 1;  // World units a repeat.
    std::array<int, 4> swizzle{0, 1, 2, 3};
};

/// What the game hands to its terrain effect, whatever the technique makes of it.
struct GameSlots {
    std::array<GameSlot, 10> albedos;  // Lower, Stratum0 to Stratum7, upper.
    std::array<GameSlot, 9> normals;
    std::array<TexturePtr, 2> masks;
    TexturePtr normal_map;
    TextureChannel water_map;  // With the channel that holds the depth.
    std::array<double, 4> specular{};
    double deep_elevation = 0;
};

/// What a .scmap says that its Terrain no longer shows.
struct MapRecord {
    std::string file;
    int version = 0;
    int width = 0;  // In cells.
    int height = 0;
    double height_min = 0;
    double height_max = 0;
    std::string technique;  // As stored.

    bool substituted = false;  // That technique has no kernel, and the scene chose no other.
    std::string substitution;  // What is drawn instead, if so.

    bool converted = false;  // Its masks were turned into Terrain400 weights.

    /// The map's own masks, if they hold half-range opacities and were not converted.
    std::vector<TexturePtr> half_range_masks;

    GameSlots slots;  // Only for a terrain that the user's shader draws.

    std::vector<SwitchedOffSlot> switched_off;
    std::vector<std::string> misplaced;  // Paths found in the map's folder, where the game would not look.
};

}  // namespace gt

#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "scene/heightfield.hpp"
#include "scene/shader.hpp"
#include "texture/texture.hpp"

namespace gt {

enum class Family { terrain400, terrain200, landscape };

struct Technique {
    std::string_view name;
    Family family = Family::terrain400;
    int macrotexture_mode = 0;
    bool projected = false;   // T and B: Stratum2 and Stratum3 use side projections.
    bool half_range = false;  // 25x: a layer mask is sat(2 * sample - 1).
};

inline constexpr std::array<Technique, 19> techniques{{
    {"Terrain400", Family::terrain400, 0},
    {"Terrain401", Family::terrain400, 1},
    {"Terrain402", Family::terrain400, 2},
    {"Terrain400T", Family::terrain400, 0, true},
    {"Terrain401T", Family::terrain400, 1, true},
    {"Terrain402T", Family::terrain400, 2, true},
    {"Terrain200", Family::terrain200, 0},
    {"Terrain201", Family::terrain200, 1},
    {"Terrain202", Family::terrain200, 2},
    {"Terrain200B", Family::terrain200, 0, true},
    {"Terrain201B", Family::terrain200, 1, true},
    {"Terrain202B", Family::terrain200, 2, true},
    {"Terrain250", Family::terrain200, 0, false, true},
    {"Terrain251", Family::terrain200, 1, false, true},
    {"Terrain252", Family::terrain200, 2, false, true},
    {"Terrain250B", Family::terrain200, 0, true, true},
    {"Terrain251B", Family::terrain200, 1, true, true},
    {"Terrain252B", Family::terrain200, 2, true, true},
    {"LandscapeLayerBlend", Family::landscape},
}};

inline constexpr int max_layers = 8;

enum class LayerBlend { weight, height, alpha };

/// No texture here is null: a missing one is a constant.
struct Layer {
    TexturePtr albedo;  // Alpha is the height; a scene's `height` is already in it, and in the normal's.
    TexturePtr normal;
    bool green_up = false;     // OpenGL-style map: the decoded y is negated.
    TextureChannel roughness;  // FAF techniques read it only through the atlas.
    double scale = 1;          // World units a repeat.
    double normal_scale = 1;   // Terrain2xx only: the far height's repeat, and the lower normal's.

    TextureChannel weight;  // Landscape only; covers the extent once, clamped.
    LayerBlend blend = LayerBlend::weight;
};

/// What lies under the surface is shaded; the surface itself is not drawn.
struct Water {
    double elevation = 0;
    double abyss = -1;
    TextureChannel depth;  // Map-wide, clamped. Null: sat((elevation - height) / (elevation - abyss)).
    TexturePtr ramp;       // Read at (t, 0.5), level 0, clamped.
};

struct Terrain {
    Technique technique = techniques[0];
    Heightfield ground;
    ShaderPasses shader;        // If there is one, the rest is not drawn.
    std::vector<Layer> layers;  // Lower first; 1 to 8. The mask of an absent layer counts as 0.

    // The rest is for FAF techniques, where no texture is null.
    std::array<TexturePtr, 2> masks;
    TexturePtr map_normal;
    TexturePtr atlas;
    TexturePtr info;          // A sun visibility, G occlusion. Constant 1 where the map has it switched off.
    double transition = 0.1;  // SpecularColor.r; Terrain2xx's blur. Both read max(transition, 0.001).
    double contrast = 0.6;    // SpecularColor.g; Terrain2xx only.
    Vec2d rotation{0.866, 0.5};     // SpecularColor.ba, a cosine and a sine; Terrain2xx only.
    double biplanar_sharpness = 8;  // Quilez's k.
    bool exact_normal_buffers = false;
    std::optional<Water> water;

    SamplerOverrides samplers;
};

}  // namespace gt

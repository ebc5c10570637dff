#pragma once

#include "core/toml/setting.hpp"
#include "image/texels/texels.hpp"

namespace gt {

/// Three tiling rgba8 textures of one level, each with the same height in its alpha.
struct GeneratedMaterial {
    Texels albedo;
    Texels normal;  // Green down.
    Texels orm;     // Occlusion in R, roughness in G.
};

GeneratedMaterial generate_material(const Setting& generator);

}  // namespace gt

#pragma once

#include "core/toml/setting.hpp"
#include "load/generate/field.hpp"
#include "scene/heightfield.hpp"

/// Map-wide textures that follow the ground.
namespace gt {

/// What a painter looks at, for each vertex of the ground.
struct Relief {
    explicit Relief(const Heightfield& ground);

    Vec2d extent;
    Field height;
    Field slope;   // Degrees.
    Field hollow;  // Degrees by which the land around rises: positive in gullies, negative on ridges.
};

enum class PaintChannels {
    grey,   // One layer's weight.
    mask0,  // Four layers, each with its own patches.
    mask1   // Three layers and a roughness multiplier.
};

Texels generate_paint(const Setting& generator, const Relief& relief, PaintChannels channels);

/// The game's info texture: sun visibility in A, occlusion in G, and no water.
Texels generate_info(const Setting& generator, const Relief& relief, Vec3<double, Ground> sun);

}  // namespace gt

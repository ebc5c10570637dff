#pragma once

#include "load/scene/read_texture.hpp"

/// Both lay a scene's keys over a terrain that is empty, or that holds what a map supplies.
namespace gt {

/// Nothing if `terrain` names none, or one that only the game's effect has.
std::optional<Technique> read_technique(const Setting& terrain);

/// The technique and the heights, which everything else in a scene may depend on.
void read_ground(const Setting& settings, Assets& assets, Terrain& terrain);

/// Layers, map-wide textures, shader parameters and water. What is still null is then made.
void read_surface(const Setting& settings, TextureReader& textures, Terrain& terrain);

}  // namespace gt

#pragma once

#include "load/scene/read_texture.hpp"

namespace gt {

/// From the axes of one entry's file, where y is up and the unit is a metre, to the world.
Transform read_placement(const Setting& settings, Space space, const Heightfield& ground);

/// One Mesh for each material of each entry, in world space.
std::vector<Mesh> read_meshes(const Setting& list, TextureReader& textures, Space space,
                              const Heightfield& ground);

}  // namespace gt

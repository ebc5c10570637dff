#pragma once

#include "load/scene/read_texture.hpp"

namespace gt {

/// One Mesh for each material of each entry, in world space.
std::vector<Mesh> read_meshes(const Setting& list, TextureReader& textures, Space space,
                              const Heightfield& ground);

}  // namespace gt

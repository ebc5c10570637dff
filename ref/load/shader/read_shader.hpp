#pragma once

#include "load/scene/read_texture.hpp"

namespace gt {

/// Compiles and binds each `shader` of the terrain and of the meshes. The rest of the scene must be final.
void read_shaders(const Setting& root, const LoadOptions& options, TextureReader& textures,
                  LoadedScene& loaded);

}  // namespace gt

#pragma once

#include "load/shader/bind.hpp"

namespace gt {

/// The game's passes over a terrain.fx, with what its engine would set; docs/mappers.md lists the
/// assumptions. `settings` is the shader's table, whose keys are laid over them, and `terrain` the terrain's.
ShaderPasses faf_passes(const Setting& settings, const Setting& terrain, ShaderSource source, bool lenient,
                        const std::optional<MapRecord>& map, TextureReader& textures);

}  // namespace gt

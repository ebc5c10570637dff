#pragma once

#include <cstdint>
#include <vector>

#include "scene/scene.hpp"

namespace gt {

/// Of every number, texel and vertex of the loaded scene. Names, paths and the spelling of its files play no
/// part.
std::uint64_t scene_hash(const Scene& scene);

std::uint64_t hash_without_shaders(const Scene& scene);
std::uint64_t texture_hash(const TexturePtr& texture);

/// Of programs and all that is bound to them. A program's names count; its comments, lines and paths do not.
std::uint64_t passes_hash(const std::vector<ShaderPasses>& passes);

/// Of each one's programs alone.
std::vector<std::uint64_t> code_hashes(const std::vector<ShaderPasses>& passes);

}  // namespace gt

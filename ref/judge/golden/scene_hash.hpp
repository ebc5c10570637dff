#pragma once

#include <cstdint>

#include "scene/scene.hpp"

namespace gt {

/// Of every number, texel and vertex of the loaded scene. Names, paths and the spelling of its files play no
/// part.
std::uint64_t scene_hash(const Scene& scene);

}  // namespace gt

#pragma once

#include "core/toml/setting.hpp"
#include "scene/scene.hpp"

namespace gt {

/// A sun that suits the technique's lighting model.
Light default_light(Space space, Family family);

/// Lays the scene's `sun`, `sky` and `fog` tables over `light`.
void read_light(const Setting& root, Light& light);

}  // namespace gt

#pragma once

#include "core/toml/setting.hpp"
#include "scene/scene.hpp"

namespace gt {

/// A volume that is not placed covers the whole of `ground`.
std::vector<Volume> read_volumes(const Setting& list, Space space, const Heightfield& ground);

}  // namespace gt

#pragma once

#include "core/toml/setting.hpp"
#include "scene/scene.hpp"

namespace gt {

/// The scene's terrain and meshes must be final: a camera that is not placed frames them.
Camera read_camera(const Setting& settings, const Scene& scene);

}  // namespace gt

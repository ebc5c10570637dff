#pragma once

#include "scene/scene.hpp"

namespace gt::cli {

/// A scene in which we evaluate a function that stands for one pass of a built-in material.
Scene with_pass_as_shader(const Scene& scene, const ShaderPass& pass);

}  // namespace gt::cli

#pragma once

#include <vector>

#include "device/shader_source.hpp"
#include "device/textures.hpp"
#include "device/uniforms.hpp"
#include "scene/scene.hpp"

/// A scene in the shaders' terms.
namespace gt::gl {

/// The technique, and the faults that apply to it.
std::vector<Define> scene_defines(const Scene& scene);

Uniforms to_uniforms(const Bindings& bindings, Textures& textures);

}  // namespace gt::gl

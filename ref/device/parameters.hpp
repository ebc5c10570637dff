#pragma once

#include <vector>

#include "device/shader_source.hpp"
#include "device/textures.hpp"
#include "device/uniforms.hpp"
#include "scene/scene.hpp"

/// A scene in the shaders' terms. Users' shaders rely on the names that docs/shaders.md lists.
namespace gt::gl {

/// The technique, and the faults that apply to it.
std::vector<Define> scene_defines(const Scene& scene);

/// Space, camera, light and fog.
Uniforms scene_uniforms(const Scene& scene);

Uniforms terrain_uniforms(const Terrain& terrain, Textures& textures);
Uniforms mesh_uniforms(const Mesh& mesh, Textures& textures);

}  // namespace gt::gl

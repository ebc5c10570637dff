#pragma once

#include "core/embedded.hpp"

namespace gt {

/// Working shaders for users to start from, also in a build without OpenGL: "terrain400.glsl" and
/// "terrain400.hlsl" for a Terrain400 scene, "rvt.glsl" and "rvt.hlsl" for a landscape with blending meshes.
const EmbeddedFiles& starter_shaders();

}  // namespace gt

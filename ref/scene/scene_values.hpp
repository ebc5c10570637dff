#pragma once

#include <array>

#include "scene/scene.hpp"

/// The scene's camera, light and terrain as a user's shader is given them.
namespace gt {

using Matrix4 = std::array<std::array<double, 4>, 4>;  // Rows, for M * v.

/// Right, up and backwards under OpenGL and Vulkan; right, up and forwards under Direct3D.
Matrix4 view_matrix(const Camera& camera, Api api);

/// The picture is upright under each API. Window depth is 1 - near / depth in perspective, and otherwise
/// (depth - near) / orthographic_depth_range.
Matrix4 projection_matrix(const Scene& scene, Api api);

/// A power of two, at least twice the depth of any vertex, so that a displaced one is still drawn.
double orthographic_depth_range(const Scene& scene);

/// A pass's bindings with its scene values filled in.
Bindings bindings_of(const Scene& scene, const ShaderPass& pass);

}  // namespace gt

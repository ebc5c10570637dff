#pragma once

#include <string>
#include <string_view>

#include "scene/bindings.hpp"
#include "scene/scene.hpp"

/// What the built-in materials are given, by the names in docs/reference/passes.md, which shaders rely on.
/// The reference and the device both read their textures as these tables say. One with no slice reads 0.
namespace gt {

/// "layer_albedo[2]".
std::string element(std::string_view array, std::size_t index);

/// Space, camera, light and fog.
Bindings scene_bindings(const Scene& scene);

Bindings terrain_bindings(const Scene& scene);
Bindings mesh_bindings(const Scene& scene, const Mesh& mesh);

}  // namespace gt

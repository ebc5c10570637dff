#pragma once

#include <functional>
#include <string>

#include "core/json.hpp"
#include "scene/scene.hpp"

namespace gt {

/// Writes a texture under a name, and says where it went.
using TextureExporter = std::function<Json(const TexturePtr&, const std::string& name)>;

/// A shader's passes with all that is bound to each, scene values as numbers. `owner` starts the names of the
/// textures' files. The shader's own files are named, not copied.
Json passes_json(const Scene& scene, const ShaderPasses& passes, const std::string& owner,
                 const TextureExporter& export_texture);

}  // namespace gt

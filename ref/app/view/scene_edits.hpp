#pragma once

#include <string_view>

#include "core/json.hpp"
#include "scene/scene.hpp"

/// What the page may change in a scene: uniforms and the camera's pose. Edits hold numbers alone, so none can
/// name a file, and they cost no new reading of the scene.
namespace gt {

/// Each uniform that the shaders use and that does not follow the scene, with its numbers as TOML lists them.
Json uniforms_json(const Scene& scene);

/// By the keys of a scene's [camera]. It looks at what the middle of the frame shows. Null for a scene of
/// draws.
Json camera_json(const Scene& scene);

/// `edits` is empty, or {"uniforms": {ID: numbers}, "camera": {position, look_at, orthographic_width}}, with
/// any part left out. True if the camera is among them.
bool apply_edits(Scene& scene, std::string_view edits);

}  // namespace gt

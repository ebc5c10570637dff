#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

/// A golden's programs.json: each compiled shader of a scene, with all that was bound to it. Textures stay in
/// the scene, and are known by their hashes.
namespace gt {

/// Each draw's passes, at its owner plus 1.
using ScenePrograms = std::vector<ShaderPasses>;

ScenePrograms programs_of(const Scene& scene);

/// Empty if there is no shader to store.
std::string programs_text(const ScenePrograms& programs);

struct StoredPrograms {
    ScenePrograms programs;
    bool lost_textures = false;  // Some are no longer in the scene. They may be null, so nothing is drawn.
};

/// Textures are looked for among those that `current` binds. `file` is the place named in errors.
StoredPrograms parse_programs(std::string_view text, const std::string& file, const ScenePrograms& current);

}  // namespace gt

#pragma once

#include "scene/scene.hpp"

namespace gt::cli {

/// A scene in which we evaluate a user's function that replaces a built-in pass.
Scene with_pass_as_shader(const Scene& scene, const ShaderPass& pass);

/// Throws InputError, at its line, for a loop that does not end in a user's function that replaces a built-in
/// pass. A device would hang on it, or cut it short and say nothing. `passes` are PreparedScene::user_passes.
void refuse_endless_loops(const Scene& scene, const ShaderPasses& passes);

}  // namespace gt::cli

#pragma once

#include "scene/scene.hpp"

namespace gt::cli {

/// Throws InputError, at its line, for a loop that does not end in a user's function that replaces a built-in
/// pass. A device would hang on it, or cut it short and say nothing. `passes` are PreparedScene::user_passes.
void refuse_endless_loops(const Scene& scene, const ShaderPasses& passes);

}  // namespace gt::cli

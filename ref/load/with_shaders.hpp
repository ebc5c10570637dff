#pragma once

#include <span>

#include "load/load_scene.hpp"

namespace gt {

/// What `--shader` means: each file takes the place of the program of its name. That is a function of a
/// built-in material that it defines, a technique of the game's that it has, or else one of the scene's own
/// shaders. `options` are those that `loaded` was read with.
LoadedScene with_shaders(LoadedScene loaded, std::span<const std::filesystem::path> files,
                         LoadOptions options);

/// Makes `own` fit to judge the game's effect, which draws no fog and may have a technique that has no
/// formula. Returns whether it changed.
bool fit_reference(LoadedScene& own, const LoadedScene& tested);

}  // namespace gt

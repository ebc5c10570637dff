#pragma once

#include <string>
#include <vector>

#include "device/gpu.hpp"
#include "load/load_scene.hpp"

namespace gt::cli {

/// Throws InputError, at its line, for a loop that does not end. A device would hang on it, or cut it short
/// and say nothing.
void refuse_endless_loops(const Scene& scene);

/// What the device draws of a scene with the files of --shader in place. Adds to `notes` how they reached the
/// driver.
Image capture_shaders(Gpu& gpu, const LoadedScene& tested, std::vector<std::string>& notes);

}  // namespace gt::cli

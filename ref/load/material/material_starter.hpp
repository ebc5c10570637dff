#pragma once

#include "load/shader/starter_scene.hpp"

namespace gt {

/// As starter_scene, for an Unreal material: a landscape that has it, if it is a landscape's; else a rock
/// that has it, on a slope of the project's own landscape material.
std::string material_starter(const ShaderHints& hints, const std::filesystem::path& folder);

}  // namespace gt

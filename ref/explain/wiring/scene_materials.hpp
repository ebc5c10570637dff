#pragma once

#include "explain/wiring/linter.hpp"
#include "load/material/scene_material.hpp"

namespace gt::wiring {

/// One for each, with the scene's switches, and with its terrain as the writer of its pages.
std::vector<Verdict> lint_scene_materials(const std::vector<std::shared_ptr<const SceneMaterial>>& materials);

}  // namespace gt::wiring

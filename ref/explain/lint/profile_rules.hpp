#pragma once

#include "explain/lint/lint.hpp"

namespace gt {

/// Adds what is surely more than a stage's Direct3D profile allows. Source gives only lower bounds, and says
/// nothing of slots and temporaries; bytecode has those too. `label` names the technique, and may be empty.
void lint_profile(const ShaderModule& stage, const std::string& label, std::vector<LintFinding>& findings);

/// The same, for each stage of a scene.
void lint_profiles(const Scene& scene, std::vector<LintFinding>& findings);

/// Whether its profile limits slots and temporaries, and they are unknown.
bool slots_are_unchecked(const ShaderModule& stage);

}  // namespace gt

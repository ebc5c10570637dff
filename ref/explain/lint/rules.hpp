#pragma once

#include <array>

#include "explain/lint/lint.hpp"

namespace gt {

using Findings = std::vector<LintFinding>;

/// A FAF terrain and what its rules share.
struct FafSubject {
    const Terrain& terrain;
    Technique technique;   // To judge it by.
    const MapRecord* map;  // Null without a .scmap.
    std::array<bool, max_layers> painted{};
};

std::array<bool, max_layers> painted_layers(const Terrain& terrain);

void lint_map_file(const MapRecord& map, const Terrain& terrain, Findings& findings);
void lint_masks(const FafSubject& subject, Findings& findings);
void lint_map_normal(const FafSubject& subject, Findings& findings);
void lint_layer_heights(const FafSubject& subject, Findings& findings);
void lint_atlas(const FafSubject& subject, Findings& findings);
void lint_mips(const Scene& scene, Findings& findings);
void lint_landscape_weights(const Terrain& terrain, Findings& findings);
void lint_volumes(const Scene& scene, Findings& findings);
void lint_blends(const Scene& scene, Findings& findings);
void lint_shaders(const Scene& scene, Findings& findings);
void lint_wiring(const LoadedScene& loaded, Findings& findings);

/// "12.3%", and "under 0.1%" where that would read as nothing.
std::string percent(double share);

}  // namespace gt

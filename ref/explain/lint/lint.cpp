#include "explain/lint/lint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "explain/lint/profile_rules.hpp"
#include "explain/lint/rules.hpp"
#include "load/faf/map_technique.hpp"
#include "scene/draw.hpp"
#include "unreal/asset.hpp"

namespace gt {

namespace {

void lint_terrain(const LoadedScene& loaded, Findings& findings) {
    const Terrain& terrain = loaded.scene.terrain;
    if (terrain.technique.family == Family::landscape) return lint_landscape_weights(terrain, findings);
    const bool substituted = loaded.map && loaded.map->substituted;
    const FafSubject subject{terrain,
                             substituted ? terrain400_counterpart(terrain.technique) : terrain.technique,
                             loaded.map ? &*loaded.map : nullptr, painted_layers(terrain)};
    lint_masks(subject, findings);
    lint_map_normal(subject, findings);
    lint_layer_heights(subject, findings);
    lint_atlas(subject, findings);
}

}  // namespace

std::string percent(double share) {
    return share > 0 && share < 0.001 ? "under 0.1%" : fmt::format("{:.1f}%", 100 * share);
}

std::vector<LintFinding> lint(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene;
    Findings findings;
    lint_wiring(loaded, findings);
    // The scene around a lone material is ours, so its faults are not the user's.
    if (!loaded.files.empty() && unreal::is_asset_path(loaded.files.front())) return findings;
    if (loaded.map) lint_map_file(*loaded.map, scene.terrain, findings);

    if (!kernel_layers(scene).empty()) lint_terrain(loaded, findings);
    lint_mips(scene, findings);
    lint_volumes(scene, findings);
    lint_blends(scene, findings);
    lint_shaders(scene, findings);
    lint_profiles(scene, findings);

    std::map<std::string, std::size_t> ranks;  // Rules keep the order in which they first fired.
    for (const LintFinding& finding : findings) ranks.emplace(finding.rule, ranks.size());
    std::ranges::stable_sort(findings, {},
                             [&](const LintFinding& finding) { return ranks.at(finding.rule); });
    return findings;
}

}  // namespace gt

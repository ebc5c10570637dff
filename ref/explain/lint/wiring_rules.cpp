#include <set>

#include "core/files.hpp"
#include "explain/lint/rules.hpp"
#include "explain/wiring/scene_materials.hpp"

namespace gt {

void lint_wiring(const LoadedScene& loaded, Findings& findings) {
    const std::vector<wiring::Verdict> verdicts = wiring::lint_scene_materials(loaded.materials);
    std::set<std::string> told;  // Many meshes may have one material.
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        const std::string file = to_utf8(loaded.materials[i]->material.asset->file);
        for (const wiring::Finding& found : verdicts[i].findings) {
            if (!told.insert(file + found.rule + found.place()).second) continue;
            LintFinding& finding = findings.emplace_back(LintFinding{.rule = found.rule,
                                                                     .place = found.place(),
                                                                     .message = found.message,
                                                                     .fix = found.fix,
                                                                     .file = file});
            for (const wiring::Spot& spot : found.nodes) finding.nodes.push_back(spot.path);
        }
    }
}

}  // namespace gt

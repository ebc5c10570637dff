#include "explain/wiring/scene_materials.hpp"

namespace gt::wiring {

std::vector<Verdict> lint_scene_materials(
    const std::vector<std::shared_ptr<const SceneMaterial>>& materials) {
    std::vector<Verdict> verdicts;
    if (materials.empty()) return verdicts;
    std::vector<unreal::Material> meshes;
    const unreal::Material* landscape = nullptr;
    for (const auto& drawn : materials) {
        if (drawn->table == "terrain") {
            landscape = &drawn->material;
        } else if (drawn->material.base->class_name == "Material") {
            meshes.push_back(drawn->material);
        }
    }
    // A landscape alone is judged by the readers of its project.
    unreal::Project& project = *materials[0]->project;
    Linter linter = meshes.empty() ? Linter(project) : Linter(project, meshes, landscape);
    verdicts.reserve(materials.size());
    for (const auto& drawn : materials) {
        // The pins of a function's preview are our guess, and none of its faults.
        const unreal::Asset& base = *drawn->material.base;
        const bool is_function = base.class_name.starts_with("MaterialFunction");
        verdicts.push_back(is_function ? linter.lint(project.open(base.file)) : linter.lint(drawn->material));
    }
    return verdicts;
}

}  // namespace gt::wiring

#include "app/cli/bench_cost.hpp"

#include <algorithm>

#include "render/shader_survey.hpp"
#include "witness/passes.hpp"

namespace gt::cli {
namespace {

/// Our functions count as a user's would, when they are passes of their own.
Scene counted_scene(const Variant& variant) {
    const ShaderPasses& passes = variant.scene.terrain.shader;
    if (!variant.formula || (!passes.empty() && !passes.back().ours)) return variant.scene;
    witness::Replacements functions;
    for (const std::string_view name : {"terrain_normals", "terrain_albedo"}) {
        const auto own = std::ranges::find(passes, name, &ShaderPass::name);
        functions[name] =
            own != passes.end() ? own->pixel : witness::surface_function(*variant.formula, name);
    }
    Scene scene = variant.scene;
    scene.terrain.shader.clear();
    witness::replace_functions(scene, functions);
    return scene;
}

}  // namespace

std::optional<BenchCost> cost_of(const Variant& variant, bool simd) {
    ShaderCost cost = shader_cost(counted_scene(variant), {.simd = simd});
    double pixels = 0;
    double reads = 0;
    double operations = 0;
    for (std::size_t i = 0; i < cost.operations.size(); ++i) {
        pixels += cost.operations[i] > 0 || cost.reads[i] > 0 ? 1 : 0;
        reads += cost.reads[i];
        operations += cost.operations[i];
    }
    if (cost.operations.empty()) return std::nullopt;
    pixels = std::max(pixels, 1.0);
    return BenchCost{reads / pixels, operations / pixels, std::move(cost.reads), std::move(cost.operations)};
}

}  // namespace gt::cli

#include "app/cli/bench_cost.hpp"

#include <algorithm>
#include <functional>

#include "app/cli/pass_scene.hpp"
#include "device/gpu.hpp"
#include "render/shader_survey.hpp"
#include "scene/frame_layout.hpp"

namespace gt::cli {
namespace {

ShaderCost built_in_cost(const Scene& scene, ShaderPasses passes, bool simd) {
    std::erase_if(passes, [](const ShaderPass& pass) { return pass.name == "page_writer"; });
    for (ShaderPass& ours : surface_passes(scene)) {
        if (std::ranges::count(passes, ours.name, &ShaderPass::name) == 0) passes.push_back(std::move(ours));
    }
    const auto add = [](Plane& total, const Plane& part) {
        total.resize(std::max(total.size(), part.size()), 0.0F);
        std::ranges::transform(part, total, total.begin(), std::plus());
    };
    ShaderCost total;
    for (const ShaderPass& pass : passes) {
        const ShaderCost cost = shader_cost(with_pass_as_shader(scene, pass), {.simd = simd});
        add(total.reads, cost.reads);
        add(total.operations, cost.operations);
    }
    return total;
}

}  // namespace

std::optional<BenchCost> cost_of(const Scene& scene, const ShaderPasses& user_passes, bool simd) {
    ShaderCost cost =
        has_shader(scene) ? shader_cost(scene, {.simd = simd}) : built_in_cost(scene, user_passes, simd);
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

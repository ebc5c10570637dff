#include "render/draw/merging.hpp"

#include <algorithm>

#include "scene/scene_values.hpp"

namespace gt {
namespace {

std::array<std::size_t, 4> four_rows(std::span<const std::size_t> rows) {
    std::array<std::size_t, 4> four{};
    for (std::size_t c = 0; c < 4; ++c) four[c] = c < rows.size() ? rows[c] : no_shaded_row;
    return four;
}

}  // namespace

Merging usual_merging(const Scene& scene) {
    Merging merging{.tests = {.open_ties = true}, .scissor = {0, 0, scene.camera.width, scene.camera.height}};
    if (const DrawTarget* target = draw_target(scene)) {
        merging.tests.depth_test = target->usual_depth_test();
        merging.tests.depth_write = target->depth_test != DepthTest::none;
        merging.tests.line = depth_line(*target);
        merging.tests.depth_bits = target->depth_bits;
        merging.replaces_all = false;
    } else {
        merging.tests.line = depth_line(scene.camera, orthographic_depth_range(scene));
    }
    return merging;
}

Merging merging_for(Merging usual, const Scene& scene, int owner) {
    usual.object = owner < 0 ? terrain_object : scene.meshes[owner].object;
    if (const Draw* draw = owner < 0 ? nullptr : scene.meshes[owner].draw.get()) {
        usual.scissor = {draw->scissor[0], draw->scissor[1], draw->scissor[2], draw->scissor[3]};
        usual.tests.inside_out = draw->inside_out;
    }
    return usual;
}

void take_state(const ShaderPass& pass, Merging& merging) {
    const RenderState& state = merging.state = pass.state;
    DepthStencilTest::Setup& tests = merging.tests;
    merging.replaces_all = merging.replaces_all && state.is_opaque();
    tests.depth_write = state.depth_write && (tests.depth_write || state.depth_test);
    tests.open_ties = !state.depth_test;
    tests.depth_test = state.depth_test.value_or(tests.depth_test);
    tests.placing = 4 * (1 + static_cast<std::uint64_t>(pass.pixel->api)) + (pass.vertex ? 1 : 0) +
                    (merging.replaces_all ? 2 : 0);
}

std::vector<std::size_t> merged_declarations(const Scene& scene, const ShaderPass& pass) {
    std::vector<std::size_t> indices;
    if (draw_target(scene) != nullptr ? !needs_order(scene) : pass.state.is_opaque()) return indices;
    for (std::size_t i = 0; i < pass.pixel->outputs.size(); ++i) {
        const VaryingDeclaration& output = pass.pixel->outputs[i];
        if (output.location == 0 || pass.outputs.contains(output.location) || &output == second_source(pass))
            indices.push_back(i);
    }
    return indices;
}

void add_merged_output(const Scene& scene, const ShaderPass& pass, const VaryingDeclaration& output,
                       std::span<const std::size_t> rows, std::span<const std::size_t> channels,
                       Merging& merging) {
    if (&output == second_source(pass)) {
        merging.second_source = four_rows(rows);
        return;
    }
    if (output.location == 0) merging.alpha = four_rows(rows)[3];
    if (channels.empty()) return;
    const auto location = static_cast<std::size_t>(output.location);
    const DrawTarget* target = draw_target(scene);
    merging.outputs.push_back({location,
                               target != nullptr ? target->storage_at(location) : TargetStorage::single,
                               four_rows(rows), four_rows(channels)});
}

}  // namespace gt

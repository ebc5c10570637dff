#include "render/draw/merging.hpp"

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
    const DrawTarget& target = *scene.target;
    merging.tests.depth_write = target.depth_test != DepthTest::none;
    merging.tests.line = depth_line(scene, orthographic_depth_range(scene));
    merging.tests.depth_bits = target.depth_bits;
    return merging;
}

Merging merging_for(Merging usual, const Draw& draw) {
    usual.object = draw.object;
    const auto [left, top, right, bottom] = draw.clip->scissor;
    usual.scissor = intersect(usual.scissor, {left, top, right, bottom});
    usual.replaces_all = !draw.in_order;
    usual.tests.depth_test = draw.depth_test;
    usual.tests.inside_out = draw.clip->inside_out;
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

std::vector<std::size_t> merged_declarations(const Draw& draw) {
    std::vector<std::size_t> indices;
    if (!draw.in_order) return indices;
    const ShaderPass& pass = draw.passes.back();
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

    merging.outputs.push_back(
        {location, scene.target->storage_at(location), four_rows(rows), four_rows(channels)});
}

}  // namespace gt

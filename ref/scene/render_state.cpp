#include "scene/render_state.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gt {
namespace {

std::string name_among(const auto& names, auto value) {
    return std::string(names.at(static_cast<std::size_t>(value)));
}

std::string spelling_of(const BlendEquation& equation) {
    return fmt::format("{}, {}, {}", name_among(blend_factor_names, equation.source),
                       name_among(blend_factor_names, equation.destination),
                       name_among(blend_operation_names, equation.operation));
}

}  // namespace

bool RenderState::blends() const { return std::ranges::any_of(outputs, &OutputState::blends); }

bool RenderState::uses_second_source() const {
    const OutputState& first = outputs[0];
    return std::ranges::any_of(
        std::array{first.colour.source, first.colour.destination, first.alpha.source,
                   first.alpha.destination},
        [](BlendFactor f) { return f >= BlendFactor::second && f <= BlendFactor::one_minus_second_alpha; });
}

bool RenderState::is_opaque() const {
    const bool nearest =
        !depth_test || depth_test == Comparison::less || depth_test == Comparison::less_equal;
    return nearest &&
           *this == RenderState{.cull = cull, .depth_test = depth_test, .blend_constant = blend_constant};
}

bool RenderState::is_opaque_but_for_its_mask() const {
    RenderState whole = *this;
    for (OutputState& output : whole.outputs) output.write_mask.fill(true);
    return whole.is_opaque();
}

std::vector<std::pair<std::string, std::string>> settings_of(const RenderState& state) {
    std::vector<std::pair<std::string, std::string>> settings{
        {"cull", state.cull ? name_among(cull_names, *state.cull) : "not set"},
        {"depth_test", state.depth_test ? name_among(comparison_names, *state.depth_test) : "not set"}};
    const auto add = [&](std::string name, const auto& value) {
        settings.emplace_back(std::move(name), fmt::to_string(value));
    };
    add("depth_write", state.depth_write);
    add("depth_bias.constant", state.depth_bias.constant);
    add("depth_bias.slope", state.depth_bias.slope);
    add("depth_bias.clamp", state.depth_bias.clamp);
    for (const StencilFace* face : {&state.stencil_front, &state.stencil_back}) {
        const std::string table = face == &state.stencil_front ? "stencil." : "stencil_back.";
        add(table + "test", name_among(comparison_names, face->test));
        add(table + "reference", face->reference);
        add(table + "read_mask", face->read_mask);
        add(table + "write_mask", face->write_mask);
        add(table + "fail", name_among(stencil_operation_names, face->fail));
        add(table + "depth_fail", name_among(stencil_operation_names, face->depth_fail));
        add(table + "pass", name_among(stencil_operation_names, face->pass));
    }
    add("alpha_test.test", name_among(comparison_names, state.alpha_test));
    add("alpha_test.reference", state.alpha_reference);
    for (std::size_t location = 0; location < most_outputs; ++location) {
        const OutputState& output = state.outputs[location];
        const std::string index = location == 0 ? "" : fmt::format("[{}]", location);
        add("blend" + index + ".color", spelling_of(output.colour));
        add("blend" + index + ".alpha", spelling_of(output.alpha));
        std::string mask;
        for (std::size_t c = 0; c < 4; ++c) mask.append(output.write_mask[c] ? 1 : 0, "rgba"[c]);
        add("write_mask" + index, mask.empty() ? "none" : mask);
    }
    add("blend_constant", fmt::join(state.blend_constant, ", "));
    add("srgb_write", state.srgb_write);
    return settings;
}

}  // namespace gt

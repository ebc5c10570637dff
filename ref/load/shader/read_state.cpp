#include "load/shader/read_state.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace gt {
namespace {

BlendEquation read_equation(const Setting& list, const BlendEquation& fallback) {
    if (!list) return fallback;
    const std::vector<Setting> words = list.entries();
    if (words.size() != 2 && words.size() != 3)
        list.refuse("[source factor, destination factor], or those and an operation");
    return {words[0].choice(blend_factor_names, BlendFactor::one),
            words[1].choice(blend_factor_names, BlendFactor::zero),
            words.size() == 3 ? words[2].choice(blend_operation_names, BlendOperation::add)
                              : BlendOperation::add};
}

void read_output_blend(const Setting& table, OutputState& output) {
    table.allow({"color", "alpha"});
    output.colour = read_equation(table["color"], {});
    output.alpha = read_equation(table["alpha"], output.colour);
}

void read_output_mask(const Setting& letters, OutputState& output) {
    std::string mask = lower_case(letters.prose());
    if (mask == "none") mask.clear();
    if (mask.find_first_not_of("rgba") != std::string::npos)
        letters.refuse("some of r, g, b and a, or \"none\"");
    for (std::size_t c = 0; c < 4; ++c) output.write_mask[c] = mask.find("rgba"[c]) != std::string::npos;
}

/// A list is by location. Any other value holds for all.
void read_by_location(const Setting& setting, RenderState& state,
                      void (*read)(const Setting&, OutputState&)) {
    if (!setting) return;
    const std::vector<Setting> entries = setting.entries();
    if (entries.size() > most_outputs) setting.refuse(fmt::format("a list of at most {}", most_outputs));
    const bool listed = setting.is(DocumentNode::Kind::list);
    for (std::size_t i = 0; i < (listed ? entries.size() : most_outputs); ++i)
        read(entries[listed ? i : 0], state.outputs[i]);
}

StencilFace read_stencil_face(const Setting& table) {
    table.allow({"test", "reference", "read_mask", "write_mask", "fail", "depth_fail", "pass"});
    const auto operation = [&](std::string_view key) {
        return table[key].choice(stencil_operation_names, StencilOperation::keep);
    };
    return {table["test"].choice(comparison_names, Comparison::always),
            table["reference"].whole(0, 0, 255),
            table["read_mask"].whole(255, 0, 255),
            table["write_mask"].whole(255, 0, 255),
            operation("fail"),
            operation("depth_fail"),
            operation("pass")};
}

}  // namespace

RenderState read_render_state(const Setting& table, RenderState state) {
    if (table["cull"]) state.cull = table["cull"].choice(cull_names, Cull::none);
    if (table["depth_test"])
        state.depth_test = table["depth_test"].choice(comparison_names, Comparison::less);
    state.depth_write = table["depth_write"].flag(state.depth_write);
    if (const Setting bias = table["depth_bias"]) {
        bias.allow({"constant", "slope", "clamp"});
        state.depth_bias = {bias["constant"].number(0), bias["slope"].number(0), bias["clamp"].number(0)};
    }
    if (table["stencil"]) state.stencil_front = state.stencil_back = read_stencil_face(table["stencil"]);
    if (table["stencil_back"]) state.stencil_back = read_stencil_face(table["stencil_back"]);
    if (const Setting alpha = table["alpha_test"]) {
        alpha.allow({"test", "reference"});
        state.alpha_test = alpha["test"].choice(comparison_names, Comparison::greater_equal);
        state.alpha_reference = alpha["reference"].required("the alpha to compare with").number(0, 0, 1);
    }
    read_by_location(table["blend"], state, read_output_blend);
    read_by_location(table["write_mask"], state, read_output_mask);
    std::ranges::copy(table["blend_constant"].numbers(4, 4), state.blend_constant.begin());
    state.srgb_write = table["srgb_write"].flag(state.srgb_write);
    return state;
}

}  // namespace gt



#include <algorithm>

#include "load/shader/bind.hpp"
#include "load/shader/effect_states.hpp"
#include "scene/api_rules.hpp"

namespace gt {
namespace {

void apply_filters(const EffectStates& states, SamplerState& state) {
    const auto filter = [&](std::string_view key) {
        return states.choice(key, {"none", "point", "linear", "anisotropic"}, 0);
    };
    std::optional<int> small = filter("minfilter");
    std::optional<int> large = filter("magfilter");
    std::optional<int> mip = filter("mipfilter");
    // Direct3D 10's one word: each of MIN, MAG and MIP takes the next POINT or LINEAR.
    if (const std::string all = states["filter"]; !all.empty()) {
        const auto after = [&](std::string_view part) {
            const std::size_t at = all.find(part) == std::string::npos ? 0 : all.find(part);
            if (all.ends_with("anisotropic")) return 3;
            if (all.find("linear", at) == all.find("point", at))
                states.refuse("filter", "a filter such as MIN_MAG_MIP_LINEAR");
            return all.find("linear", at) < all.find("point", at) ? 2 : 1;
        };
        small = after("min");
        large = after("mag");
        mip = after("mip");
    }
    const bool usually_linear = state.filter != Filter::point;
    const bool linear = small ? *small >= 2 : usually_linear;
    const bool between_levels = mip ? *mip >= 2 : state.filter == Filter::trilinear;
    if (!linear && mip >= 2) states.refuse("mipfilter", "POINT or NONE where MinFilter is POINT");
    state.filter = !linear ? Filter::point : between_levels ? Filter::trilinear : Filter::bilinear;
    if (mip) state.mips = mip != 0;
    if ((large ? *large >= 2 : usually_linear) != linear) state.magnify_linear = !linear;
    if (small != 3) state.anisotropy = 1;
    for (const double most : states.numbers("maxanisotropy")) {
        if (small == 3) state.anisotropy = static_cast<int>(std::clamp(most, 1.0, 16.0));
    }
}

}  // namespace

SamplerState default_sampler(const Scene& scene, const CompiledShader& shader, const std::string& name) {
    SamplerState state{.filter = scene.filter, .anisotropy = scene.anisotropy};
    const auto block = shader.sampler_states.find(name);
    if (block == shader.sampler_states.end()) return state;
    const EffectStates states{block->second};
    // What a block leaves out is as on a new device ("D3DSAMPLERSTATETYPE", "D3D11_SAMPLER_DESC"). Frameworks
    // that keep Direct3D 9's syntax for later shaders, as MonoGame does, keep its address mode.
    const bool point = rules_of(shader.pixel->api).samplers_start_at_point;
    const bool wraps = point || !states["texture"].empty() || !states["minfilter"].empty();
    state = {
        .filter = point ? Filter::point : Filter::trilinear, .mips = !point, .anisotropy = scene.anisotropy};
    apply_filters(states, state);
    constexpr std::array modes{Address::wrap, Address::mirror, Address::clamp, Address::border};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto mode = states.choice(
            std::string("address") + "uvw" [axis], { "wrap", "mirror", "clamp", "border" }, 1);
        state.address[axis] = modes[mode.value_or(wraps ? 0 : 2)];
    }
    for (const double bias : states.numbers("mipmaplodbias")) state.lod_bias = bias;
    for (const double bias : states.numbers("miplodbias")) state.lod_bias = bias;
    for (const double level : states.numbers("maxmiplevel")) state.min_lod = level;
    for (const double level : states.numbers("minlod")) state.min_lod = level;
    for (const double level : states.numbers("maxlod")) state.max_lod = level;
    state.border = states.colour("bordercolor", state.border);
    state.comparison = states.comparison("comparisonfunc").value_or(state.comparison);
    return state;
}

SamplerState read_sampler_state(const Setting& table, SamplerState state) {
    const std::vector<Setting> axes = table["address"].entries();
    if (axes.size() > 3) table["address"].refuse("one mode, or one for each axis");
    for (std::size_t axis = 0; axis < 3 && !axes.empty(); ++axis) {
        state.address[axis] = axes[std::min(axis, axes.size() - 1)].choice(address_words, Address::wrap);
    }
    if (table["filter"]) state.magnify_linear.reset();
    state.filter = table["filter"].choice(filter_words, state.filter);
    if (table["magnify"]) state.magnify_linear = table["magnify"].choice(magnify_words, 1) == 1;
    state.min_lod = table["min_lod"].number(state.min_lod, 0, 1000);
    state.max_lod = table["max_lod"].number(state.max_lod, state.min_lod, 1000);
    state.anisotropy = table["anisotropy"].whole(state.anisotropy, 1, 16);
    state.mips = table["mips"].flag(state.mips);
    state.fixed_point = table["fixed_point"].flag(state.fixed_point);
    state.seamless = table["seamless"].flag(state.seamless);
    state.lod_bias = table["bias"].number(state.lod_bias, -16, 16);
    std::ranges::copy(table["border"].numbers(4, 4), state.border.begin());
    state.comparison = table["compare"].choice(comparison_names, state.comparison);
    return state;
}

}  // namespace gt

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"
#include "load/shader/bind.hpp"

namespace gt {
namespace {

/// Reads the values of an effect's states, which Direct3D takes in any letter case.
struct EffectStates {
    const StateBlock& block;

    std::string operator[](std::string_view key) const {
        const auto found = block.values.find(key);
        return found == block.values.end() ? "" : lower_case(found->second);
    }

    [[noreturn]] void refuse(std::string_view key, std::string_view expected) const {
        throw InputError(
            fmt::format("{}: the state {} is {}; it must be {}", block.place, key, (*this)[key], expected));
    }

    /// The index of the value among `words`, or its number less `first`.
    std::optional<int> choice(std::string_view key, std::initializer_list<std::string_view> words,
                              int first) const {
        const std::string value = (*this)[key];
        if (value.empty()) return std::nullopt;
        int index = 0;
        for (const std::string_view word : words) {
            if (value == word || value == std::to_string(index + first)) return index;
            ++index;
        }
        refuse(key, fmt::format("one of {}", fmt::join(words, ", ")));
    }

    /// A number, or those of "float4(1,1,1,1)" or "{1,1,1,1}".
    std::vector<double> numbers(std::string_view key) const {
        const std::string value = (*this)[key];
        std::vector<double> all;
        for (std::size_t at = value.find_first_of("({") + 1; at < value.size();) {
            char* end = nullptr;
            all.push_back(std::strtod(&value[at], &end));
            if (end == &value[at] || !(std::abs(all.back()) < 0x1p32)) refuse(key, "a constant");
            at = std::min(value.find(',', at), value.size()) + 1;
        }
        return all;
    }
};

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
    const bool linear = small ? *small >= 2 : state.filter != Filter::point;
    const bool between_levels = mip ? *mip >= 2 : state.filter == Filter::trilinear;
    if (!linear && mip >= 2) states.refuse("mipfilter", "POINT or NONE where MinFilter is POINT");
    state.filter = !linear ? Filter::point : between_levels ? Filter::trilinear : Filter::bilinear;
    state.mips = mip != 0;
    if (large && (*large >= 2) != linear) state.magnify_linear = !linear;
    if (small && *small < 3) state.anisotropy = 1;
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
    apply_filters(states, state);
    constexpr std::array modes{Address::wrap, Address::mirror, Address::clamp, Address::border};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto mode = states.choice(
            std::string("address") + "uvw" [axis], { "wrap", "mirror", "clamp", "border" }, 1);
        state.address[axis] = modes[mode.value_or(0)];
    }
    for (const double bias : states.numbers("mipmaplodbias")) state.lod_bias = bias;
    for (const double bias : states.numbers("miplodbias")) state.lod_bias = bias;
    for (const double level : states.numbers("maxmiplevel")) state.min_lod = level;
    for (const double level : states.numbers("minlod")) state.min_lod = level;
    for (const double level : states.numbers("maxlod")) state.max_lod = level;
    const std::vector<double> border = states.numbers("bordercolor");
    for (std::size_t c = 0; c < 4 && !border.empty(); ++c) {
        constexpr std::array shifts{16, 8, 0, 24};  // A D3DCOLOR is ARGB.
        state.border[c] =
            border.size() == 4
                ? border[c]
                : static_cast<double>(static_cast<std::int64_t>(border[0]) >> shifts[c] & 255) / 255;
    }
    const auto comparison = states.choice(
        "comparisonfunc",
        {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"}, 1);
    if (comparison) state.comparison = static_cast<Comparison>(*comparison);
    return state;
}

SamplerState read_sampler_state(const Setting& table, SamplerState state) {
    const std::vector<Setting> axes = table["address"].entries();
    if (axes.size() > 3) table["address"].refuse("one mode, or one for each axis");
    for (std::size_t axis = 0; axis < 3 && !axes.empty(); ++axis) {
        state.address[axis] = axes[std::min(axis, axes.size() - 1)].choice(
            {"wrap", "clamp", "mirror", "border"}, Address::wrap);
    }
    if (table["filter"]) state.magnify_linear.reset();
    state.filter = table["filter"].choice({"point", "bilinear", "trilinear"}, state.filter);
    if (table["magnify"]) state.magnify_linear = table["magnify"].choice({"point", "linear"}, true);
    state.min_lod = table["min_lod"].number(state.min_lod, 0, 1000);
    state.max_lod = table["max_lod"].number(state.max_lod, state.min_lod, 1000);
    state.anisotropy = table["anisotropy"].whole(state.anisotropy, 1, 16);
    state.mips = table["mips"].flag(state.mips);
    state.lod_bias = table["bias"].number(state.lod_bias, -16, 16);
    std::ranges::copy(table["border"].numbers(4, 4), state.border.begin());
    state.comparison = table["compare"].choice(
        {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"},
        state.comparison);
    return state;
}

void apply_pass_state(const CompiledShader& shader, ShaderPass& pass, Assets& assets) {
    const EffectStates states{shader.pass_state};
    if (const std::string mask = states["colorwriteenable"]; !mask.empty()) {
        constexpr std::array names{"red", "green", "blue", "alpha"};
        const bool named = std::ranges::any_of(
            names, [&](const char* name) { return mask.find(name) != std::string::npos; });
        std::int64_t bits = mask == "true" ? 15 : 0;
        if (!named && mask != "true" && mask != "false")
            bits = static_cast<std::int64_t>(states.numbers("colorwriteenable").at(0));
        for (std::size_t c = 0; c < 4; ++c)
            pass.write_mask[c] = (bits >> c & 1) != 0 || mask.find(names[c]) != std::string::npos;
    }
    for (const char* key : {"AlphaBlendEnable", "AlphaTestEnable"}) {
        if (const std::string value = states[lower_case(key)]; value == "true" || value == "1") {
            assets.note(fmt::format("{}: {} is not applied; the frame holds what the pixel shader returns",
                                    shader.pass_state.place, key));
        }
    }
}

}  // namespace gt

#include "load/shader/effect_pass_state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/error.hpp"
#include "core/text.hpp"

/// Names, numbers and defaults are those of Microsoft's "D3DRENDERSTATETYPE" and "Effect State Groups
/// (Direct3D 11)".
namespace gt {
namespace {

/// The first of these that the pass sets.
std::string key_among(const EffectStates& states, std::initializer_list<std::string> keys) {
    const auto* const found =
        std::ranges::find_if(keys, [&](const std::string& key) { return !states[key].empty(); });
    return found == keys.end() ? *keys.begin() : *found;
}

/// Direct3D 11 indexes a target's states. Earlier versions share all but the switch and the mask.
std::string target_key(const EffectStates& states, const std::string& name, std::size_t location) {
    return key_among(states, {fmt::format("{}[{}]", name, location), name, name + "[0]"});
}

BlendEquation effect_equation(const EffectStates& states, const std::string& suffix, std::size_t location) {
    using enum BlendFactor;
    constexpr int both_source_alpha = 11;
    constexpr int both_inverse = 12;
    constexpr std::array factors{zero,
                                 one,
                                 source,
                                 one_minus_source,
                                 source_alpha,
                                 one_minus_source_alpha,
                                 destination_alpha,
                                 one_minus_destination_alpha,
                                 destination,
                                 one_minus_destination,
                                 source_alpha_saturate,
                                 source_alpha,
                                 one_minus_source_alpha,
                                 constant,
                                 one_minus_constant,
                                 second,
                                 one_minus_second,
                                 second_alpha,
                                 one_minus_second_alpha};
    const auto factor = [&](const std::string& name) {
        return states.choice(
            target_key(states, name + suffix, location),
            {"zero", "one", "srccolor", "invsrccolor", "srcalpha", "invsrcalpha", "destalpha", "invdestalpha",
             "destcolor", "invdestcolor", "srcalphasat", "bothsrcalpha", "bothinvsrcalpha", "blendfactor",
             "invblendfactor", "src1color", "invsrc1color", "src1alpha", "invsrc1alpha"},
            1);
    };
    const int first = factor("srcblend").value_or(1);
    BlendEquation equation{factors.at(first), factors.at(factor("destblend").value_or(0))};
    if (first == both_source_alpha) equation.destination = one_minus_source_alpha;
    if (first == both_inverse) equation.destination = source_alpha;
    equation.operation =
        static_cast<BlendOperation>(states
                                        .choice(target_key(states, "blendop" + suffix, location),
                                                {"add", "subtract", "revsubtract", "min", "max"}, 1)
                                        .value_or(0));
    return equation;
}

std::array<bool, 4> effect_mask(const EffectStates& states, std::size_t location) {
    const std::string key =
        key_among(states, {location == 0 ? "colorwriteenable" : fmt::format("colorwriteenable{}", location),
                           fmt::format("rendertargetwritemask[{}]", location), "rendertargetwritemask"});
    const int bits = effect_mask_bits(states, key);
    return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
}

void take_effect_outputs(const EffectStates& states, RenderState& state) {
    for (std::size_t location = 0; location < most_outputs; ++location) {
        OutputState& output = state.outputs[location];
        output.write_mask = effect_mask(states, location);
        const bool nine = states.flag("alphablendenable", false);
        if (!nine &&
            !states.flag(key_among(states, {"blendenable", fmt::format("blendenable[{}]", location)}), false))
            continue;
        output.colour = effect_equation(states, "", location);
        const bool separate = !nine || states.flag("separatealphablendenable", false);
        output.alpha = separate ? effect_equation(states, "alpha", location) : output.colour;
    }
    if (state.blends()) state.blend_constant = states.colour("blendfactor", {1, 1, 1, 1});
    state.srgb_write = states.flag("srgbwriteenable", false);
    if (!states.flag("alphatestenable", false)) return;
    state.alpha_test = states.comparison("alphafunc").value_or(Comparison::always);
    state.alpha_reference =
        static_cast<double>(static_cast<std::int64_t>(states.number("alpharef", 0)) & 255) / 255;
}

/// `nine` and `eleven` go in front of each version's names.
StencilFace effect_stencil(const EffectStates& states, const std::string& nine, const std::string& eleven) {
    const auto key = [&](const char* old_name, const char* name) {
        return key_among(states, {nine + "stencil" + old_name, eleven + "stencil" + name});
    };
    const auto operation = [&](const std::string& name) {
        return static_cast<StencilOperation>(
            states
                .choice(name, {"keep", "zero", "replace", "incrsat", "decrsat", "invert", "incr", "decr"}, 1)
                .value_or(0));
    };
    const auto byte = [&](const std::string& name, int fallback) {
        return static_cast<int>(static_cast<std::int64_t>(states.number(name, fallback)) & 255);
    };
    return {.test = states.comparison(key("func", "func")).value_or(Comparison::always),
            .reference = byte("stencilref", 0),
            .read_mask = byte(key_among(states, {"stencilmask", "stencilreadmask"}), 255),
            .write_mask = byte("stencilwritemask", 255),
            .fail = operation(key("fail", "fail")),
            .depth_fail = operation(key("zfail", "depthfail")),
            .pass = operation(key("pass", "pass"))};
}

void take_effect_depth(const EffectStates& states, RenderState& state) {
    state.depth_test = states.comparison(key_among(states, {"zfunc", "depthfunc"}));
    state.depth_write =
        states.flag("zwriteenable", true) && states.choice("depthwritemask", {"zero", "all"}, 0) != 0;
    if (!states.flag(key_among(states, {"zenable", "depthenable"}), true)) {
        state.depth_test = Comparison::always;
        state.depth_write = false;
    }
    // Direct3D 9 gives a depth, which is under 1; later versions give whole steps of the buffer.
    const double bias = states.number("depthbias", 0);
    state.depth_bias = {std::abs(bias) < 1 ? bias * 0x1p24 : bias,
                        states.number(key_among(states, {"slopescaledepthbias", "slopescaleddepthbias"}), 0),
                        states.number("depthbiasclamp", 0)};
}

void refuse_what_we_lack(const EffectStates& states) {
    constexpr std::string_view why = ", which is all that we draw";
    if (states.choice("fillmode", {"point", "wireframe", "solid"}, 1).value_or(2) != 2)
        states.refuse("fillmode", fmt::format("SOLID{}", why));
    if (states.choice("shademode", {"flat", "gouraud", "phong"}, 1) == 0)
        states.refuse("shademode", fmt::format("GOURAUD{}", why));
    for (const char* key : {"fogenable", "clipplaneenable", "alphatocoverageenable"}) {
        if (states.flag(key, false)) states.refuse(key, fmt::format("FALSE{}", why));
    }
    if ((static_cast<std::int64_t>(states.number("samplemask", 1)) & 1) == 0)
        states.refuse("samplemask", "a mask that has the first sample");
}

/// "SetBlendState(object, factor, mask)" or "BlendState = object". `arguments` names what follows the object.
void add_state_object(const CompiledShader& shader, const std::string& kind,
                      std::span<const char* const> arguments,
                      const std::map<std::string, std::string, std::less<>>& defaults, StateBlock& flat) {
    auto set = flat.values.extract("set" + kind);
    if (set.empty()) set = flat.values.extract(kind);
    if (set.empty()) return;
    std::string rest = set.mapped();
    for (std::size_t i = arguments.size(); i-- > 0;) {
        const std::size_t comma = i == 0 ? rest.find(',') : rest.rfind(',');
        if (comma == std::string::npos) break;
        flat.values[arguments[i]] = rest.substr(comma + 1);
        rest.resize(comma);
    }
    if (const auto object = shader.state_objects.find(rest); object != shader.state_objects.end()) {
        flat.values.insert(object->second.values.begin(), object->second.values.end());
    } else if (rest != "0" && lower_case(rest) != "null") {
        throw InputError(fmt::format(
            "{}: we cannot find the state object {}; name one that has a block of states", flat.place, rest));
    }
    flat.values.insert(defaults.begin(), defaults.end());
}

}  // namespace

StateBlock flat_pass_state(const CompiledShader& shader) {
    StateBlock flat = shader.pass_state;
    add_state_object(shader, "blendstate", std::array{"blendfactor", "samplemask"},
                     {{"blendenable[0]", "false"}}, flat);
    add_state_object(shader, "depthstencilstate", std::array{"stencilref"}, {{"depthfunc", "less"}}, flat);
    add_state_object(shader, "rasterizerstate", {}, {{"cullmode", "back"}}, flat);
    return flat;
}

int effect_mask_bits(const EffectStates& states, std::string_view key) {
    const std::string mask = states[key];
    constexpr std::array names{"red", "green", "blue", "alpha"};
    std::int64_t bits = mask.empty() || mask == "true" || mask.ends_with("all") ? 15 : 0;
    for (std::size_t c = 0; c < 4; ++c) bits |= mask.find(names[c]) != std::string::npos ? 1 << c : 0;
    return static_cast<int>((bits != 0 ? bits : static_cast<std::int64_t>(states.number(key, 0))) & 15);
}

RenderState effect_pass_state(const EffectStates& states, bool clockwise) {
    refuse_what_we_lack(states);
    RenderState state;
    take_effect_outputs(states, state);
    take_effect_depth(states, state);

    // Direct3D 11's FRONT and BACK have the numbers of Direct3D 9's CW and CCW.
    const bool turned = clockwise == states.flag("frontcounterclockwise", false);
    if (const auto mode = states.choice("cullmode", {"none", "cw", "ccw", "front", "back"}, 1))
        state.cull = *mode == 0 ? Cull::none : (*mode % 2 == 0) != turned ? Cull::back : Cull::front;
    if (states.flag("stencilenable", false)) {
        state.stencil_front = effect_stencil(states, "", "frontface");
        const bool two_sided = states.flag("twosidedstencilmode", false) ||
                               std::ranges::any_of(states.block.values, [](const auto& entry) {
                                   return entry.first.find("facestencil") != std::string::npos;
                               });
        state.stencil_back = two_sided ? effect_stencil(states, "ccw_", "backface") : state.stencil_front;
        if (turned) std::swap(state.stencil_front, state.stencil_back);
    }
    return state;
}

}  // namespace gt

#pragma once

#include <concepts>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include "scene/shader.hpp"

/// The members of a shader pass, for hashing, storing and reading it. Each struct is unpacked by a structured
/// binding, so that a new member stops the build until it is listed. Names, and the numbers of enums, are
/// part of golden format 2.
namespace gt {

template <class Value, class Type>
concept MaybeConst = std::same_as<std::remove_const_t<Value>, Type>;

template <class... Members>
void visit_named(auto& visit, std::initializer_list<std::string_view> names, Members&... members) {
    const std::string_view* name = names.begin();
    (visit(*name++, members), ...);
}

void each_member(MaybeConst<ScalarSpan> auto& span, auto& visit) {
    auto& [variable, first, count] = span;
    visit_named(visit, {"variable", "first", "count"}, variable, first, count);
}

void each_member(MaybeConst<UniformDeclaration> auto& uniform, auto& visit) {
    auto& [name, span, type, rows, columns, elements, used, initial] = uniform;
    visit_named(visit, {"name", "span", "type", "rows", "columns", "elements", "used", "initial"}, name, span,
                type, rows, columns, elements, used, initial);
}

void each_member(MaybeConst<TextureDeclaration> auto& texture, auto& visit) {
    auto& [name, variable, shape, type, elements, used] = texture;
    visit_named(visit, {"name", "variable", "shape", "type", "elements", "used"}, name, variable, shape, type,
                elements, used);
}

void each_member(MaybeConst<VaryingDeclaration> auto& varying, auto& visit) {
    auto& [name, semantic, location, span, type, interpolation, used] = varying;
    visit_named(visit, {"name", "semantic", "location", "span", "type", "interpolation", "used"}, name,
                semantic, location, span, type, interpolation, used);
}

/// All but its code, of which a hash and a golden each keep a part, and its source, which neither keeps.
void each_member(MaybeConst<ShaderModule> auto& module, auto& visit) {
    auto& [stage, api, spirv, driver_source, sources, uniforms, textures, samplers, inputs, outputs, profile,
           counts] = module;
    visit_named(visit, {"stage", "api", "uniforms", "textures", "samplers", "inputs", "outputs"}, stage, api,
                uniforms, textures, samplers, inputs, outputs);
}

void each_member(MaybeConst<SamplerState> auto& state, auto& visit) {
    auto& [address, filter, magnify, mips, anisotropy, bias, min_lod, max_lod, border, comparison, seamless,
           fixed_point, truncates_layer] = state;
    visit_named(visit,
                {"address", "filter", "magnify_linear", "mips", "anisotropy", "lod_bias", "min_lod",
                 "max_lod", "border", "comparison", "seamless", "fixed_point", "truncates_layer"},
                address, filter, magnify, mips, anisotropy, bias, min_lod, max_lod, border, comparison,
                seamless, fixed_point, truncates_layer);
}

void each_member(MaybeConst<TextureBinding> auto& binding, auto& visit) {
    auto& [shape, slices, swizzle, sampler, pass, ground] = binding;
    visit_named(visit, {"shape", "slices", "swizzle", "sampler", "pass", "ground"}, shape, slices, swizzle,
                sampler, pass, ground);
}

void each_member(MaybeConst<Bindings> auto& bindings, auto& visit) {
    auto& [numbers, textures, samplers] = bindings;
    visit_named(visit, {"numbers", "textures", "samplers"}, numbers, textures, samplers);
}

void each_member(MaybeConst<InputBinding> auto& input, auto& visit) {
    auto& [source, swizzle, constant] = input;
    visit_named(visit, {"source", "swizzle", "constant"}, source, swizzle, constant);
}

void each_member(MaybeConst<SceneValue> auto& value, auto& visit) {
    auto& [kind, transposed] = value;
    visit_named(visit, {"kind", "transposed"}, kind, transposed);
}

void each_member(MaybeConst<BlendEquation> auto& equation, auto& visit) {
    auto& [source, destination, operation] = equation;
    visit_named(visit, {"source", "destination", "operation"}, source, destination, operation);
}

void each_member(MaybeConst<OutputState> auto& output, auto& visit) {
    auto& [colour, alpha, write_mask] = output;
    visit_named(visit, {"colour", "alpha", "write_mask"}, colour, alpha, write_mask);
}

void each_member(MaybeConst<StencilFace> auto& face, auto& visit) {
    auto& [test, reference, read_mask, write_mask, fail, depth_fail, pass] = face;
    visit_named(visit, {"test", "reference", "read_mask", "write_mask", "fail", "depth_fail", "pass"}, test,
                reference, read_mask, write_mask, fail, depth_fail, pass);
}

void each_member(MaybeConst<DepthBias> auto& bias, auto& visit) {
    auto& [constant, slope, clamp] = bias;
    visit_named(visit, {"constant", "slope", "clamp"}, constant, slope, clamp);
}

void each_member(MaybeConst<RenderState> auto& state, auto& visit) {
    auto& [cull, depth_test, depth_write, bias, front, back, alpha_test, reference, outputs, constant, srgb] =
        state;
    visit_named(visit,
                {"cull", "depth_test", "depth_write", "depth_bias", "stencil_front", "stencil_back",
                 "alpha_test", "alpha_reference", "outputs", "blend_constant", "srgb_write"},
                cull, depth_test, depth_write, bias, front, back, alpha_test, reference, outputs, constant,
                srgb);
}

void each_member(MaybeConst<ShaderPass> auto& pass, auto& visit) {
    auto& [name, storage, state, vertex, pixel, inputs, outputs, bindings, scene_values, ours] =
        pass;  // No golden holds one of ours.
    visit_named(
        visit,
        {"name", "storage", "state", "vertex", "pixel", "inputs", "outputs", "bindings", "scene_values"},
        name, storage, state, vertex, pixel, inputs, outputs, bindings, scene_values);
}

template <class Value>
concept PassPart = requires(Value& value, int& visit) { each_member(value, visit); };

}  // namespace gt

#include "shader/compile/specialise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "shader/compile/reflect.hpp"

namespace gt {
namespace {

using compile::Id;

/// Without taking the module apart, since few have one.
bool has_specialised_array(std::span<const std::uint32_t> words) {
    std::set<Id> special;
    std::set<Id> opaque;
    for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const std::uint32_t op = words[at] & spv::OpCodeMask;
        if (op == spv::OpFunction) break;
        if (op == spv::OpSpecConstant || op == spv::OpSpecConstantOp) special.insert(words[at + 2]);
        if (op == spv::OpTypeArray && special.contains(words[at + 3])) return true;
        if (op >= spv::OpTypeImage && op <= spv::OpTypeSampledImage) opaque.insert(words[at + 1]);
        if (op == spv::OpTypeRuntimeArray && opaque.contains(words[at + 2])) return true;
    }
    return false;
}

/// What a length is usually made with. Empty for anything else.
std::optional<std::int32_t> worked_out(spv::Op op, std::int64_t a, std::int64_t b) {
    const auto wrapped = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
    if (op == spv::OpIAdd) return wrapped(a + b);
    if (op == spv::OpISub) return wrapped(a - b);
    if (op == spv::OpIMul) return wrapped(a * b);
    if (a < 0 || b < 0) return std::nullopt;
    if ((op == spv::OpSDiv || op == spv::OpUDiv) && b > 0) return wrapped(a / b);
    if (op == spv::OpShiftLeftLogical && b < 32) return wrapped(a << b);
    if ((op == spv::OpShiftRightLogical || op == spv::OpShiftRightArithmetic) && b < 32)
        return wrapped(a >> b);
    return std::nullopt;
}

std::map<Id, std::int32_t> whole_constants(const ShaderModule& module, const compile::SpirvCode& code,
                                           const ConstantValue& value_of) {
    std::map<Id, std::int32_t> values;
    for (const compile::Instruction& in : code.globals) {
        const compile::Words& words = in.operands;
        std::optional<std::int32_t> value;
        if (in.op == spv::OpSpecConstant) {
            const auto declared = std::ranges::find(
                module.uniforms, in.result, [](const UniformDeclaration& u) { return u.span.variable; });
            if (declared != module.uniforms.end() &&
                (declared->type == ScalarType::integer || declared->type == ScalarType::natural))
                value = value_of(declared->name);
        }
        if (!value && (in.op == spv::OpConstant || in.op == spv::OpSpecConstant))
            value = static_cast<std::int32_t>(words[0]);
        if (in.op == spv::OpSpecConstantOp && words.size() == 3 && values.contains(words[1]) &&
            values.contains(words[2]))
            value = worked_out(static_cast<spv::Op>(words[0]), values[words[1]], values[words[2]]);
        if (value) values[in.result] = *value;
    }
    return values;
}

/// Each gets types of its own, since two may share one and differ in length.
void size_texture_array(const ShaderModule& module, const ConstantValue& value_of,
                        const compile::SpirvIndex& index, compile::Instruction& variable,
                        compile::SpirvCode& code) {
    constexpr int usual_samplers = 16;  // A scene gives all of an array's samplers one state.
    const compile::Instruction& array = index.pointee(variable);
    if (array.op != spv::OpTypeRuntimeArray || variable.operands[0] != spv::StorageClassUniformConstant)
        return;
    const auto texture = std::ranges::find(module.textures, variable.result, &TextureDeclaration::variable);
    const int length =
        texture == module.textures.end() ? usual_samplers : std::max(value_of(texture->name).value_or(1), 1);
    const auto add = [&](spv::Op op, Id type, const compile::Words& operands) {
        return code.globals.emplace_back(compile::Instruction{op, type, code.new_id(), operands}).result;
    };
    const Id count =
        add(spv::OpConstant, code.declare(spv::OpTypeInt, 0, {32, 0}), {static_cast<std::uint32_t>(length)});
    variable.type = add(spv::OpTypePointer, 0,
                        {variable.operands[0], add(spv::OpTypeArray, 0, {array.operands[0], count})});
}

ShaderModulePtr specialised_stage(const ShaderModulePtr& module, const ConstantValue& value_of) {
    if (!module || !has_specialised_array(module->spirv)) return module;
    const std::string& file = module->sources.at(0).name;
    compile::SpirvCode code(module->spirv);
    const compile::SpirvIndex index(code);
    const std::map<Id, std::int32_t> values = whole_constants(*module, code, value_of);

    // The type of an array's length must come before it.
    if (const auto natural =
            std::ranges::find_if(code.globals,
                                 [](const compile::Instruction& in) {
                                     return in.op == spv::OpTypeInt && in.operands == compile::Words{32, 0};
                                 });
        natural != code.globals.end()) {
        const auto types = std::ranges::find_if(code.globals, [](const compile::Instruction& in) {
            return in.op >= spv::OpTypeVoid && in.op <= spv::OpTypeForwardPointer;
        });
        std::rotate(types, natural, natural + 1);
    }
    const std::size_t count = code.globals.size();
    for (compile::Instruction& in : std::exchange(code.globals, {})) {
        if (in.op == spv::OpTypeArray && index[in.operands[1]].op != spv::OpConstant) {
            const auto length = values.find(in.operands[1]);
            if (length == values.end() || length->second < 1) {
                throw InputError(fmt::format(
                    "{}: specialisation constants give an array a length that {}", file,
                    length == values.end() ? "we cannot work out; use only + - * / << and >> on whole numbers"
                                           : fmt::format("is {}; it must be 1 or more", length->second)));
            }
            if (static_cast<std::size_t>(length->second) != index.length(in)) {
                code.globals.push_back({spv::OpConstant,
                                        index[in.operands[1]].type,
                                        code.new_id(),
                                        {static_cast<std::uint32_t>(length->second)}});
                in.operands[1] = code.globals.back().result;
            }
        }
        if (in.op == spv::OpVariable) size_texture_array(*module, value_of, index, in, code);
        code.globals.push_back(std::move(in));
    }
    if (code.globals.size() == count) return module;

    compile::Stage stage{.module = {.stage = module->stage, .api = module->api}};
    reflect(code, file, stage);
    stage.module.sources = module->sources;
    return std::make_shared<ShaderModule>(std::move(stage.module));
}

}  // namespace

CompiledShader with_specialised_arrays(CompiledShader shader, const ConstantValue& value_of) {
    shader.vertex = specialised_stage(shader.vertex, value_of);
    shader.pixel = specialised_stage(shader.pixel, value_of);
    return shader;
}

}  // namespace gt

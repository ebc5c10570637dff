#include "explain/effects/flat_stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scene/api_rules.hpp"
#include "scene/shader.hpp"
#include "shader/compile/spirv_code.hpp"
#include "shader/program/all_results.hpp"

namespace gt {
namespace {

/// Stages meet by semantic, else by location, else by name.
std::string linking_name(const VaryingDeclaration& varying, bool is_target) {
    if (varying.location >= 0 && (is_target || varying.semantic.empty()))
        return fmt::format("location {}", varying.location);
    return varying.semantic.empty() ? varying.name : varying.semantic;
}

}  // namespace

FlatStage::FlatStage(const CompiledShader& compiled, const ShaderModule& stage, const FlatStage* reader)
    : shader(compiled), module(stage) {
    std::vector<shader::Wanted> wanted = shader::all_results(module);
    std::erase_if(wanted, [&](const shader::Wanted& result) {
        return result.kind == shader::Wanted::Kind::output && reader != nullptr &&
               std::ranges::none_of(reader->inputs, [&](const VaryingDeclaration* input) {
                   return feeding_output(module, *input) == &module.outputs[result.index];
               });
    });
    for (const shader::Wanted& result : wanted) {
        results.push_back(result.kind == shader::Wanted::Kind::output
                              ? linking_name(module.outputs[result.index], module.stage == ShaderStage::pixel)
                          : result.kind == shader::Wanted::Kind::position ? "position"
                                                                          : "discard");
    }
    program = shader::lower(module, {}, {.wanted = wanted, .symbolic = true});

    for (shader::Input& input : program.inputs) {
        if (input.kind != shader::Input::Kind::varying) continue;
        const VaryingDeclaration& declared = module.inputs[input.declaration];
        if (declared.semantic.empty() && input.name.ends_with(declared.name))
            input.name.replace(input.name.size() - declared.name.size(), declared.name.size(),
                               linking_name(declared, false));
    }
    for (const shader::Instruction& in : program.instructions) {
        if (in.op == shader::Op::symbol) {
            const std::string& symbol = program.symbols[in.index];
            uniforms.insert(symbol.substr(0, symbol.rfind('.')));
        } else if (in.op == shader::Op::read) {
            const shader::SampledTexture& texture = program.textures[program.reads[in.index].texture];
            textures.insert(texture.name);
            if (!texture.sampler.empty()) textures.insert(texture.sampler);
        } else if (in.op == shader::Op::input &&
                   program.inputs[in.index].kind == shader::Input::Kind::varying) {
            inputs.push_back(&module.inputs[program.inputs[in.index].declaration]);
        }
    }
}

shader::Program FlatStage::with_result(
    const std::string& result,
    const std::function<std::string(const shader::SampledTexture&)>& texture_name) const {
    shader::Program one = program;
    one.results = {
        program.results.at(static_cast<std::size_t>(std::ranges::find(results, result) - results.begin()))};
    for (shader::SampledTexture& texture : one.textures) {
        texture.name = texture_name(texture);
        texture.sampler.clear();
    }
    return one;
}

std::string FlatStage::describe(shader::Place place) const {
    const compile::SpirvCode code(module.spirv);
    const compile::SpirvIndex index(code);
    std::string function;
    for (const compile::Instruction& in : code.functions) {
        if (in.op == spv::OpFunction) function = index.name(in.result);
        if (in.op == spv::OpFunctionEnd) function.clear();
        if (in.op != spv::OpLine || function.empty() || in.operands[1] != place.line ||
            index[in.operands[0]].text(0) != program.files[place.file])
            continue;
        function = function.substr(0, function.find('('));  // glslang adds the parameters' types.
        return fmt::format("{}, {}", function, program.where(place));
    }
    return place.line > 0 ? program.where(place) : module.sources.at(0).name;
}

std::string FlatStage::placement(const std::string& name, std::uint32_t variable, std::size_t first) const {
    if (rules_of(module.api).binds_registers) {
        const auto found = shader.placements.find(name.substr(0, name.find_first_of(".[")));
        return found == shader.placements.end() ? "" : found->second;
    }
    const compile::SpirvIndex index{compile::SpirvCode(module.spirv)};
    std::string text = first == 0 ? "" : fmt::format("after {} numbers ", first);
    for (const auto& [kind, word] : {std::pair{spv::DecorationDescriptorSet, "set"},
                                     {spv::DecorationBinding, "binding"},
                                     {spv::DecorationLocation, "location"},
                                     {spv::DecorationSpecId, "constant"}}) {
        if (const auto number = index.decoration(variable, kind))
            text += fmt::format("{} {} ", word, *number);
    }
    return text.substr(0, text.size() - 1);
}

}  // namespace gt

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"

#include "shader/compile/effect.hpp"
#include "shader/compile/entry_point.hpp"
#include "shader/compile/glslang.hpp"
#include "shader/compile/hlsl_meaning.hpp"
#include "shader/compile/languages.hpp"
#include "shader/compile/macro_growth.hpp"

namespace gt::compile {
namespace {

Api api_of(TokenSpan code, const ShaderCall& call) {
    if (call.profile.size() > 3) return call.profile[3] >= '4' ? Api::direct3d11 : Api::direct3d9;
    const auto modern = [](const Token& a, const Token& b) {
        return a == ":" && canonical_semantic(b.text).starts_with("SV_");
    };
    return std::ranges::adjacent_find(code, modern) != code.end() ? Api::direct3d11 : Api::direct3d9;
}

void take_initialisers(SpirvCode& code, Stage& stage) {
    const SpirvIndex index(code);
    Words stored;
    for (const Instruction& in : code.functions) {
        if (in.op != spv::OpStore) continue;
        const std::string name = index.name(in.operands[0]);
        if (!name.starts_with(initial_prefix)) continue;
        stage.initial[name.substr(initial_prefix.size())] = index.values(in.operands[1]);
        stored.push_back(in.operands[0]);
    }
    for (const Id variable : stored) remove_variable(code, variable);
}

/// glslang copies every input on entry, so whether a pixel stage reads one shows only in its source.
void describe_varyings(TokenSpan code, ShaderModule& module) {
    std::set<std::string> read;
    for (std::size_t i = 1; i < code.size(); ++i) {
        const Token& before = code[i - 1];
        if (!before.is_name() || before == "return" || before == "else") read.insert(code[i].text);
    }
    const bool pixel = module.stage == ShaderStage::pixel;
    for (VaryingDeclaration& input : module.inputs) {
        const std::string member = input.name.substr(input.name.rfind('.') + 1);
        const bool passed_whole = !pixel && read.contains(input.name.substr(0, input.name.find('.')));
        input.used = read.contains(member.substr(0, member.find('['))) || passed_whole;
        input.location = -1;
    }
    constexpr std::string_view result = "@entryPointOutput";
    for (VaryingDeclaration& output : module.outputs) {
        if (output.name.starts_with(result))
            output.name = output.name == result ? "result" : output.name.substr(result.size() + 1);
        if (!pixel) output.location = -1;
    }
}

Effect read_effect(Sources& sources, ShaderStage stage) {
    return parse_effect(preprocess(sources.root(), Language::hlsl, stage, sources), sources);
}

}  // namespace

Stage compile_hlsl(const StageRequest& request, std::optional<Api> api, CompiledShader& compiled) {
    Sources sources(request.source, request.file, request.defines);
    Effect effect = read_effect(sources, request.stage);
    Stage stage{.module = {.stage = request.stage}};
    ShaderCall call{.function = request.entry.empty() ? "main" : request.entry};
    const EffectTechnique* technique = request.entry.empty() && request.file == request.source.file
                                           ? find_technique(effect, request.source.technique, sources)
                                           : nullptr;
    if (technique != nullptr) {
        const EffectPass& pass = find_pass(*technique, request.source.technique_pass);
        if (request.stage == ShaderStage::pixel || !pass.vertex.function.empty())
            call = request.stage == ShaderStage::pixel ? pass.pixel : pass.vertex;
        stage.names_vertex_stage = !pass.vertex.function.empty();
        compiled.pass_state = pass.state;
        compiled.vertex_call = {pass.vertex.profile, pass.vertex.function};
        compiled.pixel_call = {pass.pixel.profile, pass.pixel.function};
        compiled.annotations = technique->annotations;
    }
    const std::string file = to_utf8(request.file);
    std::set<std::string> defined;
    for (const Declaration& declaration : effect.declarations) defined.insert(declaration.function);
    const Tokens tokens = entry_code(effect, call, sources);
    stage.module.profile = call.profile;
    stage.module.api = api.value_or(api_of(tokens, call));
    SpirvCode code = translate(text_of(with_microsofts_intrinsics(tokens, defined, stage.module.api)),
                               Language::hlsl, request.stage, call.function, sources);
    take_initialisers(code, stage);
    mend_instructions(code);
    connect_semantics(code, request.stage, file);
    reflect(code, file, stage);
    describe_varyings(tokens, stage.module);
    record_sources(sources, stage);
    compiled.sampler_states.merge(effect.sampler_states);
    compiled.effect_textures.merge(effect.textures);
    return stage;
}

}  // namespace gt::compile

namespace gt {

struct hlsl::Unit {
    ShaderSource source;
    std::vector<EffectTechnique> techniques;
};

Effect::Effect(const ShaderSource& source) {
    hlsl::Unit unit{source};
    compile::Sources sources(source, source.file, source.defines);
    int index = 0;
    for (const auto& technique : compile::read_effect(sources, ShaderStage::pixel).techniques) {
        EffectTechnique& added =
            unit.techniques.emplace_back(EffectTechnique{technique.name, technique.annotations});
        for (const auto& pass : technique.passes) {
            const auto call = [&](const compile::ShaderCall& from) {
                StageCall to{from.profile, from.function, {}, pass.state.place, index};
                for (const auto& argument : from.arguments) {
                    to.arguments.emplace_back();
                    for (const auto& token : argument) to.arguments.back() += token.text;
                }
                return to;
            };
            added.passes.push_back(
                {pass.name, {}, call(pass.vertex), call(pass.pixel), pass.state, pass.other_stages});
            added.passes.back().state.values.erase("vertexshader");
            added.passes.back().state.values.erase("pixelshader");
            ++index;
        }
    }
    unit_ = std::make_shared<const hlsl::Unit>(std::move(unit));
}

const std::vector<EffectTechnique>& Effect::techniques() const { return unit_->techniques; }
std::vector<std::string> Effect::pixel_functions() const { return outline_of(unit_->source).functions; }

CompiledShader Effect::compile(const EffectPass& pass) const {
    ShaderSource source = unit_->source;
    for (const EffectTechnique& technique : unit_->techniques) {
        for (std::size_t i = 0; i < technique.passes.size(); ++i) {
            if (technique.passes[i].pixel.index != pass.pixel.index) continue;
            source.technique = technique.name;
            source.technique_pass = std::to_string(i);
        }
    }
    return compile_shader(source);
}

std::vector<std::string> Effect::faults() const {
    std::vector<std::string> all;
    for (const std::string& function : pixel_functions()) {
        ShaderSource source = unit_->source;
        source.entry = function;
        try {
            compile_shader(source);
        } catch (const InputError& error) {
            all.emplace_back(error.what());
        }
    }
    return all;
}

Outline outline_of(const ShaderSource& source) {
    compile::check_macro_growth(source, source.file, source.defines);
    compile::Sources sources(source, source.file, source.defines);
    compile::Effect effect;
    try {
        effect = compile::read_effect(sources, ShaderStage::pixel);
    } catch (const InputError&) {
        effect = {};  // A switch may be what it lacks.
    }
    return {compile::pixel_functions(effect), compile::technique_names(effect), sources.switches()};
}

}  // namespace gt

#include "shader/compile/hlsl/stages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "shader/compile/hlsl/lexer.hpp"
#include "shader/compile/hlsl/translator.hpp"
#include "shader/compile/macro_growth.hpp"

namespace gt::hlsl {
namespace {

std::string listed(const std::vector<std::string>& names) {
    return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

std::string technique_names(const Unit& unit) {
    std::vector<std::string> names;
    for (const EffectTechnique& technique : unit.techniques) names.push_back(technique.name);
    return listed(names);
}

/// The semantics of a function's outputs or inputs, down to their structs' members.
std::set<std::string> semantics_of(const Function& function, bool outputs) {
    std::vector<const Variable*> pending;
    if (outputs) pending.push_back(&function.result);
    std::ranges::copy_if(function.parameters, std::back_inserter(pending),
                         [&](const Variable* v) { return outputs ? v->modifiers.out : v->modifiers.in; });
    std::set<const Structure*> seen;
    std::set<std::string> semantics;
    while (!pending.empty()) {
        const Variable& variable = *pending.back();
        pending.pop_back();
        semantics.insert(variable.semantic);
        if (variable.type == nullptr) continue;
        if (variable.type->alias != nullptr) pending.push_back(variable.type->alias);
        for (const Structure* s = variable.type->structure; s != nullptr && seen.insert(s).second;
             s = s->base)
            pending.insert(pending.end(), s->members.begin(), s->members.end());
    }
    return semantics;
}

bool has_system_value(const Function& function) {
    const auto has = [](const Variable* variable) { return variable->semantic.starts_with("SV_"); };
    return has(&function.result) || std::ranges::any_of(function.parameters, has);
}

/// Of several of that name, the last, as for Microsoft's compiler.
const Function* find_function(const Unit& unit, const std::string& name) {
    const auto found = std::find_if(unit.functions.rbegin(), unit.functions.rend(),
                                    [&](const Function& f) { return f.defined && f.result.name == name; });
    return found == unit.functions.rend() ? nullptr : &*found;
}

const Function& entry_function(const Unit& unit, const EntryCall& call) {
    if (call.fault) std::rethrow_exception(call.fault);
    const Function* entry = find_function(unit, call.written.function);
    if (entry != nullptr && entry->fault) std::rethrow_exception(entry->fault);
    if (entry != nullptr) return *entry;
    const std::string cause = fmt::format(
        "there is no function {}. Functions that give a colour, for `entry`: {}. Techniques: {}",
        call.written.function, listed(entry_points(unit, ShaderStage::pixel)), technique_names(unit));
    if (call.at != nullptr) unit.fail(*call.at, cause);
    throw InputError(fmt::format("{}: {}", to_utf8(unit.sources.main().path), cause));
}

Model model_of(const Unit& unit, const EntryCall& call, const Function& entry, ShaderStage stage) {
    if (call.at == nullptr) return {stage, !unit.has_system_values && !has_system_value(entry)};
    const std::string& profile = call.written.profile;
    const std::string_view start = stage == ShaderStage::pixel ? "ps_" : "vs_";
    if (!profile.starts_with(start) || profile.size() < 6 || profile[3] < '1' || profile[3] > '6' ||
        profile[4] != '_')
        unit.fail(*call.at,
                  fmt::format("expected a profile from {0}1_1 to {0}5_1, and found '{1}'", start, profile));
    if (profile[3] == '6') unit.refuse_model_6(*call.at);
    return {stage, profile[3] < '4', profile[3] < '3'};
}

/// From model 4 on it is, but the compiler's compatibility mode still takes a lone POSITION for the position.
bool position_is_varying(const Unit& unit, const Function& entry, ShaderStage stage) {
    const auto has_both = [](const Function& function, bool outputs) {
        const std::set<std::string> semantics = semantics_of(function, outputs);
        return semantics.contains("POSITION0") && semantics.contains("SV_POSITION0");
    };
    if (stage == ShaderStage::vertex) return has_both(entry, true);
    return has_both(entry, false) ||
           std::ranges::any_of(unit.functions, [&](const Function& f) { return has_both(f, true); });
}

const EffectTechnique* find_technique(const Unit& unit, const std::string& wanted) {
    const std::vector<EffectTechnique>& all = unit.techniques;
    if (wanted.empty())
        return all.size() == 1 && find_function(unit, "main") == nullptr ? all.data() : nullptr;
    auto found = std::ranges::find(all, wanted, &EffectTechnique::name);
    if (found == all.end())
        found = std::ranges::find(all, lower_case(wanted), [](const auto& t) { return lower_case(t.name); });
    if (found != all.end()) return &*found;
    throw InputError(fmt::format("{}: there is no technique {}; it has {}", to_utf8(unit.sources.main().path),
                                 wanted, technique_names(unit)));
}

const EffectPass& find_pass(const EffectTechnique& technique, const std::string& wanted) {
    std::vector<std::string> names;
    for (const EffectPass& pass : technique.passes) {
        const std::string index = std::to_string(names.size());
        names.push_back(pass.name.empty() ? index : pass.name);
        if (wanted.empty() ? technique.passes.size() != 1 : wanted != pass.name && wanted != index) continue;
        if (pass.pixel.function.empty())
            throw InputError(pass.state.place + ": this pass has no pixel shader");
        if (pass.other_stages)
            throw InputError(pass.state.place +
                             ": this pass has a geometry or tessellation stage, which we do not run; name "
                             "its functions with `entry` and `vertex_entry`");
        return pass;
    }
    throw InputError(fmt::format("{}: set technique_pass to one of the passes of {}: {}",
                                 technique.annotations.place, technique.name, listed(names)));
}

EntryCall call_of(const std::string& function) {
    return {.written = {.function = function.empty() ? "main" : function}};
}

const EntryCall& call_of(const Unit& unit, const StageCall& call) {
    return unit.calls.at(static_cast<std::size_t>(call.index));
}

}  // namespace

std::unique_ptr<Unit> read_unit(const ShaderSource& source, const std::filesystem::path& file,
                                const Defines& defines) {
    compile::check_macro_growth(source, file, defines);
    auto unit = std::make_unique<Unit>(source, file, defines);
    preprocess(*unit);
    parse(*unit);
    return unit;
}

void compile_stage(const Unit& unit, const EntryCall& call, ShaderStage stage, CompiledShader& to) {
    const Function& entry = entry_function(unit, call);
    Model model = model_of(unit, call, entry, stage);
    if (to.pixel != nullptr) model.direct3d9 = to.pixel->api == Api::direct3d9;
    model.position_is_varying = position_is_varying(unit, entry, stage);
    const compile::Stage empty{
        .module = {.stage = stage, .api = model.direct3d9 ? Api::direct3d9 : Api::direct3d11}};
    compile::Stage made = empty;
    SamplerShapes shapes;
    compile::SpirvCode code = Translator(unit, model, shapes).stage(entry, call, made);
    if (shapes.settle()) code = Translator(unit, model, shapes).stage(entry, call, made = empty);

    // We know more of the inputs and outputs than SPIR-V says.
    ShaderModule& module = made.module;
    auto varyings = std::pair(std::move(module.inputs), std::move(module.outputs));
    compile::describe(code, to_utf8(unit.sources.main().path), made);
    std::tie(module.inputs, module.outputs) = std::move(varyings);
    module.profile = call.written.profile;
    compile::record_sources(unit.sources, made);

    const CompiledShader& declared = unit.declared;
    to.sampler_states.insert(declared.sampler_states.begin(), declared.sampler_states.end());
    to.state_objects.insert(declared.state_objects.begin(), declared.state_objects.end());
    to.effect_textures.insert(declared.effect_textures.begin(), declared.effect_textures.end());
    to.blocks.insert(declared.blocks.begin(), declared.blocks.end());
    to.blocks.merge(made.blocks);
    to.placements.merge(made.placements);
    to.files.merge(made.files);
    (stage == ShaderStage::pixel ? to.pixel_call : to.vertex_call) = call.written;
    (stage == ShaderStage::pixel ? to.pixel : to.vertex) =
        std::make_shared<const ShaderModule>(std::move(module));
}

CompiledShader compile_pass(const Unit& unit, const EffectPass& pass) {
    CompiledShader compiled{.pass_state = pass.state};
    for (const EffectTechnique& technique : unit.techniques) {
        const auto is_it = [&](const EffectPass& other) {
            return other.state.place == pass.state.place && other.pixel.index == pass.pixel.index;
        };
        if (std::ranges::any_of(technique.passes, is_it)) compiled.annotations = technique.annotations;
    }
    if (pass.pixel.index >= 0) compile_stage(unit, call_of(unit, pass.pixel), ShaderStage::pixel, compiled);
    if (pass.vertex.index >= 0)
        compile_stage(unit, call_of(unit, pass.vertex), ShaderStage::vertex, compiled);
    return compiled;
}

CompiledShader compile_source(const ShaderSource& source) {
    std::unique_ptr<Unit> unit = read_unit(source, source.file, source.defines);
    CompiledShader compiled;
    const EffectTechnique* technique =
        source.entry.empty() ? find_technique(*unit, source.technique) : nullptr;
    const EffectPass* pass = technique != nullptr ? &find_pass(*technique, source.technique_pass) : nullptr;
    if (pass != nullptr) {
        compiled.pass_state = pass->state;
        compiled.annotations = technique->annotations;
    }
    compile_stage(*unit, pass != nullptr ? call_of(*unit, pass->pixel) : call_of(source.entry),
                  ShaderStage::pixel, compiled);
    const bool named = pass != nullptr && pass->vertex.index >= 0;
    if (source.vertex.empty() && source.vertex_entry.empty() && !(named && source.technique_vertex))
        return compiled;

    const std::filesystem::path& file = source.vertex.empty() ? source.file : source.vertex;
    if (file != source.file || source.vertex_defines)
        unit = read_unit(source, file, source.vertex_defines.value_or(source.defines));
    technique = source.vertex_entry.empty() && file == source.file ? find_technique(*unit, source.technique)
                                                                   : nullptr;
    pass = technique != nullptr ? &find_pass(*technique, source.technique_pass) : nullptr;
    compile_stage(*unit,
                  pass != nullptr && pass->vertex.index >= 0 ? call_of(*unit, pass->vertex)
                                                             : call_of(source.vertex_entry),
                  ShaderStage::vertex, compiled);
    return compiled;
}

std::vector<std::string> entry_points(const Unit& unit, ShaderStage stage) {
    std::vector<std::string> names;
    for (const Function& function : unit.functions) {
        const std::set<std::string> semantics = semantics_of(function, true);
        const auto has = [&](std::string_view start) {
            return std::ranges::any_of(
                semantics, [&](const std::string& semantic) { return semantic.starts_with(start); });
        };
        const bool places = has("POSITION") || has("SV_POSITION");
        if (function.defined &&
            (stage == ShaderStage::vertex ? places : !places && (has("COLOR") || has("SV_TARGET"))))
            names.push_back(function.result.name);
    }
    return names;
}

std::vector<std::string> faults_of(const Unit& unit) {
    SamplerShapes shapes;
    return Translator(unit, {.direct3d9 = true, .strict = true}, shapes).faults();
}

}  // namespace gt::hlsl

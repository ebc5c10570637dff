#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "shader/compile/hlsl/formulas.hpp"
#include "shader/compile/hlsl/translator.hpp"

// The entry point is called from a function of ours, which has a variable for each vector that comes in or
// goes out.
namespace gt::hlsl {
namespace {

struct SystemValue {
    std::string_view semantic;  // Less its index.
    ShaderStage stage;
    bool output;
    spv::BuiltIn built_in;  // BuiltInMax if we refuse it.
    Base base = Base::real;
    std::size_t size = 1;
    spv::Capability needs = spv::CapabilityShader;
};

// clang-format off
constexpr auto system_values = std::to_array<SystemValue>({
    {"SV_VERTEXID",               ShaderStage::vertex, false, spv::BuiltInVertexIndex, Base::integer},
    {"SV_INSTANCEID",             ShaderStage::vertex, false, spv::BuiltInInstanceIndex, Base::integer},
    {"SV_POSITION",               ShaderStage::vertex, true,  spv::BuiltInPosition, Base::real, 4},
    {"POSITION",                  ShaderStage::vertex, true,  spv::BuiltInPosition, Base::real, 4},
    {"SV_CLIPDISTANCE",           ShaderStage::vertex, true,  spv::BuiltInMax},
    {"SV_CULLDISTANCE",           ShaderStage::vertex, true,  spv::BuiltInMax},
    {"SV_RENDERTARGETARRAYINDEX", ShaderStage::vertex, true,  spv::BuiltInMax},
    {"SV_VIEWPORTARRAYINDEX",     ShaderStage::vertex, true,  spv::BuiltInMax},
    {"SV_POSITION",               ShaderStage::pixel,  false, spv::BuiltInFragCoord, Base::real, 4},
    {"POSITION",                  ShaderStage::pixel,  false, spv::BuiltInFragCoord, Base::real, 4},
    {"VPOS",                      ShaderStage::pixel,  false, spv::BuiltInFragCoord, Base::real, 4},
    {"SV_ISFRONTFACE",            ShaderStage::pixel,  false, spv::BuiltInFrontFacing, Base::flag},
    {"VFACE",                     ShaderStage::pixel,  false, spv::BuiltInFrontFacing, Base::flag},
    {"SV_PRIMITIVEID",            ShaderStage::pixel,  false, spv::BuiltInPrimitiveId, Base::integer, 1, spv::CapabilityGeometry},
    {"SV_SAMPLEINDEX",            ShaderStage::pixel,  false, spv::BuiltInMax},
    {"SV_COVERAGE",               ShaderStage::pixel,  false, spv::BuiltInMax},
    {"SV_INNERCOVERAGE",          ShaderStage::pixel,  false, spv::BuiltInMax},
    {"SV_CLIPDISTANCE",           ShaderStage::pixel,  false, spv::BuiltInMax},
    {"SV_CULLDISTANCE",           ShaderStage::pixel,  false, spv::BuiltInMax},
    {"SV_RENDERTARGETARRAYINDEX", ShaderStage::pixel,  false, spv::BuiltInMax},
    {"SV_VIEWPORTARRAYINDEX",     ShaderStage::pixel,  false, spv::BuiltInMax},
    {"DEPTH",                     ShaderStage::pixel,  true,  spv::BuiltInFragDepth},
    {"SV_DEPTH",                  ShaderStage::pixel,  true,  spv::BuiltInFragDepth},
    {"SV_DEPTHGREATEREQUAL",      ShaderStage::pixel,  true,  spv::BuiltInFragDepth},
    {"SV_DEPTHLESSEQUAL",         ShaderStage::pixel,  true,  spv::BuiltInFragDepth},
    {"SV_COVERAGE",               ShaderStage::pixel,  true,  spv::BuiltInMax},
    {"SV_STENCILREF",             ShaderStage::pixel,  true,  spv::BuiltInMax},
});
// clang-format on

/// "TEXCOORD" and 3.
std::pair<std::string_view, int> split_semantic(std::string_view semantic) {
    const std::size_t digits = semantic.find_last_not_of("0123456789") + 1;
    const std::string_view number = semantic.substr(digits, 6);
    int index = 0;
    std::from_chars(number.data(), number.data() + number.size(), index);
    return {semantic.substr(0, digits), index};
}

const SystemValue* find_system_value(std::string_view semantic, const Model& model, bool output) {
    const auto [name, index] = split_semantic(semantic);
    if (name == "POSITION" && model.position_is_varying) return nullptr;
    for (const SystemValue& known : system_values) {
        if (known.semantic == name && known.stage == model.stage && known.output == output &&
            (index == 0 || known.built_in == spv::BuiltInMax))
            return &known;
    }
    return nullptr;
}

/// Below shader model 3, an interpolated colour lies in [0, 1] ("Input Color Register").
Value as_interpolant(const Model& model, Value value, std::string_view semantic) {
    if (!model.clamps_colours || split_semantic(semantic).first != "COLOR" || !is_real(value.type->base))
        return value;
    for (Scalar& x : value.parts) x = formula::clamp(x, x.number(0), x.number(1));
    return {value.type, std::move(value.parts)};
}

VaryingDeclaration declaration_of(const Location& variable, const std::string& name,
                                  const std::string& semantic, const Modifiers& modifiers) {
    const Base base = variable.type->base;
    const bool flat = modifiers.flat || !is_real(base);
    return {.name = name,
            .semantic = semantic,
            .span = {variable.pointer, 0, variable.type->count},
            .type = is_real(base)        ? ScalarType::real
                    : is_natural(base)   ? ScalarType::natural
                    : base == Base::flag ? ScalarType::flag
                                         : ScalarType::integer,
            .interpolation = flat               ? Interpolation::flat
                             : modifiers.screen ? Interpolation::screen
                                                : Interpolation::perspective,
            .used = true};
}

}  // namespace

compile::SpirvCode Translator::stage(const Function& entry, const EntryCall& call, compile::Stage& made) {
    stage_ = &made;
    const Id own = out_.new_id();
    out_.start_function(own, out_.types.none(), {});
    out_.name(own, entry.result.name);
    declare_globals();
    out_.at = entry.result.at;
    if (entry.owner != nullptr) out_.fail("expected an entry point that is no method, or is static");
    function_id(entry);
    translate_called();  // First, to learn which inputs it reads.

    const Signature& types = signature(entry);
    note_whole_use(*types.result);
    std::vector<Operand> targets;
    std::vector<Value> arguments;
    std::size_t uniforms = 0;
    for (std::size_t i = 0; i < entry.parameters.size(); ++i) {
        const Variable& parameter = *entry.parameters[i];
        const Type& type = *types.parameters[i];
        out_.at = parameter.at;
        out_.type(type);
        Operand& target = targets.emplace_back();
        if (parameter.modifiers.out) {
            note_whole_use(type);
            mentioned_.insert(&parameter);
            target.location = new_variable(out_, type, spv::StorageClassFunction, "");
        }
        arguments.push_back(parameter.modifiers.uniform || type.has_objects
                                ? uniform_argument(parameter, type, call, uniforms++)
                            : parameter.modifiers.in ? read_inputs(parameter, type)
                                                     : Value{&type});
    }
    if (uniforms < call.arguments.size()) {
        unit_.fail(
            *call.arguments[uniforms]->at,
            fmt::format("the technique gives {} more arguments than it has uniform parameters; expected {}",
                        entry.result.name, uniforms));
    }
    out_.at = entry.result.at;
    const Value result = call_function(entry, nullptr, targets, std::move(arguments));
    if (result.type->kind != Type::Kind::none)
        write_outputs(entry.result, result.type->kind == Type::Kind::structure ? "" : "result", result);
    for (std::size_t i = 0; i < targets.size(); ++i) {
        if (targets[i].location)
            write_outputs(*entry.parameters[i], entry.parameters[i]->name, value_of(targets[i]));
    }
    out_.end_block(spv::OpReturn);
    translate_called();
    copy_assigned_uniforms();
    out_.end_function();
    refuse_recursion();
    return std::move(out_).finish(own);
}

/// Without a technique to give it, it is a uniform like any other.
Value Translator::uniform_argument(const Variable& parameter, const Type& type, const EntryCall& call,
                                   std::size_t index) {
    if (index < call.arguments.size()) {
        out_.at = call.arguments[index]->at;
        return value_for(type, *call.arguments[index]);
    }
    if (call.at == nullptr) return load(out_, declare_uniform(parameter));
    if (parameter.initial == nullptr)
        unit_.fail(*call.at,
                   fmt::format("the technique gives no argument for the uniform parameter '{}'; expected one",
                               parameter.name));
    return value_for(type, *parameter.initial);
}

/// Each vector takes the next index of its semantic. A matrix goes by columns, unless it is row_major.
void Translator::each_vector(
    const Type& type, Varying& varying, std::size_t first,
    const std::function<void(const Type&, const Varying&, const std::vector<std::size_t>&)>& visit) {
    const std::string name = varying.name;
    const bool matrix = type.kind == Type::Kind::matrix;
    if (type.is_number()) {
        const bool by_rows = varying.modifiers.row_major;
        const std::size_t vectors = !matrix ? 1 : by_rows ? type.rows : type.columns;
        for (std::size_t v = 0; v < vectors; ++v) {
            std::vector<std::size_t> leaves(type.count / vectors);
            for (std::size_t i = 0; i < leaves.size(); ++i)
                leaves[i] = first + (by_rows ? v * leaves.size() + i : i * vectors + v);
            if (vectors > 1) varying.name = fmt::format("{}[{}]", name, v);
            if (stage_->module.inputs.size() + stage_->module.outputs.size() >= limits::shader_declarations)
                out_.fail(fmt::format("{:.100} takes the shader past {} uniforms, textures and inputs", name,
                                      limits::shader_declarations));
            visit(out_.types.vector(type.base, leaves.size()), varying, leaves);
            const auto [kind, index] = split_semantic(varying.semantic);
            if (!varying.semantic.empty()) varying.semantic = fmt::format("{}{}", kind, index + 1);
        }
    } else if (!type.is_aggregate()) {
        out_.fail(fmt::format("expected numbers as a stage's input or output, and found {}", type.name));
    }
    for (std::size_t i = 0; type.is_aggregate() && i < type.length; ++i) {
        Varying inner = varying;
        inner.name = fmt::format("{}[{}]", name, i);
        if (type.kind == Type::Kind::structure) {
            const Variable& member = *type.members[i].variable;
            inner.name = name.empty() ? member.name : name + '.' + member.name;
            if (inner.semantic.empty()) inner.semantic = member.semantic;
            inner.modifiers.row_major = member.modifiers.row_major;
            inner.modifiers.flat = inner.modifiers.flat || member.modifiers.flat;
            inner.modifiers.screen = inner.modifiers.screen || member.modifiers.screen;
            inner.used = inner.used && mentioned_.contains(&member);
        }
        out_.spend(1);
        each_vector(type.part(i), inner, first + type.start_of(i), visit);
        if (!varying.semantic.empty()) varying.semantic = inner.semantic;
    }
}

Value Translator::read_inputs(const Variable& parameter, const Type& type) {
    Value value{&type, Scalars(type.count)};
    Varying varying{parameter.name, parameter.semantic, parameter.modifiers, mentioned_.contains(&parameter)};
    each_vector(type, varying, 0,
                [&](const Type& vector, const Varying& part, const std::vector<std::size_t>& leaves) {
                    const Value read = read_input(vector, part);
                    for (std::size_t i = 0; i < leaves.size(); ++i) value.parts[leaves[i]] = read.parts[i];
                });
    return value;
}

Value Translator::read_input(const Type& type, const Varying& varying) {
    const SystemValue* known = find_system_value(varying.semantic, out_.model, false);
    if (known == nullptr || (known->semantic == "POSITION" && !out_.model.direct3d9 && type.count < 4)) {
        const Location variable = new_variable(out_, type, spv::StorageClassInput, varying.name);
        VaryingDeclaration& declared = stage_->module.inputs.emplace_back(
            declaration_of(variable, varying.name, varying.semantic, varying.modifiers));
        declared.used = varying.used;
        const Value value = load(out_, variable);
        return out_.model.stage == ShaderStage::pixel ? as_interpolant(out_.model, value, varying.semantic)
                                                      : value;
    }
    if (known->built_in == spv::BuiltInMax || known->built_in == spv::BuiltInPrimitiveId) {
        if (!varying.used) return zero_value(out_, type);
        if (known->built_in == spv::BuiltInMax) out_.refuse(fmt::format("the input {}", known->semantic));
    }
    out_.require(known->needs);
    const Type& own = out_.types.vector(known->base, known->size);
    Value value{&own,
                load(out_, built_in(known->built_in, own, spv::StorageClassInput, known->semantic)).parts};
    Scalar& last = value.parts.back();
    if (known->built_in == spv::BuiltInFragCoord && type.count == 4)
        last = last.number(1) / last;  // SPIR-V's holds 1 / w.
    if (known->semantic == "VFACE" && type.base != Base::flag) {
        const Scalar one{&out_, Base::real, 0, 1};
        value = scalar_value(choose(last, one, -one));
    }
    return cast(out_, std::move(value), type);
}

void Translator::write_outputs(const Variable& declared, const std::string& name, const Value& value) {
    out_.at = declared.at;
    Varying varying{name, declared.semantic, declared.modifiers};
    each_vector(*value.type, varying, 0,
                [&](const Type& vector, const Varying& part, const std::vector<std::size_t>& leaves) {
                    Value written{&vector};
                    for (const std::size_t leaf : leaves) written.parts.push_back(value.parts[leaf]);
                    write_output(std::move(written), part);
                });
}

void Translator::write_output(Value value, const Varying& varying) {
    const bool pixel = out_.model.stage == ShaderStage::pixel;
    if (const SystemValue* known = find_system_value(varying.semantic, out_.model, true)) {
        if (known->built_in == spv::BuiltInMax) out_.refuse(fmt::format("the output {}", known->semantic));
        if (pixel) out_.require(spv::ExecutionModeDepthReplacing);
        const Type& own = out_.types.vector(known->base, known->size);
        return store(out_, built_in(known->built_in, own, spv::StorageClassOutput, known->semantic),
                     converted(out_, std::move(value), own));
    }
    const auto [kind, index] = split_semantic(varying.semantic);
    if (pixel && ((kind != "COLOR" && kind != "SV_TARGET") || index > 7)) {
        out_.fail(
            fmt::format("each output of a pixel stage needs the semantic COLORn or SV_Targetn, and {} has {}",
                        varying.name == "result" ? "its result" : varying.name,
                        varying.semantic.empty() ? "none" : varying.semantic));
    }
    std::vector<VaryingDeclaration>& outputs = stage_->module.outputs;
    if (pixel && std::ranges::count(outputs, index, &VaryingDeclaration::location) > 0)
        out_.fail(fmt::format("two outputs have the semantic {}; expected one", varying.semantic));
    const Location variable = new_variable(out_, *value.type, spv::StorageClassOutput, "");
    if (pixel) out_.decorate(variable.pointer, spv::DecorationLocation, {static_cast<std::uint32_t>(index)});
    outputs.push_back(declaration_of(variable, varying.name, varying.semantic, varying.modifiers));
    if (pixel) outputs.back().location = index;
    store(out_, variable, pixel ? value : as_interpolant(out_.model, value, varying.semantic));
}

Location Translator::built_in(spv::BuiltIn kind, const Type& type, spv::StorageClass storage,
                              std::string_view name) {
    const auto [known, is_new] = built_ins_.try_emplace(kind);
    if (is_new) {
        known->second = new_variable(out_, type, storage, name);
        out_.decorate(known->second.pointer, spv::DecorationBuiltIn, {kind});
    }
    return known->second;
}

}  // namespace gt::hlsl

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <deque>

#include "core/text.hpp"
#include "shader/program/limits.hpp"
#include "shader/program/lowering.hpp"

namespace gt::shader {
namespace {

/// A bound number as a device holds it.
double as_stored(double number, ScalarType type) {
    if (type == ScalarType::real) return static_cast<float>(number);
    if (type == ScalarType::flag) return number != 0 ? 1 : 0;
    return discrete(number < 0 ? Discrete::to_integer : Discrete::to_unsigned, number, 0).value_or(0);
}

}  // namespace

Type Lowering::make_type(const Statement& s) const {
    Type type{.kind = s.op};
    const auto made_of = [&](Id element, std::size_t length) {
        type = types_.at(element);
        type.kind = s.op;
        type.element = element;
        type.length = length;
        type.scalars *= length;
    };
    switch (s.op) {
        case spv::OpTypeVoid:
        case spv::OpTypeFunction:
            break;
        case spv::OpTypeBool:
            return {.kind = s.op, .scalars = 1, .scalar = ScalarType::flag};
        case spv::OpTypeInt:
            type.scalar = s.words[1] != 0 ? ScalarType::integer : ScalarType::natural;
            [[fallthrough]];
        case spv::OpTypeFloat:
            type.scalars = 1;
            if (s.words[0] != 32) type.refused = fmt::format("{}-bit numbers; only 32-bit ones", s.words[0]);
            break;
        case spv::OpTypeVector:
        case spv::OpTypeMatrix:
            made_of(s.words[0], s.words[1]);
            break;
        case spv::OpTypeArray:
            made_of(s.words[0], static_cast<std::size_t>(std::clamp(
                                    builder_.constant_of(value(s.words[1])[0]).value_or(0), 0.0, 0x1p31)));
            break;
        case spv::OpTypeRuntimeArray:
            made_of(s.words[0], 0);
            break;
        case spv::OpTypeSampledImage:
            made_of(s.words[0], 1);
            break;
        case spv::OpTypePointer:
            type.element = s.words[1];
            break;
        case spv::OpTypeStruct:
            type.members = s.words;
            type.scalar = ScalarType::integer;  // Whatever it holds, it is not to be rounded as a whole.
            for (const Id member : s.words) {
                type.scalars += types_.at(member).scalars;
                type.opaque = type.opaque || types_.at(member).opaque;
            }
            break;
        case spv::OpTypeImage:
            type.dimensions = static_cast<spv::Dim>(s.words[1]);
            type.arrayed = s.words[3] != 0;
            if (s.words[4] != 0) type.refused = "multisampled textures";
            if (s.words[5] == 2) type.refused = "storage images and subpass inputs";
            [[fallthrough]];
        case spv::OpTypeSampler:
            type.scalars = 2;
            type.opaque = true;
            type.scalar = ScalarType::integer;
            break;
        default:
            type.refused = "the type " + s.name();
    }
    if (type.scalars > limits::variable_scalars)
        builder_.fail(
            fmt::format("a variable may hold at most {}", counted(limits::variable_scalars, "number")));
    return type;
}

void Lowering::declare(const Statement& s) {
    builder_.place = s.place;
    if (s.result == 0 || s.op == spv::OpExtInst || s.op == spv::OpDecorationGroup) return;
    if (s.type == 0) {
        types_[s.result] = make_type(s);
        return;
    }
    value_types_[s.result] = s.type;
    const Type& type = types_.at(s.type);
    const bool special = s.op >= spv::OpSpecConstantTrue && s.op <= spv::OpSpecConstant;
    if (const std::vector<double> bound = special ? bound_numbers(s.result, 0) : std::vector<double>{};
        !bound.empty())
        return define(s.result, Value{builder_.constant(bound[0])});
    switch (s.op) {
        case spv::OpConstantTrue:
        case spv::OpSpecConstantTrue:
            return define(s.result, Value{always});
        case spv::OpConstantFalse:
        case spv::OpSpecConstantFalse:
        case spv::OpConstantNull:
            return define(s.result, Value(type.scalars, builder_.constant(0)));
        case spv::OpConstant:
        case spv::OpSpecConstant:
            return define(s.result, Value{builder_.constant(type.scalar == ScalarType::real
                                                                ? double{std::bit_cast<float>(s.words[0])}
                                                                : std::bit_cast<std::int32_t>(s.words[0]))});
        case spv::OpConstantComposite:
        case spv::OpSpecConstantComposite:
            lower_composite({spv::OpCompositeConstruct, s.type, s.result, s.words});
            return;
        case spv::OpSpecConstantOp:
            return execute({static_cast<spv::Op>(s.words[0]),
                            s.type,
                            s.result,
                            {s.words.begin() + 1, s.words.end()},
                            s.place});
        case spv::OpVariable:
            return declare_variable(s);
        default:
            execute(s);
    }
}

/// At least `scalars` numbers, and more if a buffer's last array or a constant is bound.
std::vector<double> Lowering::bound_numbers(Id variable, std::size_t scalars) const {
    std::vector<double> table(scalars);
    if (!uniforms_.contains(variable)) return table;
    for (const UniformDeclaration* declared : uniforms_.at(variable)) {
        const UniformDeclaration& uniform = *declared;
        const auto bound = bindings_.numbers.find(uniform.name);
        const std::vector<double>& numbers =
            bound != bindings_.numbers.end() ? bound->second : uniform.initial;
        const std::size_t count =
            uniform.span.count == 0 ? numbers.size() : std::min(numbers.size(), uniform.span.count);
        if (count > 0) table.resize(std::max(table.size(), uniform.span.first + count));
        for (std::size_t i = 0; i < count; ++i)
            table[uniform.span.first + i] = as_stored(numbers[i], uniform.type);
    }
    return table;
}

void Lowering::declare_variable(const Statement& s) {
    const Id held = types_.at(s.type).element;
    const Type& type = types_.at(held);
    const std::string name = spirv_.name_of(s.result);
    // glslang names its own temporaries so.
    const bool hidden =
        name == "param" || name == "indexable" || name == "flattenTemp" || name.starts_with('@');
    const Pointer& pointer =
        pointers_[s.result] = {.variable = s.result, .type = held, .name = hidden ? "" : name};

    const auto storage = static_cast<spv::StorageClass>(s.words[0]);
    if (storage == spv::StorageClassUniformConstant && type.opaque) {
        state_.set(s.result, opaque_value(s.result, held));
    } else if (storage == spv::StorageClassInput) {
        // A built-in one is made, or refused, when it is read.
        if (spirv_.built_ins.contains(s.result) && !is_declared(module_.inputs, pointer)) return;
        state_.set(s.result, input_value(s.result, type));
        note_variable(pointer);
    } else if (storage != spv::StorageClassFunction && storage != spv::StorageClassPrivate &&
               storage != spv::StorageClassOutput) {
        if (options_.symbolic && type.scalars > 0)
            return state_.set(s.result, symbols_of(s.result, type.scalars));
        tables_[s.result] = program_.tables.size();
        program_.tables.push_back(bound_numbers(s.result, type.scalars));
    } else if (s.words.size() > 1) {
        state_.set(s.result, value(s.words[1]));
    } else if (storage == spv::StorageClassPrivate && rules_.statics_start_at_zero) {
        state_.set(s.result, Value(type.scalars, builder_.constant(0)));
    } else {
        state_.set(s.result, undefined_value(type.scalars, pointer.name));
    }
}

Value Lowering::undefined_value(std::size_t scalars, const std::string& name) {
    if (!name.empty()) program_.unset.push_back(name);
    const auto index = static_cast<std::uint32_t>(name.empty() ? 0 : program_.unset.size() - 1);
    Value result(scalars, builder_.append(Op::undefined, always, always, index));
    return result;
}

Register Lowering::symbol(const std::string& name) {
    const auto [entry, added] = symbols_.try_emplace(name, program_.symbols.size());
    if (added) program_.symbols.push_back(name);
    return builder_.make(Op::symbol, always, always, always, entry->second);
}

Value Lowering::symbols_of(Id variable, std::size_t scalars) {
    Value result(scalars, builder_.constant(0));
    for (const UniformDeclaration* uniform : uniforms_[variable]) {
        for (std::size_t i = 0; i < uniform->span.count && uniform->span.first + i < scalars; ++i)
            result[uniform->span.first + i] = symbol(fmt::format("{}.{}", uniform->name, i));
    }
    return result;
}

Register Lowering::input(const Input& what) {
    const auto same = [&](const Input& other) {
        return other.kind == what.kind && other.declaration == what.declaration &&
               other.component == what.component;
    };
    const auto index =
        static_cast<std::uint32_t>(std::ranges::find_if(program_.inputs, same) - program_.inputs.begin());
    if (index == program_.inputs.size()) program_.inputs.push_back(what);
    return builder_.make(Op::input, always, always, always, index);
}

Value Lowering::input_value(Id variable, const Type& type) {
    Value result = undefined_value(type.scalars);
    for (std::size_t i = 0; i < module_.inputs.size(); ++i) {
        const VaryingDeclaration& varying = module_.inputs[i];
        const ScalarSpan& span = varying.span;
        constexpr std::array manners{"", "noperspective ", "flat "};
        const std::string name = manners.at(static_cast<std::size_t>(varying.interpolation)) +
                                 (varying.semantic.empty() ? varying.name : varying.semantic);
        for (std::size_t c = 0; span.variable == variable && c < span.count; ++c)
            result[span.first + c] = input({Input::Kind::varying, i, c, name});
    }
    return result;
}

Value Lowering::built_in_input(spv::BuiltIn built_in) {
    using enum Input::Kind;
    switch (built_in) {
        case spv::BuiltInFragCoord: {
            const bool upwards =
                options_.rows_run_up && spirv_.modes.contains(spv::ExecutionModeOriginLowerLeft);
            const bool whole =
                rules_.whole_pixel_centres || spirv_.modes.contains(spv::ExecutionModePixelCenterInteger);
            const auto centre = [&](Input::Kind axis) {
                return (scalar(input({axis})) - (whole ? 0.5 : 0.0)).r;
            };
            return {centre(column), centre(upwards ? row_from_bottom : row_from_top), input({window_depth}),
                    input({inverse_w})};
        }
        case spv::BuiltInFrontFacing:
            return {input({front_facing})};
        case spv::BuiltInVertexId:
        case spv::BuiltInVertexIndex:
            return {input({vertex_index})};
        case spv::BuiltInInstanceId:
        case spv::BuiltInInstanceIndex:
            return {input({instance_index})};
        default:
            return {};
    }
}

/// A uniform that is or holds textures or samplers. Their declarations come in the order of its members.
Value Lowering::opaque_value(Id variable, Id type) {
    std::array<std::deque<std::size_t>, 2> handles;
    for (const bool sampler : {false, true}) {
        for (const TextureDeclaration& declared : sampler ? module_.samplers : module_.textures) {
            for (int i = 0; declared.variable == variable && i < std::max(declared.elements, 1); ++i) {
                handles[sampler ? 1 : 0].push_back(handles_.size());
                handles_.push_back(
                    {declared.elements > 0 ? fmt::format("{}[{}]", declared.name, i) : declared.name,
                     &declared});
            }
        }
    }
    const std::vector<double> numbers = bound_numbers(variable, types_.at(type).scalars);
    auto number = numbers.begin();
    Value result;
    const std::function<void(const Type&)> add = [&](const Type& part) {
        if (!part.opaque) {
            for (std::size_t i = 0; i < part.scalars; ++i) result.push_back(builder_.constant(*number++));
        } else if (part.kind == spv::OpTypeStruct || part.kind == spv::OpTypeArray) {
            for (const Id member :
                 part.kind == spv::OpTypeArray ? std::vector(part.length, part.element) : part.members)
                add(types_.at(member));
        } else {
            for (const bool sampler : {false, true}) {
                std::deque<std::size_t>& left = handles[sampler ? 1 : 0];
                const bool taken = sampler == (part.kind == spv::OpTypeSampler) && !left.empty();
                result.push_back(builder_.constant(taken ? static_cast<double>(left.front()) : -1));
                if (taken) left.pop_front();
            }
        }
    };
    add(types_.at(type));
    return result;
}

}  // namespace gt::shader

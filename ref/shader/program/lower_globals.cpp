#include <Imath/half.h>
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
double as_stored(double number, const Type& type) {
    const auto single = static_cast<float>(number);
    if (type.scalar == ScalarType::real)
        return type.bits == 16 ? imath_half_to_float(imath_float_to_half(single)) : single;
    if (type.scalar == ScalarType::flag) return number != 0 ? 1 : 0;
    return discrete(number < 0 ? Discrete::to_integer : Discrete::to_unsigned, number, 0).value_or(0);
}

double literal(std::uint32_t word, const Type& type) {
    if (type.scalar != ScalarType::real) return std::bit_cast<std::int32_t>(word);
    return type.bits == 16 ? imath_half_to_float(static_cast<std::uint16_t>(word))
                           : std::bit_cast<float>(word);
}

Type image_type(const Statement& s) {
    Type type{.kind = s.op, .scalars = 2, .scalar = ScalarType::integer, .opaque = true};
    if (s.op == spv::OpTypeSampler) return type;
    type.dimensions = static_cast<spv::Dim>(s.operands[1]);
    type.arrayed = s.operands[3] != 0;
    if (s.operands[4] != 0) type.refused = "multisampled textures";
    return type;
}

}  // namespace

Type Lowering::make_type(const Statement& s) {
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
            type.scalar = s.operands[1] != 0 ? ScalarType::integer : ScalarType::natural;
            [[fallthrough]];
        case spv::OpTypeFloat:
            type.scalars = 1;
            type.bits = s.operands[0];
            if (type.bits > 32)
                type.refused = fmt::format("{}-bit numbers; only those of up to 32 bits", type.bits);
            break;
        case spv::OpTypeVector:
        case spv::OpTypeMatrix:
            made_of(s.operands[0], s.operands[1]);
            break;
        case spv::OpTypeArray:
            made_of(s.operands[0],
                    static_cast<std::size_t>(
                        std::clamp(builder_.constant_of(value(s.operands[1])[0]).value_or(0), 0.0, 0x1p31)));
            break;
        case spv::OpTypeRuntimeArray:
            made_of(s.operands[0], 0);
            break;
        case spv::OpTypeSampledImage:
            made_of(s.operands[0], 1);
            break;
        case spv::OpTypePointer:
            type.element = s.operands[1];
            if (s.operands[0] == spv::StorageClassPhysicalStorageBuffer) type.refused = "buffer references";
            break;
        case spv::OpTypeStruct:
            type.members = s.operands;
            type.scalar = ScalarType::integer;  // Whatever it holds, it is not to be rounded as a whole.
            for (const Id member : s.operands) {
                type.starts.push_back(type.scalars);
                type.scalars += types_.at(member).scalars;
                type.opaque = type.opaque || types_.at(member).opaque;
            }
            break;
        case spv::OpTypeImage:
        case spv::OpTypeSampler:
            return image_type(s);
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
    if (s.op == spv::OpTypeForwardPointer) types_[s.operands[0]] = {.refused = "buffer references"};
    if (s.result == 0 || s.op == spv::OpExtInst || s.op == spv::OpDecorationGroup) return;
    if (s.type == 0) {
        types_[s.result] = make_type(s);
        return;
    }
    value_types_[s.result] = s.type;
    const Type& type = types_.at(s.type);
    const bool special = s.op >= spv::OpSpecConstantTrue && s.op <= spv::OpSpecConstant;
    if (special && uniforms_.contains(s.result) &&
        bindings_.numbers.contains(uniforms_.at(s.result)[0]->name))
        return define(s.result, Value{builder_.constant(bound_numbers(s.result, s.type)[0])});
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
            return define(s.result, Value{builder_.constant(literal(s.operands[0], type))});
        case spv::OpConstantComposite:
        case spv::OpSpecConstantComposite:
            lower_composite({{spv::OpCompositeConstruct, s.type, s.result, s.operands}});
            return;
        case spv::OpSpecConstantOp:
            return execute({{static_cast<spv::Op>(s.operands[0]),
                             s.type,
                             s.result,
                             {s.operands.begin() + 1, s.operands.end()}},
                            s.place});
        case spv::OpVariable:
            return declare_variable(s);
        default:
            if (type.refused.empty()) execute(s);
    }
}

/// A buffer's last array goes on for as long as is asked.
const Type& Lowering::type_of_scalar(Id type, std::size_t index) const {
    const Type& whole = types_.at(type);
    if (whole.kind == spv::OpTypeStruct && !whole.members.empty()) {
        const auto member = static_cast<std::size_t>(std::ranges::upper_bound(whole.starts, index) -
                                                     whole.starts.begin() - 1);
        return type_of_scalar(whole.members[member], index - whole.starts[member]);
    }
    if (whole.kind != spv::OpTypeArray && whole.kind != spv::OpTypeRuntimeArray) return whole;
    return type_of_scalar(whole.element, index % std::max<std::size_t>(types_.at(whole.element).scalars, 1));
}

/// As many as the type holds, and more if a buffer's last array or a texel buffer is bound.
std::vector<double> Lowering::bound_numbers(Id variable, Id type) const {
    const bool texels = types_.at(type).dimensions == spv::DimBuffer;
    std::vector<double> table(texels ? 0 : types_.at(type).scalars);
    if (!uniforms_.contains(variable)) return table;
    for (const UniformDeclaration* declared : uniforms_.at(variable)) {
        const UniformDeclaration& uniform = *declared;
        const auto bound = bindings_.numbers.find(uniform.name);
        const std::vector<double>& numbers =
            bound != bindings_.numbers.end() ? bound->second : uniform.initial;
        const std::size_t count =
            uniform.span.count == 0 ? numbers.size() : std::min(numbers.size(), uniform.span.count);
        if (count > 0) table.resize(std::max(table.size(), uniform.span.first + count));
        const Type declared_as{.scalar = uniform.type};
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t at = uniform.span.first + i;
            table[at] =
                as_stored(numbers[i], types_.at(type).opaque ? declared_as : type_of_scalar(type, at));
        }
    }
    return table;
}

/// A compiler copies a constant array to a temporary each time that it is indexed.
bool Lowering::declare_table(const Statement& s, const Pointer& pointer) {
    if (tables_.contains(s.result)) return true;
    const auto written = spirv_.only_value.find(s.result);
    const Id only = written == spirv_.only_value.end() ? (s.operands.size() > 1 ? s.operands[1] : 0)
                    : s.operands.size() > 1            ? 0
                                                       : written->second;
    if (!pointer.name.empty() || types_.at(pointer.type).kind != spv::OpTypeArray ||
        spirv_.index[only].op != spv::OpConstantComposite)
        return false;
    std::vector<double> table;
    for (const Register r : value(only)) {
        if (builder_[r].op != Op::constant) return false;
        table.push_back(builder_[r].value);
    }
    tables_[s.result] = program_.tables.size();
    program_.tables.push_back(std::move(table));
    return true;
}

void Lowering::declare_variable(const Statement& s) {
    const Id pointee = types_.at(s.type).element;
    const Type& type = types_.at(pointee);
    const std::string name = spirv_.name_of(s.result);
    // glslang names its own temporaries so.
    const bool hidden =
        name == "param" || name == "indexable" || name == "flattenTemp" || name.starts_with('@');
    const Pointer& pointer =
        pointers_[s.result] = {.variable = s.result, .type = pointee, .name = hidden ? "" : name};

    const auto storage = static_cast<spv::StorageClass>(s.operands[0]);
    if (storage == spv::StorageClassUniformConstant && type.opaque) {
        hold(s.result, opaque_value(s.result, pointee));
    } else if (storage == spv::StorageClassInput) {
        // A built-in one is made, or refused, when it is read.
        if (spirv_.built_in(s.result) && !is_declared(module_.inputs, pointer)) return;
        hold(s.result, input_value(s.result, type));
        note_variable(pointer);
    } else if (storage != spv::StorageClassFunction && storage != spv::StorageClassPrivate &&
               storage != spv::StorageClassOutput) {
        if (options_.symbolic && type.scalars > 0) return hold(s.result, symbols_of(s.result, type.scalars));
        tables_[s.result] = program_.tables.size();
        program_.tables.push_back(bound_numbers(s.result, pointee));
    } else if (storage == spv::StorageClassFunction && declare_table(s, pointer)) {
        return;
    } else if (s.operands.size() > 1) {
        hold(s.result, value(s.operands[1]));
    } else if (storage == spv::StorageClassPrivate && rules_.statics_start_at_zero) {
        hold(s.result, Value(type.scalars, builder_.constant(0)));
    } else {
        builder_.place = {};  // It is blamed where it is first read.
        hold(s.result, undefined_value(type.scalars, pointer.name));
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
            result[span.first + c] =
                input({Input::Kind::varying, i, c, name,
                       varying.interpolation == Interpolation::flat || varying.type != ScalarType::real});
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
            return {input({.kind = front_facing, .flat = true})};
        case spv::BuiltInVertexId:
        case spv::BuiltInVertexIndex:
            return {input({vertex_index})};
        case spv::BuiltInInstanceId:
        case spv::BuiltInInstanceIndex:
            return {input({.kind = instance_index, .flat = true})};
        case spv::BuiltInHelperInvocation:
            return held({discarded, 1});
        default:
            return subgroup_input(built_in);
    }
}

/// A uniform that is or holds textures or samplers. Their declarations come in the order of its members.
Value Lowering::opaque_value(Id variable, Id type) {
    std::array<std::deque<std::size_t>, 2> handles;
    if (types_.at(type).dimensions == spv::DimBuffer && uniforms_.contains(variable)) {
        handles[0].push_back(handles_.size());
        handles_.push_back({uniforms_.at(variable)[0]->name, nullptr, program_.tables.size()});
        program_.tables.push_back(bound_numbers(variable, type));
    }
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
    const std::vector<double> numbers = bound_numbers(variable, type);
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

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "shader/program/lowering.hpp"

namespace gt::shader {
namespace {

Value slice(const Value& value, std::size_t first, std::size_t count) {
    const auto part = std::span(value).subspan(first, count);
    return {part.begin(), part.end()};
}

}  // namespace

bool is_declared(const std::vector<VaryingDeclaration>& varyings, const Pointer& pointer) {
    return std::ranges::any_of(varyings, [&](const VaryingDeclaration& varying) {
        const ScalarSpan& span = varying.span;
        return span.variable == pointer.variable && pointer.first >= span.first &&
               pointer.first < span.first + span.count;
    });
}

/// Where a member, element or column starts, and its type.
std::pair<std::size_t, Id> Lowering::part_of(Id type, std::span<const std::uint32_t> indices) const {
    std::size_t first = 0;
    for (const std::uint32_t index : indices) {
        const Type& whole = types_.at(type);
        const bool is_struct = whole.kind == spv::OpTypeStruct;
        type = is_struct ? whole.members[index] : whole.element;
        first += is_struct ? whole.starts[index] : index * types_.at(type).scalars;
    }
    return {first, type};
}

void Lowering::step_into(Pointer& pointer, Register index) {
    const Type& whole = types_.at(pointer.type);
    const std::optional<double> fixed = builder_.constant_of(index);
    std::size_t count = whole.kind == spv::OpTypeStruct ? whole.members.size() : whole.length;
    const std::size_t stride =
        whole.kind == spv::OpTypeStruct ? 1 : std::max<std::size_t>(types_.at(whole.element).scalars, 1);
    if (whole.kind == spv::OpTypeRuntimeArray) {
        if (!tables_.contains(pointer.variable)) refuse("an array of textures that has no length");
        std::vector<double>& table = program_.tables[tables_.at(pointer.variable)];
        count = std::max<std::size_t>(
            (std::max(table.size(), pointer.first) - pointer.first + stride - 1) / stride, 1);
        table.resize(pointer.first + count * stride);
    }
    if (whole.kind == spv::OpTypeArray && !tables_.contains(pointer.variable))
        longest_indexed_ = std::max(longest_indexed_, count);

    std::string suffix = fixed ? fmt::format("[{}]", *fixed) : "[]";
    if (whole.kind == spv::OpTypeVector) {
        pointer.vector_type = pointer.type;
        suffix.clear();
    }
    if (fixed && *fixed >= 0 && *fixed < static_cast<double>(count)) {
        const auto literal = static_cast<std::uint32_t>(*fixed);
        if (const std::string name = spirv_.index.name(pointer.type, static_cast<int>(literal));
            !name.empty())
            suffix = '.' + name;
        const auto [first, type] = part_of(pointer.type, {&literal, 1});
        if (whole.kind == spv::OpTypeVector) pointer.components_before = first;
        pointer.first += first;
        pointer.type = type;
    } else {
        if (whole.kind == spv::OpTypeVector) pointer.vector_type = 0;
        pointer.indices.push_back({index, stride, count});
        pointer.type = whole.element;
    }
    if (!pointer.name.empty()) pointer.name += suffix;
}

/// An uncertain index must bring in only the elements that it may name. Of many, a tree of tests brings in
/// those between too.
Register Lowering::pick(Register index, std::size_t count,
                        const std::function<Register(std::size_t)>& element) {
    const Scalar i = scalar(index);
    const std::function<Scalar(std::size_t, std::size_t)> among = [&](std::size_t first, std::size_t end) {
        if (end - first == 1) return scalar(element(first));
        const std::size_t middle = (first + end) / 2;
        const Scalar lower_half = among(first, middle);
        return select(i < constant(static_cast<double>(middle)), lower_half, among(middle, end));
    };
    const auto one_by_one = [&] {
        Scalar kept = scalar(element(0));
        Scalar found = i.apply(Op::equal, constant(0)).apply(Op::possibly);
        for (std::size_t k = 1; k < count; ++k) {
            const Scalar next = scalar(element(k));
            const Scalar here = i.apply(Op::equal, constant(static_cast<double>(k)));
            kept = select(found, select(here, next, kept), next);
            found = found || here.apply(Op::possibly);
        }
        return kept;
    };
    const Scalar picked = options_.for_bounds && count <= 4 ? one_by_one() : among(0, count);
    return in_range(picked.r, index, count);
}

Register Lowering::in_range(Register value, Register index, std::size_t count) {
    const Scalar not_negative = constant(0) <= scalar(index);
    return builder_.require(value, (not_negative && scalar(index) < constant(static_cast<double>(count))).r,
                            Hazard::index_range);
}

Register Lowering::look_up(Register index, const LookUp& elements) {
    const std::optional<double> fixed = builder_.constant_of(index);
    if (fixed && *fixed >= 0 && *fixed < static_cast<double>(elements.count))
        return builder_.constant(
            program_
                .tables[elements.table][elements.first + static_cast<std::size_t>(*fixed) * elements.stride]);
    program_.look_ups.push_back(elements);
    return builder_.append(Op::look_up, index, always,
                           static_cast<std::uint32_t>(program_.look_ups.size() - 1));
}

Register Lowering::load_scalar(Id variable, std::size_t at, std::span<const Pointer::Index> indices) {
    const auto table = tables_.find(variable);
    if (indices.empty()) {
        if (table != tables_.end()) return builder_.constant(program_.tables[table->second][at]);
        return state_.cells[cells_.at(variable).first + static_cast<Cell>(at)];
    }
    const Pointer::Index& index = indices[0];
    if (table != tables_.end() && indices.size() == 1)
        return look_up(index.value, {table->second, at, index.stride, index.count});
    constexpr std::size_t most_picked = 16;
    if (table != tables_.end() && index.count > most_picked) {
        Scalar flat = constant(0);
        for (const Pointer::Index& step : indices) {
            const Scalar checked = scalar(in_range(step.value, step.value, step.count));
            flat = flat.apply(Discrete::add,
                              checked.apply(Discrete::multiply, static_cast<double>(step.stride)));
        }
        return look_up(flat.r, {table->second, at, 1, program_.tables[table->second].size() - at});
    }
    return pick(index.value, index.count, [&](std::size_t i) {
        return load_scalar(variable, at + i * index.stride, indices.subspan(1));
    });
}

Value Lowering::load(const Pointer& pointer) {
    const std::optional<spv::BuiltIn> built_in = spirv_.built_in(pointer.variable);
    const bool made_now = built_in && (!cells_.contains(pointer.variable) ||
                                       state_.cells[cells_.at(pointer.variable).first] == Cells::empty);
    if (made_now) {
        const Value whole = built_in_input(*built_in);
        if (whole.empty()) refuse("the built-in input " + spirv_.name_of(pointer.variable));
        hold(pointer.variable, whole);
    }
    Value result(types_.at(pointer.type).scalars);
    for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = load_scalar(pointer.variable, pointer.first + i, pointer.indices);
    if (made_now) {
        const Extent cells = cells_.at(pointer.variable);
        state_.cells.clear(cells.first, cells.first + cells.count);
    }
    return result;
}

/// Finds the position among the built-in outputs, and refuses those that would change what is drawn.
void Lowering::guard_built_in(const Pointer& pointer) {
    const auto written = [&](spv::BuiltIn built_in, std::size_t first, const std::string& name) {
        if (built_in == spv::BuiltInPosition) {
            position_ = {.variable = pointer.variable, .first = first};
        } else if (built_in != spv::BuiltInPointSize && !is_declared(module_.outputs, pointer)) {
            refuse("the built-in output " + name);
        }
    };
    if (spirv_.index[pointer.variable].operands[0] != spv::StorageClassOutput) return;
    if (const auto whole = spirv_.built_in(pointer.variable))
        written(*whole, 0, spirv_.name_of(pointer.variable));
    const Id block = pointers_.at(pointer.variable).type;
    const Type& type = types_.at(block);
    for (std::size_t i = 0; i < type.members.size(); ++i) {
        const auto member = spirv_.built_in(block, static_cast<int>(i));
        if (member && pointer.first >= type.starts[i] &&
            pointer.first < type.starts[i] + types_.at(type.members[i]).scalars)
            written(*member, type.starts[i], spirv_.index.name(block, static_cast<int>(i)));
    }
}

void Lowering::store(const Pointer& pointer, Value stored) {
    if (tables_.contains(pointer.variable)) refuse("a write to a buffer; buffers are read-only");
    guard_built_in(pointer);
    for (const Register r : stored) builder_.locate(r);
    require_low_range(pointer.variable, types_.at(pointer.type), stored);
    narrow(pointer.variable, types_.at(pointer.type), stored);
    const Cell first = cells_.at(pointer.variable).first;
    const std::function<void(std::size_t, std::size_t, Register)> write =
        [&](std::size_t depth, std::size_t at, Register chosen) {
            if (depth == pointer.indices.size()) {
                auto cell = static_cast<Cell>(first + at);
                for (const Register r : stored) {
                    state_.cells.set(cell, builder_.select(chosen, r, state_.cells[cell]));
                    ++cell;
                }
                return;
            }
            const Pointer::Index& index = pointer.indices[depth];
            const Register checked = in_range(index.value, index.value, index.count);
            for (std::size_t i = 0; i < index.count; ++i) {
                const Register here =
                    builder_.make(Op::equal, checked, builder_.constant(static_cast<double>(i)));
                write(depth + 1, at + i * index.stride, builder_.both(chosen, here));
            }
        };
    write(0, pointer.first, always);
    note_variable(pointer);
}

/// A write to one component shows the whole vector; one to a struct shows each member.
void Lowering::note_variable(const Pointer& pointer) {
    const auto is_variable = [](const Wanted& wanted) { return wanted.kind == Wanted::Kind::variable; };
    if (pointer.name.empty() || !(options_.traced || std::ranges::any_of(options_.wanted, is_variable)))
        return;
    Pointer shown = pointer;
    if (pointer.vector_type != 0) {
        shown.type = pointer.vector_type;
        shown.first -= pointer.components_before;
    }
    const Type& type = types_.at(shown.type);
    for (std::size_t i = 0; type.kind == spv::OpTypeStruct && i < type.members.size(); ++i) {
        Pointer member = shown;
        step_into(member, builder_.constant(static_cast<double>(i)));
        note_variable(member);
    }
    if (type.kind == spv::OpTypeStruct || type.opaque) return;
    note(Note::Kind::variable, shown.name, load(shown), type.scalar == ScalarType::natural);
}

/// Vulkan and OpenGL let a device give one texture to all pixels of a draw, unless the shader says otherwise.
void Lowering::lower_access_chain(const Statement& s, Pointer pointer) {
    for (const Id step : std::span(s.operands).subspan(1)) {
        Register index = value(step)[0];
        if (options_.portable && types_.at(pointer.type).opaque && builder_.is_per_pixel(index) &&
            !spirv_.has(step, spv::DecorationNonUniform) && !spirv_.has(s.result, spv::DecorationNonUniform))
            index = builder_.require(index, builder_.constant(0), Hazard::index_not_uniform);
        step_into(pointer, index);
    }
    pointers_[s.result] = std::move(pointer);
}

bool Lowering::lower_memory(const Statement& s) {
    const auto pointer_at = [&](std::size_t word) {
        const auto found = pointers_.find(s.operands[word]);
        if (found == pointers_.end()) refuse("a pointer that is chosen while the shader runs");
        return found->second;
    };
    switch (s.op) {
        case spv::OpVariable:
            declare_variable(s);
            return true;
        case spv::OpLoad: {
            const Pointer pointer = pointer_at(0);
            Value loaded = load(pointer);
            for (const Register r : loaded) builder_.locate(r);
            require_low_range(pointer.variable, types_.at(s.type), loaded);
            define(s.result, std::move(loaded));
            return true;
        }
        case spv::OpStore:
            // A constant array's table has its value already.
            if (!tables_.contains(s.operands[0]) ||
                spirv_.index[s.operands[0]].operands[0] != spv::StorageClassFunction)
                store(pointer_at(0), value(s.operands[1]));
            return true;
        case spv::OpCopyMemory:
            store(pointer_at(0), load(pointer_at(1)));
            return true;
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain:
            lower_access_chain(s, pointer_at(0));
            return true;
        case spv::OpArrayLength: {
            Pointer pointer = pointer_at(0);
            step_into(pointer, builder_.constant(s.operands[1]));
            step_into(pointer, builder_.constant(-1));
            define(s.result, Value{builder_.constant(static_cast<double>(pointer.indices.back().count))});
            return true;
        }
        default:
            return false;
    }
}

bool Lowering::lower_composite(const Statement& s) {
    const std::span<const std::uint32_t> words = s.operands;
    Value result;
    const auto append = [&](Id id) { result.insert(result.end(), value(id).begin(), value(id).end()); };
    switch (s.op) {
        case spv::OpUndef:
            result = undefined_value(types_.at(s.type).scalars);
            break;
        case spv::OpCopyObject:
            if (pointers_.contains(words[0])) {
                pointers_[s.result] = Pointer(pointers_.at(words[0]));
                return true;
            }
            [[fallthrough]];
        case spv::OpCopyLogical:
        case spv::OpCompositeConstruct:
            for (const Id id : words) append(id);
            break;
        case spv::OpCompositeExtract:
            result = slice(value(words[0]), part_of(value_types_.at(words[0]), words.subspan(1)).first,
                           types_.at(s.type).scalars);
            break;
        case spv::OpCompositeInsert:
            append(words[1]);
            std::ranges::copy(value(words[0]),
                              std::span(result).subspan(part_of(s.type, words.subspan(2)).first).begin());
            break;
        case spv::OpVectorShuffle: {
            append(words[0]);
            append(words[1]);
            const Value both = std::exchange(result, {});
            for (const std::uint32_t i : words.subspan(2))
                result.push_back(i < both.size() ? both[i] : undefined_value(1)[0]);
            break;
        }
        case spv::OpVectorExtractDynamic:
            result = {pick(value(words[1])[0], value(words[0]).size(),
                           [&](std::size_t i) { return value(words[0])[i]; })};
            break;
        case spv::OpVectorInsertDynamic:
            append(words[0]);
            for (std::size_t i = 0; i < result.size(); ++i) {
                const Register here =
                    builder_.make(Op::equal, value(words[2])[0], builder_.constant(static_cast<double>(i)));
                result[i] = builder_.select(here, value(words[1])[0], result[i]);
            }
            break;
        default:
            return false;
    }
    define(s.result, std::move(result));
    return true;
}

}  // namespace gt::shader

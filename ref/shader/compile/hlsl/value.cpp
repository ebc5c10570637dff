#include "shader/compile/hlsl/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "shader/compile/hlsl/operators.hpp"

namespace gt::hlsl {
namespace {

/// In SPIR-V, where a vector of one is its scalar.
bool is_composite(const Type& type) {
    return type.is_aggregate() || type.kind == Type::Kind::matrix ||
           (type.kind == Type::Kind::vector && type.length > 1);
}

Id pack_parts(Writer& out, const Type& type, std::span<const Scalar> parts) {
    if (!is_composite(type)) return parts[0].id();
    const bool constant = std::ranges::all_of(parts, &Scalar::is_constant);
    const auto is_zero = [](const Scalar& x) { return x.value == 0 && !std::signbit(x.value); };
    if (constant && type.length > limits::shader_declarations && std::ranges::all_of(parts, is_zero))
        return out.declare(spv::OpConstantNull, out.type(type), {});
    if (type.length > limits::shader_parts)
        out.refuse(fmt::format("an array of more than {} elements as one value", limits::shader_parts));
    Words ids;
    for (std::size_t i = 0; i < type.length; ++i)
        ids.push_back(pack_parts(out, type.part(i), parts.subspan(type.start_of(i), type.part(i).count)));
    return constant ? out.declare(spv::OpConstantComposite, out.type(type), ids)
                    : out.emit(spv::OpCompositeConstruct, out.type(type), ids);
}

void unpack_parts(Writer& out, Id id, const Type& type, Scalars& parts) {
    if (!is_composite(type)) return parts.push_back({&out, type.base, id});
    for (std::uint32_t i = 0; i < type.length; ++i)
        unpack_parts(out, out.emit(spv::OpCompositeExtract, out.type(type.part(i)), {id, i}), type.part(i),
                     parts);
}

/// A device needs each texture of a struct on its own, to find which one is read.
bool goes_by_members(const Location& location) {
    const Type* type = location.type;
    while (type->kind == Type::Kind::array) type = type->element;
    return location.picks.empty() &&
           (!location.split.empty() || (type->kind == Type::Kind::structure && type->has_objects));
}

Scalar index_constant(Writer& out, std::size_t i) { return {&out, Base::integer, 0, static_cast<double>(i)}; }

Location without_picks(const Location& location) {
    return {.type = location.held,
            .pointer = location.pointer,
            .storage = location.storage,
            .held = location.held};
}

/// The variable's scalar or vector that holds all the picks, or else the smallest part that does.
Location narrowed(Writer& out, Location location) {
    while (location.held->kind != Type::Kind::scalar && location.held->length > 0 &&
           !location.picks.empty()) {
        const Type& held = *location.held;
        const auto [least, most] = std::ranges::minmax(location.picks);
        std::size_t i = 0;
        while (i + 1 < held.length && held.start_of(i + 1) <= least) ++i;
        if (most >= held.start_of(i) + held.part(i).count) break;
        location.pointer = part_of(out, without_picks(location), index_constant(out, i)).pointer;
        location.held = &held.part(i);
        for (std::size_t& pick : location.picks) pick -= held.start_of(i);
    }
    return location;
}

}  // namespace

bool Value::is_constant() const { return std::ranges::all_of(parts, &Scalar::is_constant); }

Value scalar_value(Scalar x) { return {&x.out->types.scalar(x.base), {x}}; }

Value zero_value(Writer& out, const Type& type) {
    return cast(out, scalar_value(index_constant(out, 0)), type);
}

Id packed(Writer& out, const Value& value) {
    if (value.whole != 0) return value.whole;
    out.spend(value.type->weight);
    return pack_parts(out, *value.type, value.parts);
}

Value unpacked(Writer& out, Id id, const Type& type) {
    Value value{&type, {}, id};
    if (type.kind != Type::Kind::none) unpack_parts(out, id, type, value.parts);
    return value;
}

Value converted(Writer& out, Value value, const Type& to) {
    out.spend(value.type->weight + to.weight);
    if (!converts_implicitly(*value.type, to))
        out.fail(fmt::format("expected {}, and found {}, which does not convert to it", to.name,
                             value.type->name));
    return cast(out, std::move(value), to);
}

std::vector<std::size_t> leaves_kept(const Type& from, const Type& to) {
    std::vector<std::size_t> kept(to.count);
    const bool matrices = from.kind == Type::Kind::matrix && to.kind == Type::Kind::matrix;
    for (std::size_t i = 0; i < kept.size() && from.count > 1; ++i)
        kept[i] = matrices ? i / to.columns * from.columns + i % to.columns : i;
    return kept;
}

Value cast(Writer& out, Value value, const Type& to) {
    const Type& from = *value.type;
    if (&from == &to) return value;
    out.spend(from.weight + to.weight);
    if (!converts_by_cast(from, to)) out.fail(fmt::format("{} cannot be cast to {}", from.name, to.name));
    Value result{&to};
    const std::vector<const Type*> given = leaves_of(from);
    const std::vector<const Type*> wanted = leaves_of(to);
    const std::vector<std::size_t> kept = leaves_kept(from, to);
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const Scalar& part = value.parts[kept[i]];
        if (wanted[i]->is_number()) {
            const bool again = i > 0 && kept[i] == kept[i - 1] && wanted[i] == wanted[i - 1];
            result.parts.push_back(again ? result.parts.back() : converted(part, wanted[i]->base));
        } else if (given[kept[i]]->is_number()) {
            result.parts.push_back({&out, Base::real, out.emit(spv::OpUndef, out.type(*wanted[i]), {})});
        } else {
            out.join_samplers(*given[kept[i]], *wanted[i]);
            result.parts.push_back(part);
        }
    }
    if (to.has_objects && value.whole != 0 && out.type(from) == out.type(to)) result.whole = value.whole;
    return result;
}

Value filled(Writer& out, const Scalars& components, const Type& type) {
    out.spend(type.weight);
    Value result{&type};
    for (const Type* leaf : leaves_of(type)) {
        const Scalar& part = components[result.parts.size()];
        result.parts.push_back(leaf->is_number() ? converted(part, leaf->base) : part);
    }
    return result;
}

const Type& common_type(Writer& out, std::span<const Value> values) {
    const Type* shape = values[0].type;
    Base base = shape->base;
    bool constant = values[0].is_constant();
    for (const Value& value : values) {
        const Type& type = *value.type;
        if (!type.is_number())
            out.fail(fmt::format("expected a scalar, a vector or a matrix, and found {}", type.name));
        const Type* common = common_shape(*shape, type);
        if (shape->kind == Type::Kind::matrix && type.kind == Type::Kind::matrix && common == nullptr)
            common = &out.types.number(type.kind, base, std::min(shape->rows, type.rows),
                                       std::min(shape->columns, type.columns));
        if (common == nullptr)
            out.fail(fmt::format("{} and {} do not fit together; expected one to convert to the other",
                                 shape->name, type.name));
        shape = common;
        base = common_base(base, constant, type.base, value.is_constant());
        constant = constant && value.is_constant();
    }
    return out.types.like(*shape, base);
}

Value operate(Writer& out, std::string_view symbol, Value a, Value b) {
    using enum Operator::Kind;
    const Operator::Kind kind = find_operator(symbol)->kind;
    const std::array operands{std::move(a), std::move(b)};
    const Type& common = common_type(out, operands);
    if ((kind == bits || kind == shift) && is_real(common.base))
        out.fail(fmt::format("expected whole numbers on both sides of '{}', and found {} and {}", symbol,
                             operands[0].type->name, operands[1].type->name));
    Base base = kind == shift ? operands[0].type->base : common.base;
    base = kind == logic ? Base::flag : base == Base::flag ? Base::integer : base;
    const Type& type = out.types.like(common, base);
    const Scalars left = cast(out, operands[0], type).parts;
    const Scalars right = cast(out, operands[1], type).parts;
    Value result{&out.types.like(common, kind == comparison ? Base::flag : base)};
    for (std::size_t i = 0; i < type.count; ++i) result.parts.push_back(operate(symbol, left[i], right[i]));
    return result;
}

Location new_variable(Writer& out, const Type& type, spv::StorageClass storage, std::string_view name,
                      Id initial) {
    return {.type = &type,
            .pointer = out.variable(type, storage, name, initial),
            .storage = storage,
            .held = &type};
}

Location part_of(Writer& out, const Location& whole, Scalar index) {
    const Type& type = *whole.type;
    const std::size_t i = index.is_constant() ? static_cast<std::size_t>(index.value) : 0;
    const Type& part = type.part(i);
    if (index.is_constant() && !whole.split.empty()) return whole.split[i];
    if (!whole.picks.empty() && index.is_constant()) {
        std::vector<std::size_t> leaves(part.count);
        std::iota(leaves.begin(), leaves.end(), type.start_of(i));
        return picked(whole, leaves, part);
    }
    Location result = whole;
    if (!index.is_constant() && (!whole.picks.empty() || whole.pointer == 0)) {
        result = new_variable(out, type, spv::StorageClassFunction, "");
        store(out, result, load(out, whole));
        result.read_only = "a copy";
    }
    result.type = result.held = &part;
    result.known = index.is_constant() && !whole.known.empty()
                       ? whole.known.subspan(type.start_of(i), part.count)
                       : std::span<const Scalar>{};
    if (result.pointer != 0 && is_composite(type))
        result.pointer = out.emit(spv::OpAccessChain, out.pointer_type(result.storage, part),
                                  {result.pointer, index.id()});
    return result;
}

Location picked(const Location& whole, const std::vector<std::size_t>& leaves, const Type& type) {
    Location result = whole;
    result.type = &type;
    result.picks = leaves;
    for (std::size_t& pick : result.picks) pick = whole.picks.empty() ? pick : whole.picks[pick];
    return result;
}

Value load(Writer& out, const Location& from) {
    const Type& type = *from.type;
    out.spend(type.weight);
    Value result{&type};
    if (type.kind == Type::Kind::array && type.length == 0)
        out.refuse("an array that has no length as one value");
    if (type.count == 0) return result;
    if (!from.known.empty() && (from.storage != spv::StorageClassUniformConstant || out.reads_initialisers)) {
        for (std::size_t i = 0; i < type.count; ++i)
            result.parts.push_back(from.known[from.picks.empty() ? i : from.picks[i]]);
    } else if (goes_by_members(from)) {
        for (std::size_t i = 0; i < type.length; ++i) {
            const Value part = load(out, part_of(out, from, index_constant(out, i)));
            result.parts.insert(result.parts.end(), part.parts.begin(), part.parts.end());
        }
    } else if (!from.picks.empty()) {
        const Location source = narrowed(out, from);
        const Value all = load(out, without_picks(source));
        for (const std::size_t pick : source.picks) result.parts.push_back(all.parts[pick]);
    } else {
        result = unpacked(out, out.emit(spv::OpLoad, out.type(type), {from.pointer}), type);
        if (from.storage == spv::StorageClassFunction || from.storage == spv::StorageClassPrivate)
            return result;
        // What we store is rounded already.
        for (Scalar& part : result.parts) {
            if (!is_relaxed(part.base, out.model)) continue;
            part = part.emit(spv::OpCopyObject, part.base, {part.id()});
            result.whole = 0;
        }
    }
    return result;
}

void store(Writer& out, const Location& to, const Value& value) {
    const Type& type = *to.type;
    if (type.count == 0) return;
    if (goes_by_members(to)) {
        for (std::size_t i = 0; i < type.length; ++i) {
            const auto parts = std::span(value.parts).subspan(type.start_of(i), type.part(i).count);
            store(out, part_of(out, to, index_constant(out, i)),
                  {&type.part(i), {parts.begin(), parts.end()}});
        }
    } else if (to.picks.empty()) {
        out.emit(spv::OpStore, 0, {to.pointer, packed(out, value)});
    } else {
        const Location target = narrowed(out, to);
        const Location whole = without_picks(target);
        Value changed{target.held,
                      target.picks.size() == whole.type->count ? value.parts : load(out, whole).parts};
        const std::vector<const Type*> leaves = leaves_of(*target.held);
        for (std::size_t i = 0; i < target.picks.size(); ++i)
            changed.parts[target.picks[i]] = converted(value.parts[i], leaves[target.picks[i]]->base);
        store(out, whole, changed);
    }
}

}  // namespace gt::hlsl

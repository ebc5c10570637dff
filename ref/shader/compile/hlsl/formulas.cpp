#include "shader/compile/hlsl/formulas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace gt::hlsl::formula {
namespace {

Scalar sum_of_products(std::span<const Scalar> a, std::span<const Scalar> b) {
    Scalar sum = a[0] * b[0];
    for (std::size_t i = 1; i < a.size(); ++i) sum = sum + a[i] * b[i];
    return sum;
}

template <class Function>
Value components(const Type& type, const Function& component) {
    Value result{&type};
    for (std::size_t i = 0; i < type.count; ++i) result.parts.push_back(component(i));
    return result;
}

Scalar length_of(const Scalars& v) {
    if (v.size() == 1) return library(GLSLstd450FAbs, {v[0]});
    const Scalar squared = sum_of_products(v, v);
    return squared.is_constant() ? squared.number(std::sqrt(squared.value))
                                 : library(GLSLstd450Sqrt, {squared});
}

Scalar determinant_of(const Scalars& matrix, std::size_t side) {
    if (side == 1) return matrix[0];
    Scalars cofactors;
    for (std::size_t column = 0; column < side; ++column) {
        Scalars minor;
        for (std::size_t i = side; i < matrix.size(); ++i) {
            if (i % side != column) minor.push_back(matrix[i]);
        }
        const Scalar rest = determinant_of(minor, side - 1);
        cofactors.push_back(column % 2 == 0 ? rest : -rest);
    }
    return sum_of_products(cofactors, matrix);
}

bool are_in_order(Scalar low, Scalar high) {
    return low.is_constant() && high.is_constant() &&
           static_cast<float>(low.value) < static_cast<float>(high.value);
}

/// Where `special` holds, Direct3D 9 gives `value`.
Scalar in_direct3d9(Scalar special, double value, Scalar otherwise) {
    const Scalar chosen = choose(special, otherwise.number(value), otherwise);
    return special.is_constant() ? chosen : of_direct3d9(chosen);
}

}  // namespace

Scalar absolute(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    return is_natural(x.base) ? x : library(is_real(x.base) ? GLSLstd450FAbs : GLSLstd450SAbs, {x});
}

/// These drop a NaN.
Scalar least(Scalar x, Scalar y, Scalar /*z*/) {
    return library(is_real(x.base)      ? GLSLstd450NMin
                   : is_natural(x.base) ? GLSLstd450UMin
                                        : GLSLstd450SMin,
                   {x, y});
}

Scalar greatest(Scalar x, Scalar y, Scalar /*z*/) {
    return library(is_real(x.base)      ? GLSLstd450NMax
                   : is_natural(x.base) ? GLSLstd450UMax
                                        : GLSLstd450SMax,
                   {x, y});
}

// SPIR-V leaves clamp and smoothstep undefined for limits out of order, where HLSL has its formulas.
Scalar clamp(Scalar x, Scalar low, Scalar high) {
    if (is_real(x.base) && are_in_order(low, high)) return library(GLSLstd450NClamp, {x, low, high});
    return least(greatest(x, low, low), high, high);
}

Scalar smoothstep(Scalar from, Scalar to, Scalar x) {
    if (are_in_order(from, to)) return library(GLSLstd450SmoothStep, {from, to, x});
    const Scalar along = x - from;
    return library(GLSLstd450SmoothStep, {x.number(0), x.number(1), along / (to - from)});
}

Scalar sign(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    const Scalar above = converted(compare(x, ">", 0), Base::integer);
    return above - converted(compare(x, "<", 0), Base::integer);
}

Scalar to_half_bits(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    return x.emit(spv::OpExtInst, Base::natural,
                  {GLSLstd450PackHalf2x16, packed(std::array{x, x.number(0)})});
}

Scalar from_half_bits(Scalar x, Scalar /*y*/, Scalar /*z*/) {
    Writer& out = *x.out;
    return unpacked(out, out.emit_library(GLSLstd450UnpackHalf2x16, out.type(Base::real, 2), {x.id()}),
                    Base::real, 2)[0];
}

Scalar unsigned_by_model(Scalar x) {
    return x.out->model.direct3d9 ? of_direct3d9(library(GLSLstd450FAbs, {x})) : x;
}

Scalar logarithm(GLSLstd450 function, Scalar x, double scale) {
    Scalar result = library(function, {unsigned_by_model(x)});
    if (function == GLSLstd450Log2 && scale != 1) result = result * x.number(scale);
    if (!x.out->model.direct3d9) return result;
    return in_direct3d9(compare(x, "==", 0), -scale * std::numeric_limits<float>::max(), result);
}

Value any_or_all(Call& call) {
    const Scalars& flags = call.arguments[0].parts;
    Scalar result = flags[0];
    for (const Scalar& flag : std::span(flags).subspan(1))
        result = operate(call.name == "any" ? "||" : "&&", result, flag);
    return scalar_value(result);
}

Value clip(Call& call) {
    Writer& out = call.out;
    out.need_pixel_stage("clip");
    const Scalars& values = call.arguments[0].parts;
    Scalar below = compare(values[0], "<", 0);
    for (const Scalar& x : std::span(values).subspan(1)) below = operate("||", below, compare(x, "<", 0));
    out.when(below.id(), [&] { out.end_block(spv::OpKill); });
    return {&out.types.none()};
}

Value colour_to_bytes(Call& call) {
    const Scalars colour = call.numbers(0, Base::real, 4);
    return components(call.out.types.vector(Base::integer, 4), [&](std::size_t i) {
        const Scalar channel = colour[i < 3 ? 2 - i : i];
        return converted(channel * channel.number(255.001953), Base::integer);
    });
}

Value cross(Call& call) {
    const Base base = call.arguments[0].type->base;
    const Scalars a = call.numbers(0, base, 3);
    const Scalars b = call.numbers(1, base, 3);
    return components(call.out.types.vector(base, 3), [&](std::size_t i) {
        const Scalar first = a[(i + 1) % 3] * b[(i + 2) % 3];
        return first - a[(i + 2) % 3] * b[(i + 1) % 3];
    });
}

Value determinant(Call& call) {
    const Type& type = *call.arguments[0].type;
    if (type.kind == Type::Kind::vector)
        call.out.fail(fmt::format("expected a matrix, and found {}", type.name));
    const std::size_t side = std::min(type.rows, type.columns);
    const Type& square = call.out.types.number(Type::Kind::matrix, type.base, side, side);
    return scalar_value(determinant_of(cast(call.out, call.arguments[0], square).parts, side));
}

Value distance(Call& call) {
    return scalar_value(length_of(operate(call.out, "-", call.arguments[0], call.arguments[1]).parts));
}

Value distance_vector(Call& call) {
    const Base base = call.arguments[0].type->base;
    const Scalars a = call.numbers(0, base, 4);
    const Scalars b = call.numbers(1, base, 4);
    return {&call.out.types.vector(base, 4), {a[0].number(1), a[1] * b[1], a[2], b[3]}};
}

Value dot(Call& call) {
    return scalar_value(sum_of_products(call.arguments[0].parts, call.arguments[1].parts));
}

Value face_forward(Call& call) {
    const Value& normal = call.arguments[0];
    const Scalar along = sum_of_products(call.arguments[1].parts, call.arguments[2].parts);
    const Scalar side = converted(sign(along, along, along), along.base);
    return components(*normal.type, [&](std::size_t i) { return -normal.parts[i] * side; });
}

Value length(Call& call) { return scalar_value(length_of(call.arguments[0].parts)); }

Value lit(Call& call) {
    const Scalar light = call.numbers(0, Base::real, 1)[0];
    const Scalar half = call.numbers(1, Base::real, 1)[0];
    const Scalar facing = compare(light, ">=", 0);
    const Scalar shines = operate("&&", facing, compare(half, ">", 0));
    const Scalar zero = light.number(0);
    const Scalar one = light.number(1);
    const Scalar shine =
        library(GLSLstd450Pow, {choose(shines, half, one), call.numbers(2, Base::real, 1)[0]});
    return {&call.out.types.vector(Base::real, 4),
            {one, greatest(light, zero, zero), choose(shines, shine, zero), one}};
}

/// A vector is a row on the left and a column on the right. The longer side of the product is cut.
Value multiply(Call& call) {
    using enum Type::Kind;
    Writer& out = call.out;
    const Value& a = call.arguments[0];
    const Value& b = call.arguments[1];
    if (a.type->kind == scalar || b.type->kind == scalar) return operate(out, "*", a, b);
    const Base common = common_base(a.type->base, a.is_constant(), b.type->base, b.is_constant());
    const Base base = common == Base::flag ? Base::integer : common;
    const Scalars left = cast(out, a, out.types.like(*a.type, base)).parts;
    const Scalars right = cast(out, b, out.types.like(*b.type, base)).parts;
    const bool column = b.type->kind == vector;
    const std::size_t rows = a.type->rows;
    const std::size_t columns = column ? 1 : b.type->columns;
    const std::size_t inner = std::min(a.type->columns, right.size() / columns);
    const Type& type = a.type->kind == vector
                           ? column ? out.types.scalar(base) : out.types.vector(base, columns)
                       : column ? out.types.vector(base, rows)
                                : out.types.number(matrix, base, rows, columns);
    return components(type, [&](std::size_t i) {
        Scalars down;
        for (std::size_t k = 0; k < inner; ++k) down.push_back(right[k * columns + i % columns]);
        return sum_of_products(std::span(left).subspan(i / columns * a.type->columns, inner), down);
    });
}

Value normalize(Call& call) {
    Writer& out = call.out;
    const Value& v = call.arguments[0];
    const Base base = v.type->base;
    if (v.type->count > 4) out.fail(fmt::format("expected a vector, and found {}", v.type->name));
    // "nrm - ps" scales a zero vector by FLT_MAX.
    const bool keeps_zero = out.model.direct3d9 && v.type->count == 3;
    if (v.is_constant()) {
        const Scalar size = length_of(v.parts);
        if (size.is_constant() && size.value > 0)
            return components(*v.type, [&](std::size_t i) { return v.parts[i] / size; });
        if (size.is_constant() && size.value == 0 && keeps_zero) return v;
    }
    if (base == Base::wide && !out.model.direct3d9) out.refuse("64-bit numbers; only 32-bit ones");
    const Id unit = out.emit_library(GLSLstd450Normalize, out.type(base, v.type->count), {packed(v.parts)});
    if (is_relaxed(base, out.model)) out.decorate(unit, spv::DecorationRelaxedPrecision);
    const Scalars parts = unpacked(out, unit, base, v.type->count);
    if (!keeps_zero) return {v.type, parts};
    const Scalar is_zero = compare(sum_of_products(v.parts, v.parts), "==", 0);
    return components(*v.type, [&](std::size_t i) { return in_direct3d9(is_zero, 0, parts[i]); });
}

Value reflect(Call& call) {
    const Value& incident = call.arguments[0];
    const Scalars& normal = call.arguments[1].parts;
    const Scalar twice = sum_of_products(normal, incident.parts) * normal[0].number(2);
    return components(*incident.type, [&](std::size_t i) { return incident.parts[i] - twice * normal[i]; });
}

Value refract(Call& call) {
    const Type& shape = common_type(call.out, std::span(call.arguments).first(2));
    const Type& type = call.out.types.like(shape, is_real(shape.base) ? shape.base : Base::real);
    const Scalars incident = cast(call.out, call.arguments[0], type).parts;
    const Scalars normal = cast(call.out, call.arguments[1], type).parts;
    const Scalar eta = call.numbers(2, type.base, 1)[0];
    const Scalar zero = eta.number(0);
    const Scalar along = sum_of_products(normal, incident);
    const Scalar across = eta.number(1) - along * along;
    const Scalar k = eta.number(1) - eta * eta * across;
    const Scalar root = library(GLSLstd450Sqrt, {greatest(k, zero, zero)});
    const Scalar bend = eta * along + root;
    const Scalar reflects = compare(k, "<", 0);
    return components(type, [&](std::size_t i) {
        const Scalar ahead = eta * incident[i];
        return choose(reflects, zero, ahead - bend * normal[i]);
    });
}

Value sine_and_cosine(Call& call) {
    const Value& x = call.arguments[0];
    call.written.emplace_back(
        1, components(*x.type, [&](std::size_t i) { return library(GLSLstd450Sin, {x.parts[i]}); }));
    call.written.emplace_back(
        2, components(*x.type, [&](std::size_t i) { return library(GLSLstd450Cos, {x.parts[i]}); }));
    return {&call.out.types.none()};
}

Value split_exponent(Call& call) {
    Writer& out = call.out;
    const Value& x = call.arguments[0];
    const Location exponent =
        new_variable(out, out.types.scalar(Base::integer), spv::StorageClassFunction, "");
    Value exponents{x.type};
    Value mantissas = components(*x.type, [&](std::size_t i) {
        const Scalar mantissa = x.parts[i].emit(spv::OpExtInst, x.type->base,
                                                {GLSLstd450Frexp, x.parts[i].id(), exponent.pointer});
        exponents.parts.push_back(converted(load(out, exponent).parts[0], x.type->base));
        return mantissa;
    });
    call.written.emplace_back(1, std::move(exponents));
    return mantissas;
}

Value split_whole(Call& call) {
    const Value& x = call.arguments[0];
    const Value whole =
        components(*x.type, [&](std::size_t i) { return library(GLSLstd450Trunc, {x.parts[i]}); });
    call.written.emplace_back(1, whole);
    return operate(call.out, "-", x, whole);
}

Value transpose(Call& call) {
    const Value& m = call.arguments[0];
    const Type& type = *m.type;
    if (type.kind == Type::Kind::scalar) return m;
    if (type.kind == Type::Kind::vector)
        call.out.fail(fmt::format("expected a matrix, and found {}", type.name));
    return components(call.out.types.number(type.kind, type.base, type.columns, type.rows),
                      [&](std::size_t i) { return m.parts[i % type.rows * type.columns + i / type.rows]; });
}

}  // namespace gt::hlsl::formula

#include "shader/program/formulas.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

namespace gt::shader {
namespace {

using std::numbers::ln2;
using std::numbers::log2e;
using std::numbers::pi;

Scalar whole(Scalar like, double value) { return {like.builder, like.builder->constant(value)}; }
Scalar natural_exp(Scalar x) { return (x * log2e).apply(Op::exp2); }
Scalar natural_log(Scalar x) { return x.apply(Op::log2) * ln2; }
Scalar between(Scalar x, Scalar low, Scalar high) { return x.apply(Op::max, low).apply(Op::min, high); }
Scalar between(Scalar x, double low, double high) { return between(x, x.number(low), x.number(high)); }
Scalar unsigned_min(Scalar a, Scalar b) { return select(unsigned_less(a, b), a, b); }
Scalar unsigned_max(Scalar a, Scalar b) { return select(unsigned_less(a, b), b, a); }

Scalar smooth_step(Scalar from, Scalar to, Scalar x, bool strict) {
    const Scalar result = between((x - from) / (to - from), 0, 1).apply(Op::smooth);
    return strict ? result.require(from < to, Hazard::smoothstep_order) : result;
}

/// The exponential is kept from overflowing: past 20, the result is 1 in double precision too.
Scalar hyperbolic_tangent(Scalar x) { return 1.0 - x.number(2) / (natural_exp(between(x, -20, 20) * 2) + 1); }

Scalar hyperbolic_arc_sine(Scalar x) {
    const Scalar size = natural_log(x.apply(Op::abs) + (x * x + 1).apply(Op::sqrt));
    return select(x < 0, -size, size);
}

std::optional<Scalar> of_each_component(std::uint32_t function, Scalar x, Scalar y, Scalar z,
                                        AnyOrder any_order) {
    // clang-format off
    switch (function) {
        case GLSLstd450Round:       return x.apply(Op::round_tie);
        case GLSLstd450RoundEven:   return x.apply(Op::round_even);
        case GLSLstd450Trunc:       return x.apply(Op::truncate);
        case GLSLstd450FAbs:        return x.apply(Op::abs);
        case GLSLstd450SAbs:        return select(x < 0, whole(x, 0).apply(Discrete::subtract, x), x);
        case GLSLstd450FSign:
        case GLSLstd450SSign:       return select(x < 0, whole(x, -1), whole(x, 0) < x);
        case GLSLstd450Floor:       return x.apply(Op::floor);
        case GLSLstd450Ceil:        return -(-x).apply(Op::floor);
        case GLSLstd450Fract:       return x.apply(Op::fract);
        case GLSLstd450Radians:     return x * (pi / 180);
        case GLSLstd450Degrees:     return x * (180 / pi);
        case GLSLstd450Sin:         return x.apply(Op::sin);
        case GLSLstd450Cos:         return x.apply(Op::cos);
        case GLSLstd450Tan:         return x.apply(Op::sin) / x.apply(Op::cos);
        case GLSLstd450Asin:        return x.apply(Op::asin);
        case GLSLstd450Acos:        return pi / 2 - x.apply(Op::asin);
        case GLSLstd450Atan:        return x.apply(Op::atan2, whole(x, 1));
        case GLSLstd450Atan2:       return x.apply(Op::atan2, y);
        case GLSLstd450Sinh:        return (natural_exp(x) - natural_exp(-x)) * 0.5;
        case GLSLstd450Cosh:        return (natural_exp(x) + natural_exp(-x)) * 0.5;
        case GLSLstd450Tanh:        return hyperbolic_tangent(x);
        case GLSLstd450Asinh:       return hyperbolic_arc_sine(x);
        case GLSLstd450Acosh:       return natural_log(x + (x * x - 1).apply(Op::sqrt));
        case GLSLstd450Atanh:       return natural_log((x + 1) / (1.0 - x)) * 0.5;
        case GLSLstd450Pow:         return x.apply(Op::power, y);
        case GLSLstd450Exp:         return natural_exp(x);
        case GLSLstd450Log:         return natural_log(x);
        case GLSLstd450Exp2:        return x.apply(Op::exp2);
        case GLSLstd450Log2:        return x.apply(Op::log2);
        case GLSLstd450Sqrt:        return x.apply(Op::sqrt);
        case GLSLstd450InverseSqrt: return x.apply(Op::inverse_sqrt);
        case GLSLstd450FMin:
        case GLSLstd450NMin:
        case GLSLstd450SMin:        return x.apply(Op::min, y);
        case GLSLstd450FMax:
        case GLSLstd450NMax:
        case GLSLstd450SMax:        return x.apply(Op::max, y);
        case GLSLstd450UMin:        return unsigned_min(x, y);
        case GLSLstd450UMax:        return unsigned_max(x, y);
        case GLSLstd450FClamp:
        case GLSLstd450NClamp:
        case GLSLstd450SClamp:      return any_order.clamp ? between(x, y, z) : between(x, y, z).require(y <= z, Hazard::clamp_order);
        case GLSLstd450UClamp:      return unsigned_min(unsigned_max(x, y), z);
        case GLSLstd450FMix:        return Scalar{x.builder, x.builder->make(Op::mix, x.r, y.r, z.r)};
        case GLSLstd450Step:        return !(y < x);
        case GLSLstd450SmoothStep:  return smooth_step(x, y, z, !any_order.smoothstep);
        case GLSLstd450Fma:         return x * y + z;
        case GLSLstd450Ldexp:       return x * y.apply(Op::exp2);
        case GLSLstd450FindILsb:    return x.apply(Discrete::lowest_bit);
        case GLSLstd450FindUMsb:    return x.apply(Discrete::highest_bit);
        case GLSLstd450FindSMsb:    return select(x < 0, x.apply(Discrete::bit_xor, -1), x).apply(Discrete::highest_bit);
        default:                    return std::nullopt;
    }
    // clang-format on
}

template <class Function>
Scalars components(std::size_t count, const Function& component) {
    Scalars result;
    for (std::size_t i = 0; i < count; ++i) result.push_back(component(i));
    return result;
}

Scalar length_of(const Scalars& v) { return v.size() == 1 ? v[0].apply(Op::abs) : dot(v, v).apply(Op::sqrt); }

Scalars normalized(const Scalars& v) {
    const Scalar squared = dot(v, v);
    const Scalar scale =
        squared.require(whole(squared, 0) < squared, Hazard::zero_length).apply(Op::inverse_sqrt);
    return components(v.size(), [&](std::size_t i) { return (v[i] * scale).apply(Op::unit_range); });
}

Scalars refracted(const Scalars& incident, const Scalars& normal, Scalar eta) {
    const Scalar along = dot(normal, incident);
    const Scalar k = 1.0 - eta * eta * (1.0 - along * along);
    const Scalar bend = eta * along + k.apply(Op::max, whole(k, 0)).apply(Op::sqrt);
    return components(normal.size(), [&](std::size_t i) {
        return select(k < 0, whole(k, 0), eta * incident[i] - bend * normal[i]);
    });
}

std::size_t side_of(const Scalars& matrix) {
    return matrix.size() == 16 ? 4 : matrix.size() == 9 ? 3 : matrix.size() == 4 ? 2 : 1;
}

Scalar determinant(const Scalars& matrix);

Scalar cofactor(const Scalars& matrix, std::size_t column, std::size_t row) {
    const std::size_t side = side_of(matrix);
    Scalars minor;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
        if (i / side != column && i % side != row) minor.push_back(matrix[i]);
    }
    return (column + row) % 2 == 0 ? determinant(minor) : -determinant(minor);
}

Scalar determinant(const Scalars& matrix) {
    const std::size_t side = side_of(matrix);
    if (side == 1) return matrix[0];
    return dot(components(side, [&](std::size_t row) { return cofactor(matrix, 0, row); }), matrix);
}

Scalars inverse(const Scalars& matrix) {
    const std::size_t side = side_of(matrix);
    const Scalar divisor = determinant(matrix);
    return components(matrix.size(),
                      [&](std::size_t i) { return cofactor(matrix, i % side, i / side) / divisor; });
}

enum class Packing { unorm, snorm, half };

Scalars packed(const Scalars& v, Packing packing) {
    const int bits = 32 / static_cast<int>(v.size());
    const double top = (1 << (packing == Packing::snorm ? bits - 1 : bits)) - 1;
    Scalar word = whole(v[0], 0);
    for (std::size_t i = 0; i < v.size(); ++i) {
        const Scalar code = packing == Packing::half
                                ? v[i].apply(Discrete::to_half_bits)
                                : (between(v[i], packing == Packing::snorm ? -1 : 0, 1) * top)
                                      .apply(Op::round_code)
                                      .apply(Discrete::to_integer);
        word = word.apply(Discrete::bit_or, code.apply(Discrete::bit_and, (1 << bits) - 1)
                                                .apply(Discrete::shift_left, bits * static_cast<double>(i)));
    }
    return {word};
}

Scalars unpacked(Scalar word, int count, Packing packing) {
    const int bits = 32 / count;
    return components(count, [&](std::size_t i) {
        const Scalar raised = word.apply(Discrete::shift_left, 32 - bits * (static_cast<double>(i) + 1));
        if (packing == Packing::snorm)
            return between(raised.apply(Discrete::shift_right, 32 - bits) / ((1 << (bits - 1)) - 1), -1, 1);
        const Scalar code = raised.apply(Discrete::shift_right_unsigned, 32 - bits);
        return packing == Packing::half ? code.apply(Discrete::from_half_bits) : code / ((1 << bits) - 1);
    });
}

std::optional<Scalars> of_whole_vectors(std::uint32_t function, const Scalars& a, const Scalars& b,
                                        const Scalars& c) {
    switch (function) {
        case GLSLstd450Length:
            return Scalars{length_of(a)};
        case GLSLstd450Distance:
            return Scalars{length_of(components(a.size(), [&](std::size_t i) { return a[i] - b[i]; }))};
        case GLSLstd450Cross:
            return components(3, [&](std::size_t i) {
                return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
            });
        case GLSLstd450Normalize:
            return normalized(a);
        case GLSLstd450FaceForward:
            return components(a.size(), [&](std::size_t i) { return select(dot(c, b) < 0, a[i], -a[i]); });
        case GLSLstd450Reflect:
            return components(a.size(), [&](std::size_t i) { return a[i] - dot(b, a) * 2 * b[i]; });
        case GLSLstd450Refract:
            return refracted(a, b, c[0]);
        case GLSLstd450Determinant:
            return Scalars{determinant(a)};
        case GLSLstd450MatrixInverse:
            return inverse(a);
        case GLSLstd450PackSnorm4x8:
        case GLSLstd450PackSnorm2x16:
            return packed(a, Packing::snorm);
        case GLSLstd450PackUnorm4x8:
        case GLSLstd450PackUnorm2x16:
            return packed(a, Packing::unorm);
        case GLSLstd450PackHalf2x16:
            return packed(a, Packing::half);
        case GLSLstd450UnpackSnorm4x8:
            return unpacked(a[0], 4, Packing::snorm);
        case GLSLstd450UnpackSnorm2x16:
            return unpacked(a[0], 2, Packing::snorm);
        case GLSLstd450UnpackUnorm4x8:
            return unpacked(a[0], 4, Packing::unorm);
        case GLSLstd450UnpackUnorm2x16:
            return unpacked(a[0], 2, Packing::unorm);
        case GLSLstd450UnpackHalf2x16:
            return unpacked(a[0], 2, Packing::half);
        default:
            return std::nullopt;
    }
}

}  // namespace

Scalar dot(const Scalars& a, const Scalars& b) {
    Scalar sum = a[0] * b[0];
    for (std::size_t i = 1; i < a.size(); ++i) sum = sum + a[i] * b[i];
    return sum;
}

Scalar is_nan(Scalar x) { return !x.apply(Op::equal, x); }

Scalar unsigned_less(Scalar a, Scalar b) {
    return a.apply(Discrete::as_unsigned) < b.apply(Discrete::as_unsigned);
}

std::optional<Scalars> library_function(std::uint32_t function, std::span<const Scalars> arguments,
                                        AnyOrder any_order) {
    const auto argument = [&](std::size_t i) -> const Scalars& {
        return arguments[std::min(i, arguments.size() - 1)];
    };
    if (std::optional<Scalars> result = of_whole_vectors(function, argument(0), argument(1), argument(2)))
        return result;
    Scalars result;
    for (std::size_t i = 0; i < arguments[0].size(); ++i) {
        const auto at = [&](std::size_t k) { return argument(k)[i % argument(k).size()]; };
        const std::optional<Scalar> component = of_each_component(function, at(0), at(1), at(2), any_order);
        if (!component) return std::nullopt;
        result.push_back(*component);
    }
    return result;
}

}  // namespace gt::shader

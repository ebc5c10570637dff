#include "shader/program/discrete.hpp"

#include <Imath/half.h>

#include <bit>
#include <cmath>

namespace gt::shader {
namespace {

using Range = Interval<double>;
constexpr double sign_bit = 0x1p31;

double as_signed(std::uint64_t bits) { return static_cast<std::int32_t>(static_cast<std::uint32_t>(bits)); }

std::optional<double> of_real(Discrete function, double x) {
    switch (function) {
        case Discrete::to_integer:
            if (!(x > -sign_bit - 1 && x < sign_bit)) return std::nullopt;
            return static_cast<std::int32_t>(x);
        case Discrete::to_unsigned:
            if (!(x > -1 && x < 2 * sign_bit)) return std::nullopt;
            return as_signed(static_cast<std::uint32_t>(x));
        case Discrete::to_float_bits:
            return as_signed(std::bit_cast<std::uint32_t>(static_cast<float>(x)));
        case Discrete::to_half_bits:
            return imath_float_to_half(static_cast<float>(x));
        default:
            if (!std::isfinite(x)) return std::nullopt;
            return x == 0 ? 0 : std::ilogb(x) + 1;
    }
}

std::uint32_t reversed(std::uint32_t bits) {
    std::uint32_t result = 0;
    for (unsigned i = 0; i < 32; ++i) result |= (bits >> i & 1U) << (31 - i);
    return result;
}

/// Each of these only rises or only falls while its argument keeps one sign.
std::optional<Range> range_of_real(Discrete function, const Range& x) {
    const bool one_sign = x.lo > 0 || x.hi < 0 || x.lo == x.hi;
    const std::optional<double> first = of_real(function, x.lo);
    const std::optional<double> last = of_real(function, x.hi);
    if (!first || !last) return std::nullopt;
    const Range ends = hull(Range(*first), Range(*last));
    if (function == Discrete::to_integer) return ends;
    if (function == Discrete::to_unsigned) return *first <= *last ? ends : Range(-sign_bit, sign_bit - 1);
    if (function == Discrete::to_half_bits) {
        if (x.lo == x.hi && imath_half_to_float(static_cast<std::uint16_t>(*first)) == x.lo) return ends;
        // A device may round either way, and flush a denormal.
        const bool normal = one_sign && min(abs(x.lo), abs(x.hi)) > 0x1p-14;
        return normal ? Range(ends.lo - 1, ends.hi + 1) : Range(0, x.lo >= 0 ? ends.hi + 1 : 65535);
    }
    return one_sign ? ends : Range(-sign_bit, sign_bit - 1);
}

/// For ranges too long to walk.
std::optional<Range> wide_range(Discrete function, const Range& a, const Range& b) {
    const Range any(-sign_bit, sign_bit - 1);
    const auto unless_it_wraps = [&](const Range& x) { return x.lo >= any.lo && x.hi <= any.hi ? x : any; };
    switch (function) {
        case Discrete::add:
            return unless_it_wraps(a + b);
        case Discrete::subtract:
            return unless_it_wraps(a - b);
        case Discrete::multiply:
            return unless_it_wraps(a * b);
        case Discrete::bit_and:
            return b.lo >= 0 ? Range(0, b.hi) : a.lo >= 0 ? Range(0, a.hi) : any;
        case Discrete::bit_or:
        case Discrete::bit_xor:
            return a.lo >= 0 && b.lo >= 0 ? unless_it_wraps(Range(0, a.hi + b.hi)) : any;
        case Discrete::bit_count:
        case Discrete::lowest_bit:
        case Discrete::highest_bit:
            return Range(function == Discrete::bit_count ? 0 : -1, 32);
        case Discrete::as_unsigned:
            return a.lo >= 0 ? a : a.hi < 0 ? a + 2 * sign_bit : Range(0, 2 * sign_bit - 1);
        case Discrete::shift_left:
        case Discrete::shift_right:
        case Discrete::shift_right_unsigned:
            if (b.lo < 0 || b.hi > 31) return std::nullopt;
            if (function == Discrete::shift_left) return unless_it_wraps(a * exp2(b));
            if (function == Discrete::shift_right || a.lo >= 0) return floor(a * exp2(-b));
            return b.lo > 0 ? Range(0, std::ldexp(1.0, 32 - static_cast<int>(b.lo)) - 1) : any;
        case Discrete::divide:
        case Discrete::divide_unsigned:
        case Discrete::remainder:
        case Discrete::remainder_unsigned:
            if (b.lo <= 0 && b.hi >= 0) return std::nullopt;
            if (b.lo < 0) return any;
            if (function == Discrete::remainder) return Range(a.lo < 0 ? 1 - b.hi : 0, b.hi - 1);
            if (function == Discrete::remainder_unsigned) return Range(0, b.hi - 1);
            return a.lo < 0 ? any : Range(floor(a.lo / b.hi), floor(a.hi / b.lo));
        case Discrete::from_float_bits:
        case Discrete::from_half_bits: {
            // The patterns of one sign run from 0 to infinity.
            const bool half = function == Discrete::from_half_bits;
            const double zero = half ? (a.lo >= 0x8000 ? 0x8000 : 0) : (a.lo < 0 ? -sign_bit : 0);
            if (a.lo < zero || a.hi - zero >= (half ? 0x7C00 : 0x7F800000)) return std::nullopt;
            return hull(Range(*discrete(function, a.lo, 0)), Range(*discrete(function, a.hi, 0)));
        }
        default:
            return any;
    }
}

}  // namespace

std::optional<double> discrete(Discrete function, double a, double b) {
    if (kind_of(function) == DiscreteKind::of_real) return of_real(function, a);
    // A lane whose guard fails may hold anything.
    if (!(abs(a) <= sign_bit && abs(b) <= sign_bit)) return std::nullopt;
    const auto i = static_cast<std::int64_t>(a);
    const auto j = static_cast<std::int64_t>(b);
    const auto u = static_cast<std::uint32_t>(i);
    const auto v = static_cast<std::uint32_t>(j);
    if (kind_of(function) == DiscreteKind::division && j == 0) return std::nullopt;
    if (kind_of(function) == DiscreteKind::shift && v > 31) return std::nullopt;
    switch (function) {
        case Discrete::add:
            return as_signed(u + v);
        case Discrete::subtract:
            return as_signed(u - v);
        case Discrete::multiply:
            return as_signed(std::uint64_t{u} * v);
        case Discrete::high_product:
            return as_signed(static_cast<std::uint64_t>(i * j) >> 32U);
        case Discrete::high_product_unsigned:
            return as_signed(std::uint64_t{u} * v >> 32U);
        case Discrete::divide:
            return as_signed(static_cast<std::uint64_t>(i / j));
        case Discrete::divide_unsigned:
            return as_signed(u / v);
        case Discrete::remainder:
            return static_cast<double>(i % j);
        case Discrete::remainder_unsigned:
            return as_signed(u % v);
        case Discrete::bit_and:
            return as_signed(u & v);
        case Discrete::bit_or:
            return as_signed(u | v);
        case Discrete::bit_xor:
            return as_signed(u ^ v);
        case Discrete::shift_left:
            return as_signed(u << v);
        case Discrete::shift_right:
            return static_cast<double>(i >> v);
        case Discrete::shift_right_unsigned:
            return as_signed(u >> v);
        case Discrete::bit_count:
            return std::popcount(u);
        case Discrete::bit_reverse:
            return as_signed(reversed(u));
        case Discrete::lowest_bit:
            return u == 0 ? -1 : std::countr_zero(u);
        case Discrete::highest_bit:
            return 31 - std::countl_zero(u);
        case Discrete::from_float_bits:
            return std::bit_cast<float>(u);
        case Discrete::from_half_bits:
            return imath_half_to_float(static_cast<std::uint16_t>(u));
        default:
            return u;
    }
}

namespace {

std::optional<Range> range_of_bits(Discrete function, const Range& a, const Range& b) {
    constexpr double most_walked = 16;
    if ((a.hi - a.lo + 1) * (b.hi - b.lo + 1) > most_walked) return wide_range(function, a, b);
    std::optional<Range> all;
    for (int i = 0; i <= a.hi - a.lo; ++i) {
        for (int j = 0; j <= b.hi - b.lo; ++j) {
            const std::optional<double> result = discrete(function, a.lo + i, b.lo + j);
            if (!result || !std::isfinite(*result)) return std::nullopt;
            all = hull(all.value_or(*result), *result);
        }
    }
    return all;
}

}  // namespace

std::optional<Range> discrete(Discrete function, const Range& a, const Range& b) {
    if (kind_of(function) == DiscreteKind::of_real) return range_of_real(function, a);
    const std::optional<Range> range = range_of_bits(function, a, b);
    // A denormal half may be flushed, as NVIDIA's compiler does to a constant.
    return range && function == Discrete::from_half_bits && abs(*range).lo < 0x1p-14
               ? hull(*range, Range(0.0))
               : range;
}

}  // namespace gt::shader

#pragma once

#include <limits>

#include "core/math/lanes.hpp"
#include "core/math/trigonometry.hpp"
#include "shader/program/discrete.hpp"
#include "shader/program/program.hpp"

/// What each operation on numbers means, for a double or a pack. This is the definition of a shader's exact
/// value.
namespace gt::shader {

template <class P, class Function>
P each_lane(const P& a, const P& b, const Function& function) {
    Lanes<P> x = split(a);
    const Lanes<P> y = split(b);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = function(x[i], y[i]);
    return join<P>(x);
}

template <class P>
auto is_number(const P& x) {
    return abs(x) > -1.0;
}

template <class P>
P flag(const ConditionOf<P>& condition) {
    return select(condition, P(1.0), P(0.0));
}

inline constexpr double float_splitter = 0x1p29 + 1, half_splitter = 0x1p42 + 1;

/// Whether float32, or a half, has enough digits for it. Veltkamp's splitting keeps the first 24 or 11 bits.
template <class P>
auto fits_float(const P& x, double splitter = float_splitter) {
    const P scaled = x * splitter;
    return !(abs(scaled - (scaled - x) - x) > 0.0);
}

template <class P>
P truncate(const P& x) {
    return select(x < 0.0, -floor(-x), floor(x));
}

template <class P>
P round_even(const P& x) {
    const P up = floor(x + 0.5);
    return select(up - x < 0.5, up, 2.0 * floor(0.5 * up));
}

/// As every device builds it (D3D11.3 22.10.8), so a negative base gives NaN.
template <class P>
P shader_power(const P& base, const P& exponent) {
    return exp2(exponent * log2(base));
}

/// Calls use(f), where f(a, b, c) is the operation. Choosing once lets the caller run f over many lanes.
template <class P, class Use>
void with_operation(Op op, std::uint32_t index, const Use& use) {
    const auto unary = [&](const auto& f) { use([&](const P& a, const P&, const P&) -> P { return f(a); }); };
    const auto binary = [&](const auto& f) {
        use([&](const P& a, const P& b, const P&) -> P { return f(a, b); });
    };
    const auto by_lane = [&](const auto& f) { binary([&](P a, P b) { return each_lane(a, b, f); }); };
    // clang-format off
    switch (op) {
        case Op::add:          return binary([](P a, P b) { return a + b; });
        case Op::subtract:     return binary([](P a, P b) { return a - b; });
        case Op::multiply:     return binary([](P a, P b) { return a * b; });
        case Op::square:       return unary([](P a) { return a * a; });
        case Op::divide:       return binary([](P a, P b) { return a / b; });
        case Op::reciprocal:   return unary([](P a) { return 1.0 / a; });
        case Op::sqrt:         return unary([](P a) { return sqrt(a); });
        case Op::inverse_sqrt: return unary([](P a) { return 1.0 / sqrt(a); });
        case Op::exp2:         return unary([](P a) { return exp2(a); });
        case Op::log2:         return unary([](P a) { return log2(a); });
        case Op::power:        return binary([](P a, P b) { return shader_power(a, b); });
        case Op::sin:          return unary([](P a) { return sine(a); });
        case Op::cos:          return unary([](P a) { return cosine(a); });
        case Op::asin:         return by_lane([](double a, double) { return arc_sine(a); });
        case Op::atan2:        return by_lane([](double a, double b) { return arc_tangent(a, b); });
        case Op::share:        return binary([](P a, P b) { return a / (a + b); });
        case Op::weigh:
        case Op::mix:          return use([](P a, P b, P t) { return mix(a, b, t); });
        case Op::smooth:       return unary([](P t) { return t * t * (3.0 - 2.0 * t); });
        case Op::negate:       return unary([](P a) { return -a; });
        case Op::abs:          return unary([](P a) { return abs(a); });
        // Of a number and NaN, the number (D3D11.3 3.1.3.1).
        case Op::min:          return binary([](P a, P b) { return select(is_number(b), min(a, b), a); });
        case Op::max:          return binary([](P a, P b) { return select(is_number(b), max(a, b), a); });
        case Op::floor:        return unary([](P a) { return floor(a); });
        case Op::truncate:     return unary([](P a) { return truncate(a); });
        case Op::round_even:   return unary([](P a) { return round_even(a); });
        case Op::fract:        return unary([](P a) { return a - floor(a); });
        case Op::less:         return binary([](P a, P b) { return flag<P>(a < b); });
        case Op::less_equal:   return binary([](P a, P b) { return flag<P>(is_number(a) && is_number(b) && !(a > b)); });
        case Op::equal:        return binary([](P a, P b) { return flag<P>(is_number(a) && is_number(b) && !(a > b || a < b)); });
        case Op::guard:        return binary([](P outer, P holds) { return select(outer > 0.0, holds, P(0.0)); });
        case Op::select:       return use([](P c, P a, P b) { return select(c > 0.0, a, b); });
        case Op::discrete:
            return by_lane([index](double a, double b) { return discrete(static_cast<Discrete>(index), a, b).value_or(0); });
        case Op::round_tie:
        case Op::round_code:   return unary([](P a) { return round_even(a); });
        case Op::round_float: case Op::unit_range: case Op::require: case Op::possibly: case Op::mean:
        case Op::unknown:
        case Op::carry:        return unary([](P a) { return a; });
        // These need more than their operands.
        case Op::constant: case Op::undefined: case Op::input: case Op::symbol: case Op::look_up: case Op::derivative:
        case Op::read: case Op::channel: case Op::assign: case Op::loop: case Op::repeat: case Op::note: case Op::stranger:
            return;
    }
    // clang-format on
}

}  // namespace gt::shader

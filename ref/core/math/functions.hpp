#pragma once

#include <concepts>

#include "core/math/scalar.hpp"

/// Shader intrinsics for any number type. Intervals overload those that mention a value twice.
namespace gt {

template <class Real>
Real clamp(const Real& x, double low, double high) {
    return min(max(x, Real(low)), Real(high));
}

template <class Real>
Real saturate(const Real& x) {
    return clamp(x, 0.0, 1.0);
}

template <class Real>
Real square(const Real& x) {
    return x * x;
}

template <class Real>
Real hump(const Real& x) {
    return x * (1.0 - x);
}

template <class Real>
Real mix(const Real& a, const Real& b, const Real& t) {
    return a * (1.0 - t) + b * t;  // Exact at both ends.
}

/// For an exponent above 0. A base at or below 0 gives 0.
template <class Real>
Real power(const Real& base, double exponent) {
    return select(base > 0.0, exp2(log2(max(base, Real(1e-300))) * exponent), Real(0.0));
}

/// Rises from 0 to 1 as x does, level at both ends.
template <class Real>
Real smoothstep(const Real& x) {
    const Real t = saturate(x);
    return t * t * (3.0 - 2.0 * t);
}

/// The sRGB curve, a straight toe and then a power: D3D11.3 3.2.3.7 and 3.2.3.8.
struct SrgbCurve {
    static constexpr double toe_slope = 12.92;
    static constexpr double toe_end_linear = 0.0031308;
    static constexpr double toe_end_stored = 0.04045;
    static constexpr double offset = 0.055;
    static constexpr double scale = 1.055;
    static constexpr double exponent = 2.4;
};

template <class Real>
Real srgb_to_linear(const Real& c) {
    using S = SrgbCurve;
    return select(c > S::toe_end_stored, power((c + S::offset) / S::scale, S::exponent), c / S::toe_slope);
}

template <class Real>
Real linear_to_srgb(const Real& c) {
    using S = SrgbCurve;
    return select(c > S::toe_end_linear, S::scale * power(c, 1.0 / S::exponent) - S::offset,
                  c * S::toe_slope);
}

}  // namespace gt

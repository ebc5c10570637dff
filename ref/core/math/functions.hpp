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

/// D3D11.3 3.2.3.7.
template <class Real>
Real srgb_to_linear(const Real& c) {
    return select(c > 0.04045, power((c + 0.055) / 1.055, 2.4), c / 12.92);
}

/// D3D11.3 3.2.3.8.
template <class Real>
Real linear_to_srgb(const Real& c) {
    return select(c > 0.0031308, 1.055 * power(c, 1.0 / 2.4) - 0.055, c * 12.92);
}

}  // namespace gt

#pragma once

#include "core/math/interval.hpp"

namespace gt {

/// Lays the lower albedo over the blended colour, by the technique's last digit.
template <class Real>
Rgb<Real> apply_macrotexture(const Rgb<Real>& colour, const Rgb<Real>& macro, const Real& opacity, int mode) {
    if (mode == 0) return colour;
    if (mode == 1) return mix(colour, macro, opacity);
    return colour * mix(broadcast<Real>(Rgb<double>{1, 1, 1}), macro + macro, opacity);  // mix(c, 2 M c, M.a)
}

}  // namespace gt

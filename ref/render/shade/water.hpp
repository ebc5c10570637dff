#pragma once

#include <numbers>

#include "core/math/interval.hpp"

/// Forged Alliance's shading of ground under water. See docs/terrain200.md.
namespace gt {

template <class Real>
struct Submersion {
    Real underwater;  // U: dims the highlight.
    Real strength;    // Omega: scales the water's colour.
};

template <class Real>
Submersion<Real> submersion(const Real& height, const Real& depth, double elevation, double camera_height) {
    const Real below = select(height > elevation, Real(0.0), Real(1.0));
    const double zoom = smoothstep((camera_height - elevation - 10) / 190);
    return {mix(below, saturate(20.0 * depth), Real(zoom)), saturate(below + zoom)};
}

/// `ramp(t)` gives the water ramp's RGBA. The map's light multiplier picks between the two forms.
template <class Real, class Ramp>
Rgb<Real> apply_water(const Rgb<Real>& lit, const Real& depth, const Real& view_up, const Real& strength,
                      double multiplier, const Ramp& ramp) {
    Rgb<Real> result;
    if (multiplier <= 2.1) {
        const auto water = ramp(depth);
        result = mix(lit, Rgb<Real>{water[0], water[1], water[2]}, water[3] * strength);
    } else {
        const Real path = 2.0 * depth * (1.0 + 1.0 / max(view_up, Real(0.0001)));
        const Real absorbed = 1.0 - exp2(-std::numbers::log2e * path);
        const auto water = ramp(absorbed);
        const Real opacity = absorbed * strength;
        result = mix(lit * (1.0 - opacity), Rgb<Real>{water[0], water[1], water[2]}, opacity);
    }
    return select(depth > 0.0, result, lit);
}

}  // namespace gt

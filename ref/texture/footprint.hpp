#pragma once

#include <array>

#include "core/math/interval.hpp"
#include "texture/tolerances.hpp"

namespace gt {

/// How a coordinate changes from one pixel to the next.
template <class Real>
struct Gradients {
    Vec2<Real> ddx, ddy;

    Gradients scaled(const Vec2d& k) const {
        return {{ddx.x * k.x, ddx.y * k.y}, {ddy.x * k.x, ddy.y * k.y}};
    }
};

/// From a coordinate at a quad's four pixels, row by row. The reference takes the first row and column;
/// a device may take either (D3D11.3 22.5.2, 22.5.4).
template <class Real>
Gradients<Real> quad_gradients(const std::array<Vec2<Real>, 4>& quad) {
    if constexpr (is_interval<Real>) {
        const auto either = [](const Vec2<Real>& a, const Vec2<Real>& b) {
            return Vec2<Real>{hull(a.x, b.x), hull(a.y, b.y)};
        };
        return {either(quad[1] - quad[0], quad[3] - quad[2]), either(quad[2] - quad[0], quad[3] - quad[1])};
    } else {
        return {quad[1] - quad[0], quad[2] - quad[0]};
    }
}

/// log2 of the footprint's length (D3D11.3 7.18.11). The reference uses the longer derivative;
/// intervals use the formula that they are given. The arguments are the derivatives' dot products.
template <class Real>
Real log2_footprint(const Real& xx, const Real& yy, const Real& xy, LodFormula formula) {
    Real squared = max(xx, yy);
    if constexpr (is_interval<Real>) {
        if (formula != LodFormula::longer_derivative) {
            // The major axis grows with xx, yy and |xy|, so its extremes lie at their ends.
            const Real skew = square(xy);
            const auto major = [](const auto& a, const auto& b, const auto& cc) {
                return 0.5 * (a + b) + sqrt(0.25 * square(a - b) + cc);
            };
            squared.hi = major(xx.hi, yy.hi, skew.hi);
            if (formula == LodFormula::ellipse) squared.lo = major(xx.lo, yy.lo, skew.lo);
        }
    }
    return 0.5 * log2(max(squared, Real(1e-300)));
}

template <class Real>
Real log2_footprint(const Gradients<Real>& g, LodFormula formula) {
    return log2_footprint(square(g.ddx.x) + square(g.ddx.y), square(g.ddy.x) + square(g.ddy.y),
                          g.ddx.x * g.ddy.x + g.ddx.y * g.ddy.y, formula);
}

/// A level of detail as a device may find it.
template <class Real>
Real with_lod_margin(const Real& lod, const Tolerances& device) {
    if constexpr (is_interval<Real>) {
        return {lod.lo - device.lod_below, lod.hi + device.lod_above};
    } else {
        return lod;
    }
}

/// Where a pixel reads, in any unit: each sampler scales it to its own texture.
template <class Real>
struct Footprint {
    Vec2<Real> at;
    Gradients<Real> gradients;
    Real log2_length;  // Shared by all the textures read here.
    bool explicit_gradients = false;

    Footprint() = default;
    Footprint(const Vec2<Real>& where, const Gradients<Real>& g, const Tolerances& device)
        : at(where), gradients(g), log2_length(log2_footprint(g, device.lod_formula)) {}
};

}  // namespace gt

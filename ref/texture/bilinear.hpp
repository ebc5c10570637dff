#pragma once

#include <array>

#include "core/math/interval.hpp"

/// Filtering within one grid of texels with N channels, whose centres are at whole coordinates. `corners(x,
/// y)` gives a function of corner and channel; corners 0 to 3 are (x, y), (x + 1, y), (x, y + 1) and (x + 1,
/// y + 1).
namespace gt {

/// Equal ends give that value exactly, so a constant region stays constant (D3D11.3 7.18.16.3).
template <class P>
P lerp(const P& a, const P& b, const P& t) {
    return a + t * (b - a);
}

template <std::size_t N, class P, class Corners>
std::array<P, N> bilinear(const Vec2<P>& at, const Corners& corners) {
    const P x = floor(at.x);
    const P y = floor(at.y);
    const auto texel = corners(x, y);
    std::array<P, N> result;
    for (std::size_t c = 0; c < N; ++c) {
        result[c] = lerp(lerp(texel(0, c), texel(1, c), at.x - x), lerp(texel(2, c), texel(3, c), at.x - x),
                         at.y - y);
    }
    return result;
}

template <class P>
struct FilterRange {
    Interval<P> value;   // What exact filtering can give.
    Interval<P> texels;  // The least and greatest texel it can read.

    /// Adds the error of a device's filter arithmetic, which cannot leave the texels' range.
    Interval<P> with_error(double absolute, double relative) const {
        const P error = absolute + relative * (texels.hi - texels.lo);
        return {max(value.lo - error, texels.lo), min(value.hi + error, texels.hi)};
    }

    friend FilterRange hull(const FilterRange& a, const FilterRange& b) {
        return {hull(a.value, b.value), hull(a.texels, b.texels)};
    }
};

/// A box inside one cell of four texels, as its middle and half size.
template <class P>
struct CellBox {
    P x, y, half_x, half_y;

    /// The bilinear function is its value at the middle plus terms in dx, dy and dx dy; this bounds each.
    FilterRange<P> range(const P& a, const P& b, const P& c, const P& d) const {
        const P twist = (d - c) - (b - a);
        const P slope_x = (b - a) + y * twist;
        const P slope_y = (c - a) + x * twist;
        const P centre = a + x * (b - a) + y * slope_y;
        const P radius = abs(slope_x) * half_x + (abs(slope_y) + abs(twist) * half_x) * half_y;
        return {{centre - radius, centre + radius}, {min(min(a, b), min(c, d)), max(max(a, b), max(c, d))}};
    }

    FilterRange<P> range(const Interval<P>& a, const Interval<P>& b, const Interval<P>& c,
                         const Interval<P>& d) const {
        return hull(range(a.lo, b.lo, c.lo, d.lo), range(a.hi, b.hi, c.hi, d.hi));
    }
};

/// A box that crosses more cell borders than this on an axis is not worth walking.
inline constexpr double widest_filter_box = 5;

/// The range of `bilinear` over a box, cell by cell. The box must be no wider than widest_filter_box.
template <std::size_t N, class P, class Corners>
std::array<FilterRange<P>, N> bilinear_range(const Vec2<Interval<P>>& at, const Corners& corners) {
    const Interval<P> columns = floor(at.x);
    const Interval<P> rows = floor(at.y);
    std::array<FilterRange<P>, N> result{};
    bool first = true;
    // A lane that has run out of cells repeats its last one.
    for (P y = rows.lo;; y = min(y + 1.0, rows.hi)) {
        const Interval<P> v = saturate(at.y - y);
        for (P x = columns.lo;; x = min(x + 1.0, columns.hi)) {
            const Interval<P> u = saturate(at.x - x);
            const CellBox<P> box{middle(u), middle(v), 0.5 * (u.hi - u.lo), 0.5 * (v.hi - v.lo)};
            const auto texel = corners(x, y);
            for (std::size_t c = 0; c < N; ++c) {
                const FilterRange<P> cell = box.range(texel(0, c), texel(1, c), texel(2, c), texel(3, c));
                result[c] = first ? cell : hull(result[c], cell);
            }
            first = false;
            if (!any(x < columns.hi)) break;
        }
        if (!any(y < rows.hi)) return result;
    }
}

}  // namespace gt

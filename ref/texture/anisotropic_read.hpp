#pragma once

#include <algorithm>

#include "texture/footprint.hpp"
#include "texture/trilinear.hpp"

namespace gt {

/// All that the bounds of an anisotropic filter depend on, but for the texels.
template <class P>
struct AnisotropicRead {
    using Range = Interval<P>;

    Vec2<Range> uv;
    Gradients<Range> gradients;  // In level-0 texels.
    Range bias;

    int width, height, levels;
    int most_taps;
    Filter filter;
    double min_lod, max_lod;

    Range usable(const Range& lod) const { return usable_lod(clamp(lod, min_lod, max_lod), filter, levels); }

    Vec2<Range> moved(const Vec2<Range>& texels, int level) const {
        return {uv.x + texels.x / static_cast<double>(std::max(width >> level, 1)),
                uv.y + texels.y / static_cast<double>(std::max(height >> level, 1))};
    }
};

/// Picks by lane, where `select` on intervals picks by a comparison that may go either way.
template <class Mask, class Real>
Real by_lanes(const Mask& lanes, const Real& a, const Real& b) {
    if constexpr (is_interval<Real>) {
        return {select(lanes, a.lo, b.lo), select(lanes, a.hi, b.hi)};
    } else {
        return select(lanes, a, b);
    }
}

}  // namespace gt

#pragma once

#include "texture/box_filter.hpp"

/// Anisotropic filtering. Lengths and offsets are in level-0 texels.
namespace gt {

/// A footprint's ellipse, and the taps that the reference takes along it (D3D11.3 7.18.11).
template <class P>
struct Ellipse {
    Vec2<P> direction;  // Of the major axis; unit, or zero for a circle.
    P major, minor;
    P taps;
    P lod;

    template <class Real>
    Ellipse(const Gradients<Real>& g, int most_taps) {
        const Vec2<P> ddx{middle(g.ddx.x), middle(g.ddx.y)};
        const Vec2<P> ddy{middle(g.ddy.x), middle(g.ddy.y)};
        const P uu = square(ddx.x) + square(ddy.x);
        const P vv = square(ddx.y) + square(ddy.y);
        const P uv = ddx.x * ddx.y + ddy.x * ddy.y;
        const P spread = sqrt(0.25 * square(uu - vv) + square(uv));
        const P major_squared = max(0.5 * (uu + vv) + spread, P(1e-300));
        major = sqrt(major_squared);
        minor = sqrt(max(0.5 * (uu + vv) - spread, P(1e-300)));
        taps = clamp(-floor(-major / minor), 1, most_taps);
        lod = log2(major / taps);

        const Vec2<P> along{select(uu > vv, major_squared - vv, uv), select(uu > vv, uv, major_squared - uu)};
        const P size = max(sqrt(square(along.x) + square(along.y)), P(1e-150));
        direction = {along.x / size, along.y / size};
    }

    template <class Real>
    Vec2<Real> offset(const P& distance) const {
        return {direction.x * distance, direction.y * distance};
    }
};

template <std::size_t N, class Real, class Tap>
std::array<Real, N> mean_of_taps(const Ellipse<PointOf<Real>>& ellipse, const Tap& tap) {
    using P = PointOf<Real>;
    std::array<Real, N> mean{};
    for (int i = 0; any(ellipse.taps > 1.0 * i); ++i) {
        const P weight = select(ellipse.taps > 1.0 * i, 1.0 / ellipse.taps, P(0.0));
        const std::array<Real, N> value =
            tap(ellipse.template offset<Real>(((i + 0.5) / ellipse.taps - 0.5) * ellipse.major));
        for (std::size_t c = 0; c < N; ++c) mean[c] = mean[c] + value[c] * Real(weight);
    }
    return mean;
}

/// Vulkan's anisotropic LOD: that of the shorter derivative, within the sampler's limit.
template <class Real>
Real shorter_side_lod(const Gradients<Real>& g, int most_taps) {
    const Real xx = square(g.ddx.x) + square(g.ddx.y);
    const Real yy = square(g.ddy.x) + square(g.ddy.y);
    return 0.5 * log2(max(max(min(xx, yy), max(xx, yy) / square(1.0 * most_taps)), Real(1e-300)));
}

/// No specification fixes a device's filter, but its result lies among the texels that it reads. This widens
/// the mean of our taps by `anisotropy_share` of the way to the least and greatest texel that any known kind
/// of filter reads.
template <std::size_t N, class P, class Read>
std::array<FilterRange<P>, N> unknown_filter_range(const AnisotropicRead<P>& read, const Tolerances& device,
                                                   const Read& filter) {
    using Range = Interval<P>;
    const Ellipse<P> ellipse(read.gradients, read.most_taps);
    const Range lod = with_lod_margin(ellipse.lod + read.bias, device);
    const Range smooth_lod =
        read.usable(with_lod_margin(shorter_side_lod(read.gradients, read.most_taps) + read.bias, device));
    const auto mean = mean_of_taps<N, Range>(ellipse, [&](const Vec2<Range>& offset) {
        const auto under = filter(read.moved(offset, 0), read.usable(lod));
        std::array<Range, N> values;
        for (std::size_t c = 0; c < N; ++c) values[c] = under[c].value;
        return values;
    });

    // The ellipse is that of the derivatives' middles, so its rim may move by as much as they do.
    const auto half = [](const Range& x) { return 0.5 * (x.hi - x.lo); };
    const auto& [ddx, ddy] = read.gradients;
    const Vec2<P> slack{half(ddx.x) + half(ddy.x), half(ddx.y) + half(ddy.y)};
    std::array<Range, N> reach = mean;
    const auto include = [&](const Vec2<Range>& offset, const Range& level) {
        // Point taps may land on any texel that a bilinear one would read.
        const P rim = read.filter == Filter::point ? 0.5 * exp2(level.hi) : P(0.0);
        const Vec2<Range> box{give_or_take(offset.x, slack.x + rim), give_or_take(offset.y, slack.y + rim)};
        const auto under = filter(read.moved(box, 0), level);
        for (std::size_t c = 0; c < N; ++c) reach[c] = hull(reach[c], under[c].texels);
    };
    const P axis_slack = slack.x + slack.y;
    const auto axis_lod = [&](const P& change) {
        return log2(
            max(max(ellipse.minor + change, (ellipse.major + change) / (1.0 * read.most_taps)), P(1e-150)));
    };
    const Range unlimited =
        hull(give_or_take(lod, 1.0), Range(axis_lod(-axis_slack), axis_lod(axis_slack)) + read.bias);
    Range tap_lod = read.usable(unlimited);
    // Mesa 25 takes the nearest level by rounding down, which shows at the sampler's limits.
    if (read.filter != Filter::trilinear)
        tap_lod.lo =
            min(tap_lod.lo, max(floor(clamp(unlimited.lo + 0.5, read.min_lod, read.max_lod)), P(0.0)));

    // Taps like ours, but one more or fewer, which moves the LOD by up to a level.
    for (int i = 0; any(ellipse.taps + 1.0 > 1.0 * i); ++i) {
        include(ellipse.template offset<Range>((min(1.0 * i / ellipse.taps, P(1.0)) - 0.5) * ellipse.major),
                tap_lod);
    }

    // An elliptical weighted average, as in llvmpipe: on one level, all texels within semi-axes sqrt(axis^2 +
    // 1). The ellipse is walked in boxes a texel apart; a bilinear box reaches one texel past its own rim.
    for (P level = floor(smooth_lod.lo);; level = min(level + 1.0, floor(smooth_lod.hi))) {
        const P texel = exp2(level);
        const P length = min(sqrt(square(ellipse.major / texel) + 1.0), P(64.0));
        const P half_box = (sqrt(square(ellipse.minor / texel) + 1.0) - 0.5) * texel;
        for (int i = 0; any(2.0 * length > i + 1.0); ++i) {
            const Vec2<Range> centre =
                ellipse.template offset<Range>(min(i + 1.0 - length, length - 1.0) * texel);
            include({give_or_take(centre.x, half_box), give_or_take(centre.y, half_box)}, level);
        }
        if (!any(level < floor(smooth_lod.hi))) break;
    }
    const P share = device.anisotropy_share;
    std::array<FilterRange<P>, N> result;
    for (std::size_t c = 0; c < N; ++c)
        result[c] = {{mix(mean[c].lo, reach[c].lo, share), mix(mean[c].hi, reach[c].hi, share)}, reach[c]};
    return result;
}

/// Any filter but `ewa`, which reads texels and not taps. `filter(uv, lod)` gives a FilterRange for each
/// channel, at a usable LOD.
template <std::size_t N, class P, class Read>
std::array<FilterRange<P>, N> tap_filter_range(const AnisotropicRead<P>& read, const Tolerances& device,
                                               const Read& filter) {
    if (device.anisotropy.filter == AnisotropicFilter::box && read.filter != Filter::point)
        return box_filter_range<N>(read, device.anisotropy, filter);
    return unknown_filter_range<N>(read, device, filter);
}

template <class P>
FilterRange<P> with_weight_errors(const FilterRange<P>& range, const AnisotropyTolerances& device) {
    return {give_or_take(range.value, device.weights * (range.texels.hi - range.texels.lo)), range.texels};
}

}  // namespace gt

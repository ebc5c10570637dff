#pragma once

#include <limits>

#include "texture/anisotropic_read.hpp"

/// NVIDIA's anisotropic filter. Every rule here was found from an H100's response to single lit texels; see
/// docs/evidence.md.
namespace gt {

/// The device does not solve for the ellipse. Its major axis is the longest of the two derivatives and the
/// quad's two diagonals, and its minor axis is the area over that.
template <class P>
class BoxFootprint {
public:
    using Range = Interval<P>;

    Range major, minor;

    explicit BoxFootprint(const Gradients<Range>& exact) {
        const auto rounded = [](const Vec2<Range>& v) {
            return Vec2<Range>{give_or_take(v.x, 0x1p-10 * abs(v.x).hi),
                               give_or_take(v.y, 0x1p-10 * abs(v.y).hi)};
        };
        const Vec2<Range> ddx = rounded(exact.ddx);
        const Vec2<Range> ddy = rounded(exact.ddy);
        const auto diagonal = [](const Vec2<Range>& v) {
            return Vec2<Range>{v.x * (11.0 / 16), v.y * (11.0 / 16)};
        };
        axes_ = {ddx, ddy, diagonal(ddx + ddy), diagonal(ddx - ddy)};
        major = 1e-100;
        for (std::size_t i = 0; i < 4; ++i) {
            const Range x = abs(axes_[i].x);
            const Range y = abs(axes_[i].y);
            lengths_[i] = max(x, y) + min(x, y) * (11.0 / 32);
            major = max(major, lengths_[i]);
        }
        minor = min(abs(ddx.x * ddy.y - ddx.y * ddy.x) / major, major);
    }

    /// An odd limit is rounded down.
    static double most_ratio(int most_taps) { return most_taps - most_taps % 2; }

    Range lod(int most_taps) const { return log2(max(minor, major / most_ratio(most_taps))); }

    /// Holds the unit vector of every axis that may be taken for the longest, or its opposite.
    Vec2<Range> direction() const {
        constexpr double tie = 1 + 1.0 / 128;
        constexpr double none = std::numeric_limits<double>::max();
        Vec2<P> longest{};
        for (std::size_t i = 0; i < 4; ++i) {
            const auto is_longest = !(lengths_[i].hi < major.hi);
            longest = {select(is_longest, middle(axes_[i].x), longest.x),
                       select(is_longest, middle(axes_[i].y), longest.y)};
        }
        Vec2<Range> all{{P(none), P(-none)}, {P(none), P(-none)}};
        for (std::size_t i = 0; i < 4; ++i) {
            const auto possible = !(lengths_[i].hi * tie + 1e-100 < major.lo);
            if (!any(possible)) continue;
            const auto& [x, y] = axes_[i];
            const auto opposed = middle(x) * longest.x + middle(y) * longest.y < 0.0;
            const Vec2<Range> unit = from_table({by_lanes(opposed, -x, x), by_lanes(opposed, -y, y)});
            all = {by_lanes(possible, hull(all.x, unit.x), all.x),
                   by_lanes(possible, hull(all.y, unit.y), all.y)};
        }
        return all;
    }

private:
    /// A direction is looked up from the larger component's first four bits and the same places of the other.
    /// It is that of the cell's middle, but a component under a quarter of a cell is 0.
    static Vec2<Range> from_table(const Vec2<Range>& v) {
        constexpr double slack = 1.0 / 64;  // Of a cell.
        const Range larger = max(max(abs(v.x), abs(v.y)), Range(1e-100));
        const Range cell = exp2(floor(give_or_take(log2(larger), slack / 4)) - 3.0);
        const auto middle_of_cell = [&](const Range& component) {
            const Range cells = give_or_take(abs(component) / Range(cell.hi), slack);
            const Range place = by_lanes(cell.lo < cell.hi, give_or_take(cells, 0.5), floor(cells) + 0.5);
            return Range(select(cells.lo < 0.25, P(0.0), max(place.lo, P(0.0))),
                         select(cells.hi * cell.hi < 0.25 * cell.lo, P(0.0), place.hi));
        };
        const Range x = middle_of_cell(v.x);
        const Range y = middle_of_cell(v.y);
        const auto signed_share = [](const Range& component, const Range& own, const Range& other) {
            const P least = own.lo / sqrt(max(square(own.lo) + square(other.hi), P(1e-300)));
            const P most = own.hi / sqrt(max(square(own.hi) + square(other.lo), P(1e-300)));
            return Range(select(component.lo < 0.0, -most, least), select(component.hi < 0.0, -least, most));
        };
        return {signed_share(v.x, x, y), signed_share(v.y, y, x)};
    }

    std::array<Vec2<Range>, 4> axes_;
    std::array<Range, 4> lengths_;
};

/// Pairs of taps, a step apart, fill a box of `ratio` steps: the inner ones weigh the same and the outermost
/// pair takes the rest. Under a ratio of 2 the one pair closes in. `tap(offset)` reads a level.
template <std::size_t N, class P, class Mask, class Tap>
std::array<FilterRange<P>, N> box_of_taps(const Interval<P>& ratio, const Vec2<Interval<P>>& step,
                                          const Mask& needed, const Tap& tap) {
    using Range = Interval<P>;
    const Range pairs = max(ratio * 0.5, Range(1.0));
    const Range none{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    std::array<FilterRange<P>, N> result;
    result.fill({none, none});
    std::array<Range, N> inner{};
    for (int i = 0; i == 0 || any(needed && pairs.hi > 1.0 * i); ++i) {
        const auto is_read = pairs.hi > 1.0 * i;
        const Range distance = i == 0 ? min(1.0 - 1.0 / ratio, Range(0.5)) : Range(i + 0.5);
        const Vec2<Range> offset{by_lanes(needed && is_read, step.x * distance, Range(0.0)),
                                 by_lanes(needed && is_read, step.y * distance, Range(0.0))};
        const auto ahead = tap(offset);
        const auto behind = any(needed && distance.hi > 0.0) ? tap(Vec2<Range>{} - offset) : ahead;

        // While this pair is the outermost, the mean moves one way as the box grows.
        const auto may_be_last = is_read && !(pairs.lo > i + 1.0);
        const Range count = clamp(pairs, max(i, 1), i + 1);
        for (std::size_t c = 0; c < N; ++c) {
            const Range pair = (ahead[c].value + behind[c].value) * 0.5;
            const auto mean = [&](const P& n) {
                return Range((inner[c].lo + (n - 1.0 * i) * pair.lo) / n,
                             (inner[c].hi + (n - 1.0 * i) * pair.hi) / n);
            };
            FilterRange<P>& all = result[c];
            all.value =
                by_lanes(may_be_last, hull(all.value, hull(mean(count.lo), mean(count.hi))), all.value);
            all.texels =
                by_lanes(is_read, hull(all.texels, hull(ahead[c].texels, behind[c].texels)), all.texels);
            inner[c] = inner[c] + pair;
        }
    }
    return result;
}

/// The box is as long as the major axis. On the finer of two levels its steps are 2^lod long; on the coarser
/// they are that level's texels, so there are fewer. A bias changes the level and not the ratio.
/// `filter(uv, lod)` gives a FilterRange for each channel, at a usable LOD.
template <std::size_t N, class P, class Read>
std::array<FilterRange<P>, N> box_filter_range(const AnisotropicRead<P>& read,
                                               const AnisotropyTolerances& device, const Read& filter) {
    using Range = Interval<P>;
    const BoxFootprint<P> footprint(read.gradients);
    const Range unbiased = give_or_take(footprint.lod(read.most_taps), device.lod_levels);
    const Range lod = read.usable(unbiased + read.bias);
    const double spread = exp2(device.lod_levels);
    const Range major = footprint.major * Range(1 / spread, spread);
    const Range ratio = clamp(major / max(footprint.minor, Range(1.0)) * Range(1 / spread, spread), 1,
                              BoxFootprint<P>::most_ratio(read.most_taps));

    // ratio * 2^lod, written so that the minor axis cancels.
    const Range minified = max(unbiased, Range(0.0));
    const double last = read.levels - 1;
    const Range shift =
        min(max(min(unbiased, Range(0.0)) + read.bias, clamp(read.min_lod, 0, last) - minified),
            clamp(read.max_lod, 0, last) - minified);
    const Range length = max(major, Range(1.0)) * exp2(shift);

    const Vec2<Range> direction = footprint.direction();
    return mix_levels<N>(lod, [&](int level, const auto& needed) {
        const bool mixed = read.filter == Filter::trilinear;
        const Range stretch = mixed ? exp2(saturate(lod - 1.0 * level)) : Range(1.0);
        const P error = select(stretch.hi > 1.0, P(2 * device.step), P(device.step));  // It is rounded again.
        const Vec2<Range> step{give_or_take(direction.x, error) * stretch,
                               give_or_take(direction.y, error) * stretch};
        const Range steps = mixed ? min(ratio, max(length * exp2(-1.0 * level), Range(1.0))) : ratio;
        return box_of_taps<N>(steps, step, needed, [&](const Vec2<Range>& offset) {
            return filter(read.moved(offset, level), Range(1.0 * level));
        });
    });
}

}  // namespace gt

#pragma once

#include <algorithm>
#include <utility>

#include "core/math/few.hpp"
#include "shader/evaluate/bounded.hpp"

/// A value that is one of two, as after an uncertain choice of projection or at fract's seam, takes nothing
/// between them. Remembering that gap keeps a read from spanning the whole texture. Few lanes have one, so
/// they go one at a time.
namespace gt::shader {

using Pieces = Few<Interval<double>, 4>;

template <class P>
ConditionOf<P> has_gap(const BoundedBlock<P>& x, std::size_t pack) {
    return x.gapped ? x.gaps[pack].lo < x.gaps[pack].hi : never<P>();
}

template <class P>
std::array<Pieces, lane_count<P>> pieces_of(const BoundedBlock<P>& x, std::size_t pack) {
    const Lanes<Interval<P>> range = split(x[pack].range);
    const Lanes<Interval<P>> gap = split(x.gaps[pack]);
    std::array<Pieces, lane_count<P>> pieces;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
        const bool parted = x.gapped && gap[k].lo < gap[k].hi;
        pieces[k] = parted ? Pieces{{range[k].lo, gap[k].lo}, {gap[k].hi, range[k].hi}} : Pieces{range[k]};
    }
    return pieces;
}

/// The widest stretch that lies between two pieces and in none. Its ends are equal if there is none.
inline Interval<double> widest_gap(const Pieces& pieces) {
    Interval<double> widest = 0.0;
    for (const Interval<double>& before : pieces) {
        double next = std::numeric_limits<double>::infinity();
        for (const Interval<double>& other : pieces) next = other.hi > before.hi ? min(next, other.lo) : next;
        if (next - before.hi > widest.hi - widest.lo && next < 0x1p128) widest = {before.hi, next};
    }
    return widest;
}

/// `out` is finished. `margin` is how far a device's rounding may carry it into the gap.
template <class P>
void set_gap(BoundedBlock<P>& out, std::size_t pack, const Interval<P>& gap, const P& margin) {
    const Interval<P> inside(gap.lo + margin, gap.hi - margin);
    const Interval<P>& range = out[pack].range;
    const auto holds = inside.lo < inside.hi && !(inside.lo < range.lo || inside.hi > range.hi);
    if (!any(holds)) return;
    if (!std::exchange(out.gapped, true)) out.gaps.fill(0.0);
    out.gaps[pack] = {select(holds, inside.lo, P(0.0)), select(holds, inside.hi, P(0.0))};
}

/// For each lane, f(x, y) of each piece x of a and y of b.
template <class P, class Function>
std::array<Pieces, lane_count<P>> of_each_pair(const BoundedBlock<P>& a, const BoundedBlock<P>& b,
                                               std::size_t pack, const Function& f) {
    const auto left = pieces_of(a, pack);
    const auto right = pieces_of(b, pack);
    std::array<Pieces, lane_count<P>> results;
    for (std::size_t k = 0; k < left.size(); ++k) {
        for (const Interval<double>& x : left[k]) {
            for (const Interval<double>& y : right[k]) results[k].push_back(f(x, y));
        }
    }
    return results;
}

template <class P>
Interval<P> widest_gaps(const std::array<Pieces, lane_count<P>>& pieces) {
    Lanes<Interval<P>> gaps;
    std::ranges::transform(pieces, gaps.begin(), widest_gap);
    return join<Interval<P>>(gaps);
}

/// For a finished sum or product, which `f` gives on ranges. Its rounding is relative to `size` of the
/// magnitudes.
template <class P, class Function, class Size>
[[gnu::noinline]] void carry_gaps(const Step<P>& step, BoundedBlock<P>& out, const BoundedBlock<P>& a,
                                  const BoundedBlock<P>& b, const Function& f, const Size& size) {
    for (std::size_t i = 0; i < out.size(); ++i) {
        if (!any(has_gap(a, i) || has_gap(b, i))) continue;
        set_gap(out, i, widest_gaps<P>(of_each_pair(a, b, i, f)),
                (a.additions + b.additions + 2.0) * step.format->step * size(a[i].magnitude, b[i].magnitude));
    }
}

/// For a finished choice, in which `a` and `b` may each be taken in the lanes whose bits are set.
template <class P>
[[gnu::noinline]] void gap_between(BoundedBlock<P>& out, std::size_t pack, unsigned takes_a,
                                   const BoundedBlock<P>& a, unsigned takes_b, const BoundedBlock<P>& b) {
    const auto left = pieces_of(a, pack);
    const auto right = pieces_of(b, pack);
    std::array<Pieces, lane_count<P>> pieces;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
        if ((takes_a >> k & 1U) != 0) pieces[k] = left[k];
        for (std::size_t i = 0; (takes_b >> k & 1U) != 0 && i < right[k].size(); ++i)
            pieces[k].push_back(right[k][i]);
    }
    set_gap(out, pack, widest_gaps<P>(pieces), P(0.0));
}

/// The piece under the gap or the one over it; the whole range where there is none.
template <class P>
Interval<P> piece_of(const BoundedBlock<P>& x, std::size_t pack, bool upper) {
    const Interval<P>& range = x[pack].range;
    if (!x.gapped) return range;
    const Interval<P>& gap = x.gaps[pack];
    return upper ? Interval<P>(select(has_gap(x, pack), gap.hi, range.lo), range.hi)
                 : Interval<P>(range.lo, select(has_gap(x, pack), gap.lo, range.hi));
}

template <class P>
ConditionOf<P> lies_in_gap(const Interval<P>& x, const BoundedBlock<P>& of, std::size_t pack) {
    return of.gapped ? x.lo > of.gaps[pack].lo && x.hi < of.gaps[pack].hi : never<P>();
}

}  // namespace gt::shader

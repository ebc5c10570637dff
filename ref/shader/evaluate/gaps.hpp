#pragma once

#include <algorithm>

#include "core/math/few.hpp"
#include "shader/evaluate/bounded.hpp"

/// A value that is one of two, as after an uncertain choice of projection or at fract's seam, takes nothing
/// between them. Remembering that gap keeps a read from spanning the whole texture. Few lanes have one, so
/// they go one at a time.
namespace gt::shader {

using Pieces = Few<Interval<double>, 4>;

template <class P>
std::array<Pieces, lane_count<P>> pieces_of(const Bounded<P>& x) {
    const Lanes<Interval<P>> range = split(x.range);
    const Lanes<Interval<P>> gap = split(x.gap);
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
void set_gap(Bounded<P>& out, const Interval<P>& gap, const P& margin) {
    const Interval<P> inside(gap.lo + margin, gap.hi - margin);
    const auto holds = inside.lo < inside.hi && !(inside.lo < out.range.lo || inside.hi > out.range.hi);
    out.gap = {select(holds, inside.lo, P(0.0)), select(holds, inside.hi, P(0.0))};
    out.gapped = any(holds);
}

/// Calls visit(lane, f(x, y)) for each piece x of a and y of b.
template <class P, class Function, class Visit>
void for_each_pair(const Bounded<P>& a, const Bounded<P>& b, const Function& f, const Visit& visit) {
    const auto left = pieces_of(a);
    const auto right = pieces_of(b);
    for (std::size_t k = 0; k < left.size(); ++k) {
        for (const Interval<double>& x : left[k]) {
            for (const Interval<double>& y : right[k]) visit(k, f(x, y));
        }
    }
}

template <class P>
Interval<P> widest_gaps(const std::array<Pieces, lane_count<P>>& pieces) {
    Lanes<Interval<P>> gaps;
    std::ranges::transform(pieces, gaps.begin(), widest_gap);
    return join<Interval<P>>(gaps);
}

/// For a finished sum or product, which `f` gives on ranges. `size` is what its rounding is relative to.
template <class P, class Function>
[[gnu::noinline]] void carry_gap(const Step<P>& step, Bounded<P>& out, const Bounded<P>& a,
                                 const Bounded<P>& b, const P& size, const Function& f) {
    std::array<Pieces, lane_count<P>> pieces;
    for_each_pair(a, b, f,
                  [&](std::size_t lane, const Interval<double>& piece) { pieces[lane].push_back(piece); });
    set_gap(out, widest_gaps<P>(pieces), (a.additions + b.additions + 2.0) * step.format->step * size);
}

/// For a finished choice, in which `a` and `b` may each be taken in the lanes whose bits are set.
template <class P>
[[gnu::noinline]] void gap_between(Bounded<P>& out, unsigned takes_a, const Bounded<P>& a, unsigned takes_b,
                                   const Bounded<P>& b) {
    const auto left = pieces_of(a);
    const auto right = pieces_of(b);
    std::array<Pieces, lane_count<P>> pieces;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
        if ((takes_a >> k & 1U) != 0) pieces[k] = left[k];
        for (std::size_t i = 0; (takes_b >> k & 1U) != 0 && i < right[k].size(); ++i)
            pieces[k].push_back(right[k][i]);
    }
    set_gap(out, widest_gaps<P>(pieces), P(0.0));
}

/// The piece under the gap or the one over it; the whole range where there is none.
template <class P>
Interval<P> piece_of(const Bounded<P>& x, bool upper) {
    if (!x.gapped) return x.range;
    const auto parted = x.gap.lo < x.gap.hi;
    return upper ? Interval<P>(select(parted, x.gap.hi, x.range.lo), x.range.hi)
                 : Interval<P>(x.range.lo, select(parted, x.gap.lo, x.range.hi));
}

template <class P>
ConditionOf<P> lies_in_gap(const Bounded<P>& x, const Bounded<P>& of) {
    return of.gapped ? x.range.lo > of.gap.lo && x.range.hi < of.gap.hi : Step<P>::never();
}

}  // namespace gt::shader

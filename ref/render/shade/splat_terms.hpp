#pragma once

#include "core/math/few.hpp"
#include "core/math/interval.hpp"

/// The two steps of height_splat that name a value twice, each with its exact form for intervals.
namespace gt {

/// mask / max(sum, 1), for a mask that is one of the sum's terms.
template <class Real>
Real scaled_back(const Real& mask, const Real& sum) {
    return mask / max(sum, Real(1.0));
}

/// The mask's share is least where it is least and the others greatest.
template <class P>
Interval<P> scaled_back(const Interval<P>& mask, const Interval<P>& sum) {
    const P width = mask.hi - mask.lo;
    return {scaled_back(mask.lo, sum.hi - width), scaled_back(mask.hi, sum.lo + width)};
}

/// max(s) - s_j for each score.
template <class Real>
PerLayer<Real> gaps_to_max(const PerLayer<Real>& scores) {
    Real best = 0.0;
    for (const Real& score : scores) best = max(best, score);
    PerLayer<Real> gaps;
    for (const Real& score : scores) gaps.push_back(best - score);
    return gaps;
}

/// A score cannot fall short of itself, so each is set against the best of the others.
template <class P>
PerLayer<Interval<P>> gaps_to_max(const PerLayer<Interval<P>>& scores) {
    P best_low = 0.0;
    P best_high = 0.0;
    P second_high = 0.0;
    for (const Interval<P>& score : scores) {
        best_low = max(best_low, score.lo);
        second_high = max(second_high, min(best_high, score.hi));
        best_high = max(best_high, score.hi);
    }
    PerLayer<Interval<P>> gaps;
    for (const Interval<P>& score : scores) {
        const P rival = select(score.hi < best_high, best_high, second_high);
        gaps.push_back({max(best_low - score.hi, P(0.0)), max(rival - score.lo, P(0.0))});
    }
    return gaps;
}

}  // namespace gt

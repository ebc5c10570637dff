#pragma once

#include "math/mixture.hpp"

/// Terrain400's weights, and the Unity function they were modelled on. See docs/terrain400.md.
namespace gt {

/// w_j = m_j / max(sum, 1) for the strata, after w_0 = sat(1 - sum) for the lower layer.
template <class Real>
PerLayer<Real> mask_weights(const PerLayer<Real>& stratum_masks, bool rescale = true) {
    Real sum = 0.0;
    for (const Real& mask : stratum_masks) sum = sum + mask;

    PerLayer<Real> weights{saturate(1.0 - sum)};
    for (const Real& mask : stratum_masks) {
        if (!rescale) {
            weights.push_back(mask);
        } else if constexpr (is_interval<Real>) {
            // The mask is part of the sum: its share is least where it is least and the others greatest.
            const PointOf<Real> width = mask.hi - mask.lo;
            weights.push_back({mask.lo / max(sum.hi - width, PointOf<Real>(1.0)),
                               mask.hi / max(sum.lo + width, PointOf<Real>(1.0))});
        } else {
            weights.push_back(mask / max(sum, Real(1.0)));
        }
    }
    return weights;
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

struct SplatSettings {
    double transition = 0;  // t
    double floor = 0;       // What a buried layer keeps.
    bool multiply_by_weight = true;
};

inline SplatSettings terrain400_splat(double transition) {
    const double t = max(transition, 0.001);
    return {t, 0.01 * t};
}

/// w'_j = (max(s_j + t - max(s), 0) + floor) * w_j, with s_j = h_j * w_j.
template <class Real>
PerLayer<Real> raised_weights(const PerLayer<Real>& heights, const PerLayer<Real>& weights,
                              const SplatSettings& settings, const auto& probe) {
    PerLayer<Real> scores;
    for (std::size_t j = 0; j < weights.size(); ++j) scores.push_back(heights[j] * weights[j]);
    const PerLayer<Real> gaps = gaps_to_max(scores);

    PerLayer<Real> raised;
    for (std::size_t j = 0; j < weights.size(); ++j) {
        // Two scores of three roundings each, a sum and a difference: it matters when t is small.
        const Real lead = give_or_take(settings.transition - gaps[j], 8 * float_unit);
        const Real factor = max(lead, Real(0.0)) + settings.floor;
        raised.push_back(settings.multiply_by_weight ? factor * weights[j] : factor);
    }
    probe("height", heights);
    probe("score", scores);
    probe("raised_weight", raised);
    return raised;
}

/// w''_j = w'_j / sum(w'). Layers of weight 0 may be left out: that changes no bit of the others.
template <class Real>
Mixture<Real> height_splat(const PerLayer<Real>& heights, const PerLayer<Real>& weights,
                           const SplatSettings& settings, const auto& probe) {
    return Mixture<Real>(raised_weights(heights, weights, settings, probe));
}

/// Unity URP's HeightBasedSplatModify, for four layers whose weights are taken as given.
template <class Real>
PerLayer<Real> unity_height_splat(const PerLayer<Real>& heights, const PerLayer<Real>& weights,
                                  double transition, const auto& probe) {
    PerLayer<Real> raised = raised_weights(heights, weights, {max(transition, 1e-5), 1e-6}, probe);
    Real sum = 0.0;
    for (const Real& weight : raised) sum = sum + weight;
    for (std::size_t j = 0; j < raised.size(); ++j) raised[j] = saturate(raised[j] / max(sum, Real(1e-6)));
    return raised;
}

}  // namespace gt

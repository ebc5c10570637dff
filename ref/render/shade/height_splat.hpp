#pragma once

#include "core/math/mixture.hpp"
#include "render/shade/splat_terms.hpp"
#include "render/shade/transition.hpp"

/// Terrain400's weights, from masks m and heights h; layer 0 is the lower one. See docs/terrain400.md.
///
///     w_0   = sat(1 - sum m),  w_j = m_j / max(sum m, 1)        mask_weights
///     t     = max(transition, 0.001)                            terrain400_splat
///     s_j   = h_j w_j                                           raised_weights
///     w'_j  = (max(s_j + t - max s, 0) + 0.01 t) w_j            raised_weights
///     w''_j = w'_j / sum w'                                     height_splat
namespace gt {

/// `rescale` is off only under the fault mask-sum-not-rescaled.
template <class Real>
PerLayer<Real> mask_weights(const PerLayer<Real>& stratum_masks, bool rescale = true) {
    Real sum = 0.0;
    for (const Real& mask : stratum_masks) sum = sum + mask;

    PerLayer<Real> weights{saturate(1.0 - sum)};
    for (const Real& mask : stratum_masks) weights.push_back(rescale ? scaled_back(mask, sum) : mask);
    return weights;
}

struct SplatSettings {
    double transition = 0;           // t
    double floor = 0;                // What a buried layer keeps.
    bool multiply_by_weight = true;  // Off only under the fault weights-not-remultiplied.
};

inline SplatSettings unclamped_splat(double t) { return {.transition = t, .floor = 0.01 * t}; }

inline SplatSettings terrain400_splat(double transition) {
    return unclamped_splat(max(transition, transition_floor));
}

/// s_j + t - max s is written t - gap_j, which names s_j once.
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
    probe("transition", settings.transition);
    probe("weight_floor", settings.floor);
    probe("height", heights);
    probe("score", scores);
    probe("raised_weight", raised);
    return raised;
}

/// A Mixture divides by the sum. Layers of weight 0 may be left out: that changes no bit of the others.
template <class Real>
Mixture<Real> height_splat(const PerLayer<Real>& heights, const PerLayer<Real>& weights,
                           const SplatSettings& settings, const auto& probe) {
    return Mixture<Real>(raised_weights(heights, weights, settings, probe));
}

/// The function that Terrain400 was modelled on, Unity URP's HeightBasedSplatModify: four layers, whose
/// weights are taken as given.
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

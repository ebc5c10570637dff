#pragma once

#include <vector>

#include "explain/diagnose/hypothesis.hpp"
#include "explain/diagnose/sample.hpp"

namespace gt {

/// How a hypothesis fares on a sample.
struct Score {
    std::vector<std::size_t> outside;  // The sample's points that are outside its bounds.
    double explained = 0;              // As in Cause, estimated for the frame.
    double mended = 0;  // The share of failing pixels that it brings inside, whatever it breaks.

    /// Grows with the layers outside and with how far, so it falls when one of two faults is accounted for.
    double misfit = 0;
};

/// Each point's part of Score::misfit; 0 if it is inside its bounds.
std::vector<double> point_misfits(const HypothesisTester& tester, const Hypothesis& hypothesis,
                                  const Sample& sample);

Score score_hypothesis(const HypothesisTester& tester, const Hypothesis& hypothesis, const Sample& sample);

/// The part of Score::misfit that is due to one layer.
double layer_misfit(const HypothesisTester& tester, const LayerMistakes& mistakes, std::size_t layer,
                    const Sample& sample, const Bounds& bounds);

/// The mean distance of the capture from the hypothesis's own frame, large errors counting as 1. Bounds can
/// hold a capture by being wide; only the right hypothesis also brings the frame nearer.
double mean_distance(const HypothesisTester& tester, const Hypothesis& hypothesis, const Sample& sample,
                     std::size_t from_channel = 0);

}  // namespace gt

#pragma once

#include <vector>

#include "explain/diagnose/score.hpp"

namespace gt {

struct Candidate {
    Hypothesis hypothesis;
    Score score;
};

struct SearchResult {
    /// The simplest hypotheses that account for the capture, nearest first. Their scores are on `proof`.
    std::vector<Candidate> fitting;
    std::vector<Candidate> others;  // Single causes that do not, best first.
    Sample proof;                   // Fresh pixels, and far more than the search used.
    bool other_noise = false;       // They fit only if the noise is allowed to be any other.
};

/// Tries each switch, number and binding of the scene and each mistake of a capture, and then pairs.
SearchResult search_causes(const HypothesisTester& tester, const Scene& scene, const PixelGroups& groups);

/// The faults whose bounds hold the sample too, so that a capture that passes does not rule them out.
std::vector<Fault> hidden_faults(const HypothesisTester& tester, const Scene& scene, const Sample& sample);

}  // namespace gt

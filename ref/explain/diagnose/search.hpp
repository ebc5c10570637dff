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

/// Tries one cause, then two.
SearchResult search_causes(const Witness& witness, const Scene& scene, const PixelGroups& groups);

/// Tries each texture, sampler, uniform and input that the failing pixels depend on. Unless `thorough`, it
/// leaves out the slowest searches. In a scene with a user's shader it also stands in for search_causes.
SearchResult search_bindings(const Witness& witness, const Scene& scene, const PixelGroups& groups,
                             bool thorough);

/// One cause, of one thing or of a group that holds it, is not its own rival. Nor is its special case.
bool is_same_cause(const Cause& a, const Cause& b);

/// The faults whose bounds hold the sample too, so that a capture that passes does not rule them out.
std::vector<Fault> hidden_faults(const Witness& witness, const Scene& scene, const Sample& sample);

}  // namespace gt

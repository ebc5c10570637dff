#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "groundtruth/frame.hpp"
#include "groundtruth/scene.hpp"

namespace groundtruth {

enum class Verdict { pass, inconclusive, fail };

struct CheckOptions {
    std::string profile;          // A shipped profile or a file. If empty, the capture's device picks one.
    double max_undecided = 0.25;  // Above this share of undecided pixels, a pass becomes inconclusive.
    bool diagnose = true;         // Look for the cause of a failure, which takes longer than the check.
};

struct Result {
    Verdict verdict = Verdict::fail;
    std::int64_t outside = 0;  // Pixels outside their bounds.
    double undecided = 0;      // The share of pixels whose bounds are too wide to say anything.
    std::string profile;       // The one used.

    // Of a failure.
    std::string first_layer;
    int worst_x = 0;
    int worst_y = 0;
    std::vector<std::string> causes;  // The names of those found; none if no one cause is sure.
    std::string diagnosis;            // One sentence, with the fix.

    std::string text;  // All of it for people, as `groundtruth check` prints it.

    bool passed() const { return verdict == Verdict::pass; }
};

/// Holds each pixel of each layer of `capture` against the range that a correct device may produce.
GROUNDTRUTH_API Result check(const Scene& scene, const Frame& capture, const CheckOptions& options = {});

}  // namespace groundtruth

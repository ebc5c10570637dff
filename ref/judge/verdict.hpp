#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/image.hpp"
#include "judge/compare/regions.hpp"

/// What comes of holding a capture against its bounds. Plain data: check/judge.hpp does the work.
namespace gt {

/// From best to worst.
enum class Verdict { pass, inconclusive, fail };

std::string_view verdict_name(Verdict verdict);

/// A layer's distance from the reference. A pixel's is that of its worst channel; for a direction, the angle
/// in degrees; for a label, 0 or 1. NaN and infinity are left out, and so is the sky from the median.
struct LayerError {
    std::string layer;
    std::int64_t differing = 0;  // Pixels, NaN and infinity included.
    double max = 0;
    double mean = 0;
    double median = 0;
};

struct LayerVerdict {
    LayerError error;
    std::int64_t outside = 0;         // Pixels, NaN and infinity included.
    std::int64_t not_finite = 0;      // Pixels.
    double undecided = 0;             // Share of the frame whose bounds are too wide to say anything.
    double undecided_under_test = 0;  // The same of a subject's own pixels, for the worst subject.
    double median_half_width = 0;     // Sky left out; degrees for a direction.

    /// The share of the room between reference and bound that 99 % of the pixels leave unused.
    double margin = 1;

    const std::string& name() const { return error.layer; }
};

/// The value of a pixel that lies furthest outside its bounds.
struct Offender {
    Pixel pixel;
    std::string channel;
    double captured = 0;
    double low = 0;
    double high = 0;
};

struct CaptureVerdict {
    Verdict verdict = Verdict::pass;
    std::int64_t outside = 0;          // Pixels with any layer outside its bounds.
    double undecided = 0;              // The worst layer's.
    double margin = 1;                 // The least of any layer.
    std::vector<LayerVerdict> layers;  // Those judged, in the order a shader comes to them.

    /// If not 0, the figures of the bounds' widths come from only this many pixels.
    std::int64_t sampled = 0;

    // See judge/under_test.hpp.
    std::int64_t pixels_under_test = 0;
    double undecided_under_test = 0;  // The worst layer's. This is what the cap applies to.
    std::string doubt;                // Why no pass could be given though no pixel were outside; else empty.

    // The rest is about the first layer to differ, and empty if none does.
    std::string first_layer;
    Region worst_region;          // The largest.
    std::vector<Offender> worst;  // The worst pixel of each of the largest few regions.
};

}  // namespace gt

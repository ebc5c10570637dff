#pragma once

#include <array>
#include <numbers>
#include <optional>
#include <string_view>

#include "image/layers.hpp"

/// FLIP, how visible a difference is to someone who switches between two images: Andersson et al. 2020
/// (doi:10.1145/3406183) and, for HDR, 2021 (doi:10.2312/egs.20211015).
namespace gt {

enum class ToneMapper { none, aces, hable, reinhard };
inline constexpr std::array<std::string_view, 4> tone_mapper_names{"none", "aces", "hable", "reinhard"};

/// In stops.
struct Exposures {
    double start = 0;
    double stop = 0;
    int count = 2;
};

struct FlipOptions {
    double pixels_per_degree = 3840 * std::numbers::pi / 180;  // A 4K screen as far away as it is wide.
    ToneMapper tone_mapper = ToneMapper::none;                 // None is LDR-FLIP; the others, HDR-FLIP.
    bool simd = true;  // AVX2 or AVX-512 if the CPU has it. The bits are the same.
};

/// A weighted quantile is the error below which that share of the total error lies.
struct FlipSummary {
    double mean = 0;
    double first_quartile = 0;
    double median = 0;
    double third_quartile = 0;
    double max = 0;
};

struct Flip {
    Plane errors;  // From 0 to 1.
    FlipSummary summary;
    std::optional<Exposures> exposures;  // For HDR; they come from the reference alone.
};

/// Each layer is R, G and B, or grey, in the curve that its channels name. Negative values, NaN and
/// infinity count as black, so test for those first. Pixels where `ignore` is not 0 are left out.
Flip flip(const ImageLayer& reference, const ImageLayer& test, int width, const FlipOptions& options = {},
          const Plane* ignore = nullptr);

}  // namespace gt

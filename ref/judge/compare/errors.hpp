#pragma once

#include <cstdint>

#include "image/layers.hpp"

/// Layer against layer, as the values stand. The two have the same size and the same number of channels.
/// heat_picture (image/picture.hpp) makes a difference picture of either kind of plane.
namespace gt {

/// Each pixel's largest difference in any channel; infinite where either layer has NaN or infinity.
Plane error_plane(const ImageLayer& a, const ImageLayer& b);

/// The angle in degrees between two layers of directions, which need not be unit. Two zero vectors are 0
/// apart, and one is 180 from any other. `centre` is the value that stands for 0: 0.5 for (n + 1) / 2.
Plane angle_plane(const ImageLayer& a, const ImageLayer& b, float centre = 0);

/// NaN and infinity count as differing, and are left out of the other figures.
struct ErrorSummary {
    std::int64_t differing = 0;   // Pixels above the tolerance.
    std::int64_t not_finite = 0;  // Pixels.
    double max = 0;
    double mean = 0;
    double rmse = 0;

    /// In decibels against a white of 1; infinite if there is no error.
    double psnr() const;
};

/// Over a plane of errors. `ignored` pixels, which hold 0, do not count towards the means.
ErrorSummary summarise_errors(const Plane& errors, double tolerance = 0, std::size_t ignored = 0);

struct LayerErrors {
    Plane plane;           // As from error_plane.
    ErrorSummary summary;  // Its mean and RMSE are over every channel's values, as other tools give them.
};

LayerErrors measure_errors(const ImageLayer& a, const ImageLayer& b, double tolerance = 0,
                           std::size_t ignored = 0);

}  // namespace gt

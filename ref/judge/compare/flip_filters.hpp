#pragma once

#include <vector>

namespace gt {

/// The taps from the centre outwards.
struct FlipKernel {
    enum class Shape {
        blur,       // Even, and sums to 1.
        slope,      // Odd.
        curvature,  // Even, and sums to 0.
    };
    Shape shape = Shape::blur;
    std::vector<float> taps;

    int radius() const { return static_cast<int>(taps.size()) - 1; }
};

/// FLIP's separable filters at one viewing distance.
struct FlipFilters {
    explicit FlipFilters(double pixels_per_degree);

    /// The farthest that any of them reaches.
    int margin() const;

    // The eye's contrast sensitivity, for each opponent channel. Blue-yellow is a blend of two blurs.
    FlipKernel luminance, red_green, blue_yellow_wide, blue_yellow_narrow;
    float wide_share = 0;

    // A Gaussian and its two derivatives, which find edges and points.
    FlipKernel smooth, slope, curvature;
};

}  // namespace gt

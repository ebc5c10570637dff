#pragma once

#include <string>
#include <vector>

#include "image/layers.hpp"

namespace gt {

struct Mistake {
    /// flipped-vertically, flipped-horizontally, red-blue-swapped, channels-swapped, gamma-encoded,
    /// gamma-decoded or shifted.
    std::string name;
    std::string description;  // Follows the second image's name: "is upside down".
};

struct Explanation {
    std::vector<Mistake> mistakes;  // Together they turn `a` into `b`. Empty if none fits.
    double explained = 0;           // The share of the summed error that goes away.
};

/// Tests for the usual ways to save a good image wrongly. `errors` is error_plane(a, b).
/// Pixels where `ignore` is not 0 are left out.
Explanation explain_difference(const ImageLayer& a, const ImageLayer& b, const Plane& errors, int width,
                               const Plane* ignore = nullptr);

}  // namespace gt

#pragma once

#include <vector>

#include "render/raster/triangle.hpp"

/// A device finds a triangle's planes in float32. In a long, thin one that is a difference of nearly equal
/// products, so its values drift. A device that clips to the frame, as llvmpipe does, also cuts thin
/// triangles out of a fat one whose corner lies just outside.
namespace gt {

/// Three corners, in pixels, wound so that their area is not negative.
struct Cut {
    std::array<Vec2d, 3> corners;

    bool holds(const Vec2d& point, double margin) const;
};

/// How many pixels a device's values may drift in the triangle, or in what it cuts from it. Cuts that are
/// too thin to allow for all over the triangle go to `thin` instead.
double drift_of(const ScreenTriangle& triangle, const Projection& projection,
                std::vector<Cut>* thin = nullptr);

}  // namespace gt

#pragma once

#include "core/math/vec.hpp"

namespace gt {

/// With d = P - position, depth = d . forward, and s = depth (1 if orthographic), P lands at
///   x = width / 2 * (1 + d . right / (half_extent.x * s)), y = height / 2 * (1 - d . up / (half_extent.y *
///   s)).
/// Pixel (i, j) is sampled at (i + 0.5, j + 0.5); row 0 is the top. There is no far plane.
struct Camera {
    int width = 640;
    int height = 360;
    Vec3d position;
    Vec3d right, up, forward;  // Unit and perpendicular, of either handedness.
    bool orthographic = false;
    Vec2d half_extent{1, 1};  // Tangents of the half angles, or half sizes if orthographic.
    double near_plane = 1;
    bool d3d9_pixel_centre = false;  // Moves all geometry by +0.5 pixel in x and y.
};

}  // namespace gt

#pragma once

#include <span>

#include "render/raster/cover.hpp"

namespace gt {

/// A fragment that a triangle gives, or that a device's version of it may give.
struct Covering {
    Fragment fragment;
    Interval<double> nearness;
    std::uint8_t close_edges = 0;  // Bit k: a device might put the pixel outside edge k.
    bool unbounded = false;        // As in Cover.

    /// Triangles that meet at a pixel leave no crack and do not overlap, so a device gives exactly one of
    /// their fragments. The first of such a group has its size here, and is sure. Any other stands alone.
    std::uint32_t group = 1;
    bool sure = true;
};

/// Replaces `found` with every fragment of the triangles from `first` on, at the wanted pixels of `area`:
/// pixel by pixel, and at each in drawing order. Stops early once there are many, and gives the triangle to
/// go on from.
std::uint32_t cover_in_order(const Tile& tile, const Rect& area, const Projection& projection,
                             std::span<const ScreenTriangle> triangles, std::uint32_t first,
                             std::vector<Covering>& found);

}  // namespace gt

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "render/raster/projection.hpp"

namespace gt {

/// Pixels from (left, top) up to but not including (right, bottom).
struct Rect {
    int left = 0, top = 0, right = 0, bottom = 0;

    int width() const { return right - left; }
    int height() const { return bottom - top; }
    bool empty() const { return left >= right || top >= bottom; }
    friend Rect intersect(const Rect& a, const Rect& b) {
        return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
                std::min(a.bottom, b.bottom)};
    }
};

/// A value that is linear across the screen; x and y are pixels from the triangle's first vertex.
struct ScreenPlane {
    double value = 0, dx = 0, dy = 0;

    double at(double x, double y) const { return value + dx * x + dy * y; }
    double slope() const { return abs(dx) + abs(dy); }
};

/// A snapped triangle, or one part of a clipped one, wound so that its area is not negative.
struct ScreenTriangle {
    std::array<ScreenVertex, 3> vertices;
    std::array<Vec2d, 3> source;  // Each vertex as weights of the source triangle's second and third corners.
    std::int64_t area = 0;        // Doubled, in square subpixels.
    std::uint32_t id = 0;         // Of the source triangle.
    double error = 0;             // The greatest ClipVertex::error.
    double nearness_error = 0;    // The same of ClipVertex::nearness_error.
    double reach = 0;             // The furthest that a device may move any vertex, in pixels.
    Vec2d stretch{};              // How far such moves can stretch a step of one pixel in x and in y.

    Vec2d origin() const { return {vertices[0].x / double{subpixels}, vertices[0].y / double{subpixels}}; }

    /// The plane through three values at the vertices.
    ScreenPlane plane(double a, double b, double c) const {
        const double scale = subpixels / static_cast<double>(area);
        const auto& [v0, v1, v2] = vertices;
        return {a, ((b - a) * (v2.y - v0.y) - (c - a) * (v1.y - v0.y)) * scale,
                ((c - a) * (v1.x - v0.x) - (b - a) * (v2.x - v0.x)) * scale};
    }

    /// So thin that a device's own vertices could flip it, or give it any gradients.
    bool is_sliver() const { return stretch.x + stretch.y >= 0.5 || area == 0; }

    /// Moving the vertices by d moves the value at a pixel by at most spread() * d. A pixel near the triangle
    /// has barycentrics of total size 1 + 2k at most, and the move feeds back on them by a factor 1 / (1 -
    /// k).
    double spread() const { return (1 + 2 * (stretch.x + stretch.y)) / (1 - stretch.x - stretch.y); }

    /// The pixels whose centres a device's version of the triangle could cover.
    Rect pixel_box() const {
        const auto& [v0, v1, v2] = vertices;
        const int margin = reach > 0 ? static_cast<int>(min(reach, guard_band) * subpixels) + 1 : 0;
        const auto first = [margin](int a, int b, int c) {
            return (std::min({a, b, c}) - margin + subpixels / 2 - 1) >> subpixel_bits;
        };
        const auto end = [margin](int a, int b, int c) {
            return (std::max({a, b, c}) + margin + subpixels / 2) >> subpixel_bits;
        };
        return {first(v0.x, v1.x, v2.x), first(v0.y, v1.y, v2.y), end(v0.x, v1.x, v2.x),
                end(v0.y, v1.y, v2.y)};
    }
};

inline bool faces_front(const ScreenTriangle& triangle, const Projection& projection) {
    // The corners were swapped if their area on screen was negative.
    const Vec2d a = triangle.source[1] - triangle.source[0];
    const Vec2d b = triangle.source[2] - triangle.source[0];
    return (a.x * b.y - a.y * b.x) * projection.front_sign() > 0;
}

/// Twice the signed area between an edge and a pixel centre: exact, and positive inside.
struct Edge {
    std::int64_t value;  // At the starting pixel.
    std::int64_t step_x, step_y;

    Edge(const ScreenVertex& from, const ScreenVertex& to, int x, int y)
        : value(std::int64_t{to.x - from.x} * (y * subpixels + subpixels / 2 - from.y) -
                std::int64_t{to.y - from.y} * (x * subpixels + subpixels / 2 - from.x)),
          step_x(std::int64_t{from.y - to.y} * subpixels),
          step_y(std::int64_t{to.x - from.x} * subpixels) {}

    /// D3D11.3 3.4.2.1: only these edges own the centres that lie exactly on them.
    bool is_top_or_left() const { return step_x > 0 || (step_x == 0 && step_y > 0); }
};

inline std::array<Edge, 3> edges_at(const ScreenTriangle& triangle, int x, int y) {
    const auto& [v0, v1, v2] = triangle.vertices;
    return {Edge(v0, v1, x, y), Edge(v1, v2, x, y), Edge(v2, v0, x, y)};
}

}  // namespace gt

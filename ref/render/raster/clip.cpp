#include "render/raster/clip.hpp"

namespace gt {
namespace {

/// Always from the inner vertex, so that two triangles sharing an edge get the same bits and no crack.
PolygonVertex crossing(const PolygonVertex& inner, const PolygonVertex& outer, double inner_distance,
                       double outer_distance) {
    const double t = inner_distance / (inner_distance - outer_distance);
    const auto between = [t](double a, double b) { return a + t * (b - a); };
    const ClipVertex& a = inner.clip;
    const ClipVertex& b = outer.clip;
    return {{between(a.x, b.x), between(a.y, b.y), between(a.w, b.w), between(a.depth, b.depth), 0,
             between(a.nearness, b.nearness)},
            {between(inner.source.x, outer.source.x), between(inner.source.y, outer.source.y)}};
}

Polygon clip_to_plane(const Projection& projection, const Polygon& polygon, int plane) {
    Polygon kept;
    for (std::size_t i = 0; i < polygon.size() && kept.size() + 2 <= Polygon::capacity; ++i) {
        const PolygonVertex& from = polygon[i];
        const PolygonVertex& to = polygon[(i + 1) % polygon.size()];
        const double d_from = projection.distance(from.clip, plane);
        const double d_to = projection.distance(to.clip, plane);
        if (d_from >= 0) kept.push_back(from);
        if (d_from >= 0 && d_to < 0) kept.push_back(crossing(from, to, d_from, d_to));
        if (d_from < 0 && d_to >= 0) kept.push_back(crossing(to, from, d_to, d_from));
    }
    return kept;
}

}  // namespace

Polygon clip_triangle(const Projection& projection, const ClipVertex& a, const ClipVertex& b,
                      const ClipVertex& c) {
    Polygon polygon{{a, {0, 0}}, {b, {1, 0}}, {c, {0, 1}}};
    for (int plane = 0; plane < Projection::clip_planes; ++plane)
        polygon = clip_to_plane(projection, polygon, plane);
    // Cancellation can leave a vertex outside when the triangle dwarfs the near distance 1e15 times.
    const auto in_range = [](const PolygonVertex& v) {
        return max(abs(v.clip.x), abs(v.clip.y)) < 32767 * v.clip.w;
    };
    return std::ranges::all_of(polygon, in_range) ? polygon : Polygon{};
}

}  // namespace gt

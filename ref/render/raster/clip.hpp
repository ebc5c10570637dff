#pragma once

#include "core/math/few.hpp"
#include "render/raster/triangle.hpp"
#include "scene/render_state.hpp"

namespace gt {

struct PolygonVertex {
    ClipVertex clip;
    Vec2d source;
};

/// Each plane adds at most one vertex; rounding can make a polygon slightly concave and add another.
using Polygon = Few<PolygonVertex, 3 + 2 * Projection::clip_planes>;

/// The part of a triangle inside the near and far planes and the guard band, in homogeneous coordinates.
Polygon clip_triangle(const Projection& projection, const ClipVertex& a, const ClipVertex& b,
                      const ClipVertex& c);

/// Fixes the winding. False if no device would draw the triangle.
inline bool orient(ScreenTriangle& triangle, const Projection& projection, Cull cull) {
    auto& [v0, v1, v2] = triangle.vertices;
    const std::int64_t area =
        std::int64_t{v1.x - v0.x} * (v2.y - v0.y) - std::int64_t{v2.x - v0.x} * (v1.y - v0.y);
    if (area < 0) {
        std::swap(v1, v2);
        std::swap(triangle.source[1], triangle.source[2]);
    }
    triangle.area = std::abs(area);
    const bool drawn =
        cull == Cull::none ? area != 0 : area * projection.front_sign() * (cull == Cull::back ? 1 : -1) > 0;
    if (!projection.has_tolerances()) return drawn;

    // Each vertex's own reach, times the gradient of its barycentric: one on the near plane moves far but
    // weighs little.
    const double scale = subpixels / max(static_cast<double>(triangle.area), 1e-9);
    for (std::size_t k = 0; k < 3; ++k) {
        const ScreenVertex& next = triangle.vertices[(k + 1) % 3];
        const ScreenVertex& last = triangle.vertices[(k + 2) % 3];
        const double reach =
            projection.snap_reach() + triangle.error * projection.pixels_per_unit() * triangle.vertices[k].q;
        triangle.reach = max(triangle.reach, reach);
        triangle.stretch = triangle.stretch + Vec2d{reach * scale * std::abs(next.y - last.y),
                                                    reach * scale * std::abs(next.x - last.x)};
    }
    return drawn || triangle.is_sliver();
}

/// Clips, snaps and culls one triangle, and calls `emit` with each part that is left.
template <class Emit>
void set_up_triangle(const Projection& projection, const ProjectedVertex& a, const ProjectedVertex& b,
                     const ProjectedVertex& c, std::uint32_t id, Cull cull, const Emit& emit) {
    if ((a.outside & b.outside & c.outside) != 0) return;
    const double error = max(a.clip.error, max(b.clip.error, c.clip.error));
    const double nearness_error =
        max(a.clip.nearness_error, max(b.clip.nearness_error, c.clip.nearness_error));
    if ((a.outside | b.outside | c.outside) == 0) {
        ScreenTriangle whole{
            {a.screen, b.screen, c.screen}, {{{0, 0}, {1, 0}, {0, 1}}}, 0, id, error, nearness_error};
        if (orient(whole, projection, cull)) emit(whole);
        return;
    }
    const Polygon polygon = clip_triangle(projection, a.clip, b.clip, c.clip);
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        ScreenTriangle part{{Projection::snap(polygon[0].clip), Projection::snap(polygon[i - 1].clip),
                             Projection::snap(polygon[i].clip)},
                            {polygon[0].source, polygon[i - 1].source, polygon[i].source},
                            0,
                            id,
                            error,
                            nearness_error};
        if (orient(part, projection, cull)) emit(part);
    }
}

}  // namespace gt

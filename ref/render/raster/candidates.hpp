#pragma once

#include <limits>
#include <optional>

#include "render/raster/cover.hpp"
#include "render/raster/cuts.hpp"

/// A device snaps and transforms vertices a little differently, so near an edge either triangle may win,
/// and near an intersection either surface. Coverage has three answers here: surely, maybe, and no.
namespace gt {

inline constexpr double nowhere = -std::numeric_limits<double>::infinity();

/// Past this relative change of 1 / w in one pixel, a quad's helper pixels near the triangle's horizon
/// and the first-order error terms of render/interpolator.hpp no longer hold.
inline constexpr double steepest_perspective = 0.25;

/// With more rivals than this at a pixel, pairing their edges would cost too much, and is left out.
inline constexpr std::size_t most_paired = 48;

struct CoverCandidate {
    Interval<double> nearness;
    std::uint32_t triangle;
    std::int32_t next;         // In the pixel's list, or -1.
    std::uint8_t close_edges;  // Bit k: the device might put the pixel outside edge k.
    bool unbounded;
};

/// The range of a triangle's nearness at a pixel.
class DepthRange {
public:
    DepthRange(const ScreenTriangle& triangle, const Projection& projection)
        : snap_reach_(projection.snap_reach()),
          reach_per_q_(triangle.error * projection.pixels_per_unit()),
          sliver_(triangle.is_sliver()),
          perspective_(!projection.camera().orthographic),
          origin_(triangle.origin() - Vec2d{0.5, 0.5}) {
        if (sliver_) return;
        const auto& [v0, v1, v2] = triangle.vertices;
        plane_ = triangle.plane(v0.nearness, v1.nearness, v2.nearness);
        q_ = triangle.plane(v0.q, v1.q, v2.q);
        const double per_pixel = plane_.slope() * triangle.spread();
        fixed_ = per_pixel * snap_reach_ + projection.depth_step();
        per_q_ = per_pixel * reach_per_q_ + triangle.nearness_error;
        per_q_squared_ =
            perspective_ ? triangle.error : 4 * triangle.error;  // A linear buffer spans the whole scene.
    }

    CoverCandidate at(int x, int y, std::uint32_t triangle, unsigned close_edges) const {
        // llvmpipe covers with snapped vertices and interpolates from unsnapped ones. Those may lie as good
        // as in line, so a hidden sliver can be extrapolated to the front.
        if (sliver_) return {{nowhere, -nowhere}, triangle, -1, 7, true};
        const double nearness = plane_.at(x - origin_.x, y - origin_.y);
        const double q = q_.at(x - origin_.x, y - origin_.y);
        const bool unbounded = q_.slope() > steepest_perspective * q;
        return {
            give_or_take(Interval<double>(nearness), fixed_ + abs(q) * (per_q_ + abs(q) * per_q_squared_)),
            triangle, -1, static_cast<std::uint8_t>(close_edges), unbounded};
    }

    /// How far the triangle can move at one pixel: the reach at that depth, over 1 - stretch, which is above
    /// a half.
    double local_reach(int x, int y) const {
        if (sliver_ || !perspective_) return guard_band;
        return 2 * (snap_reach_ + reach_per_q_ * max(q_.at(x - origin_.x, y - origin_.y), 0));
    }

private:
    double snap_reach_, reach_per_q_;
    bool sliver_;
    bool perspective_;
    Vec2d origin_;
    ScreenPlane plane_, q_;
    double fixed_ = 0, per_q_ = 0, per_q_squared_ = 0;
};

inline std::int64_t edge_margin(const Edge& edge, double reach) {
    return static_cast<std::int64_t>(min(reach, guard_band) *
                                     static_cast<double>(std::abs(edge.step_x) + std::abs(edge.step_y))) +
           1;
}

/// How far each edge function can change. An edge's margin depends on its own ends, so both its triangles
/// agree.
inline std::array<std::int64_t, 3> edge_margins(const ScreenTriangle& triangle,
                                                const std::array<Edge, 3>& edges,
                                                const Projection& projection) {
    std::array<std::int64_t, 3> margins{};
    const bool sliver = triangle.is_sliver();
    for (std::size_t k = 0; k < 3; ++k) {
        const double q = max(triangle.vertices[k].q, triangle.vertices[(k + 1) % 3].q);
        const double reach =
            sliver ? triangle.reach
                   : projection.snap_reach() + triangle.error * projection.pixels_per_unit() * q;
        margins[k] = edge_margin(edges[k], reach);
    }
    return margins;
}

/// The edges that a device might put a pixel outside of, or nothing if it is surely outside one. `shifted`
/// holds the edge functions plus their margins. An edge that runs to the near plane has a large margin, which
/// holds only there.
inline std::optional<unsigned> close_edges(const std::array<std::int64_t, 3>& shifted,
                                           const std::array<std::int64_t, 3>& margins,
                                           const std::array<Edge, 3>& edges, double local_reach) {
    unsigned close = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        const std::int64_t value = shifted[k] - margins[k];
        const std::int64_t margin = std::min(margins[k], edge_margin(edges[k], local_reach));
        if (value < -margin) return std::nullopt;
        if (value <= margin) close |= 1U << k;
    }
    return close;
}

/// Calls visit(x, y, candidate) for each pixel of `box` that the triangle may cover, in the rows that are
/// wanted.
template <class Visit>
void for_each_candidate(const Tile& tile, const Rect& box, const Projection& projection,
                        const ScreenTriangle& triangle, std::uint32_t index, const Visit& visit) {
    std::array<Edge, 3> edges = edges_at(triangle, box.left, box.top);
    const std::array<std::int64_t, 3> margins = edge_margins(triangle, edges, projection);
    const DepthRange depth(triangle, projection);
    const std::uint64_t columns = tile.columns(box);
    std::vector<Cut> thin;
    drift_of(triangle, projection, &thin);
    const auto candidate_at = [&](int x, int y, unsigned close) {
        CoverCandidate candidate = depth.at(x, y, index, close);
        for (const Cut& cut : thin)
            candidate.unbounded = candidate.unbounded ||
                                  cut.holds({x + 0.5, y + 0.5}, min(triangle.reach, depth.local_reach(x, y)));
        return candidate;
    };

    for (int y = box.top; y < box.bottom; ++y) {
        if ((tile.wanted[y - tile.rect.top] & columns) != 0) {
            std::int64_t a = edges[0].value + margins[0];
            std::int64_t b = edges[1].value + margins[1];
            std::int64_t c = edges[2].value + margins[2];
            for (int x = box.left; x < box.right; ++x) {
                if ((a | b | c) >= 0) {
                    const bool inside = a > 2 * margins[0] && b > 2 * margins[1] && c > 2 * margins[2];
                    const std::optional<unsigned> close =
                        inside ? 0U : close_edges({a, b, c}, margins, edges, depth.local_reach(x, y));
                    if (close) visit(x, y, candidate_at(x, y, *close));
                }
                a += edges[0].step_x;
                b += edges[1].step_x;
                c += edges[2].step_x;
            }
        }
        for (Edge& edge : edges) edge.value += edge.step_y;
    }
}

inline bool same_vertex(const ScreenVertex& a, const ScreenVertex& b) {
    return a.x == b.x && a.y == b.y && a.nearness == b.nearness;
}

/// Whether `other` shares edge k of a triangle, and lies on its far side.
inline bool lies_across(const ScreenTriangle& other, const ScreenTriangle& of, std::size_t k) {
    for (std::size_t j = 0; j < 3; ++j) {
        if (same_vertex(other.vertices[j], of.vertices[(k + 1) % 3]) &&
            same_vertex(other.vertices[(j + 1) % 3], of.vertices[k]))
            return true;
    }
    return false;
}

}  // namespace gt

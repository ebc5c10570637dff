#include <limits>

#include "render/raster/cover_order.hpp"

namespace gt {
namespace {

constexpr std::uint32_t nothing = ~0U;

struct VisibilityBuffer {
    std::array<double, std::size_t{tile_side} * tile_side> nearness;
    std::array<std::uint32_t, std::size_t{tile_side} * tile_side> triangle;
};

void draw_triangle(const Tile& tile, const Cover& cover, std::uint32_t index, Winner winner,
                   VisibilityBuffer& buffer) {
    const ScreenTriangle& triangle = cover.triangles[index];
    const bool whole = cover.holes.empty();
    const Rect box = intersect(triangle.pixel_box(), tile.rect);
    if (box.empty()) return;
    std::array<Edge, 3> edges = edges_at(triangle, box.left, box.top);
    for (Edge& edge : edges) edge.value -= edge.is_top_or_left() ? 0 : 1;
    const auto& [v0, v1, v2] = triangle.vertices;
    const ScreenPlane plane = winner == Winner::last ? ScreenPlane{1.0 * index}
                                                     : triangle.plane(v0.nearness, v1.nearness, v2.nearness);
    const Vec2d origin = triangle.origin() - Vec2d{0.5, 0.5};
    const std::uint64_t columns = tile.columns(box);

    for (int y = box.top; y < box.bottom; ++y) {
        if ((tile.wanted[y - tile.rect.top] & columns) != 0) {
            const int row = (y - tile.rect.top) * tile.rect.width() - tile.rect.left;
            const double row_nearness = plane.value + plane.dy * (y - origin.y);
            std::int64_t a = edges[0].value;
            std::int64_t b = edges[1].value;
            std::int64_t c = edges[2].value;
            for (int x = box.left; x < box.right; ++x) {
                if ((a | b | c) >= 0) {
                    const double nearness = row_nearness + plane.dx * (x - origin.x);
                    if (nearness > buffer.nearness[row + x] && (whole || !cover.is_hole(x, y, index))) {
                        buffer.nearness[row + x] = nearness;
                        buffer.triangle[row + x] = index;
                    }
                }
                a += edges[0].step_x;
                b += edges[1].step_x;
                c += edges[2].step_x;
            }
        }
        for (Edge& edge : edges) edge.value += edge.step_y;
    }
}

}  // namespace

void cover_exactly(const Tile& tile, Cover& cover) { cover_exactly(tile, Winner::nearest, cover); }

void cover_exactly(const Tile& tile, Winner winner, Cover& cover) {
    const Rect& rect = tile.rect;
    const int pixels = rect.width() * rect.height();
    VisibilityBuffer buffer;
    std::fill_n(buffer.nearness.begin(), pixels, -std::numeric_limits<double>::infinity());
    std::fill_n(buffer.triangle.begin(), pixels, nothing);
    for (std::uint32_t i = 0; i < cover.triangles.size(); ++i) draw_triangle(tile, cover, i, winner, buffer);

    cover.sky.clear();
    cover.unbounded.clear();
    cover.fragments.resize(pixels);
    Fragment* next = cover.fragments.data();
    for_each_wanted(tile, [&](int x, int y, int pixel) {
        const Fragment fragment{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y),
                                buffer.triangle[pixel]};
        if (fragment.triangle == nothing) {
            cover.sky.push_back(fragment);
        } else {
            *next++ = fragment;
        }
    });
    cover.fragments.resize(next - cover.fragments.data());
}

}  // namespace gt

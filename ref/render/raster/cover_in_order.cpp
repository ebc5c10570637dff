#include "render/raster/cover_in_order.hpp"

#include <numeric>

#include "render/raster/candidates.hpp"

namespace gt {
namespace {

/// Each has a row of results, so this bounds a tile's memory under any overdraw.
constexpr std::size_t most_coverings = std::size_t{1} << 15U;

void add_exact_coverings(const Tile& tile, const Rect& box, const ScreenTriangle& triangle,
                         std::uint32_t index, std::vector<Covering>& found) {
    const auto& [v0, v1, v2] = triangle.vertices;
    const ScreenPlane plane = triangle.plane(v0.nearness, v1.nearness, v2.nearness);
    const Vec2d origin = triangle.origin() - Vec2d{0.5, 0.5};
    const auto inside = [](const Edge& edge) { return edge.value >= (edge.is_top_or_left() ? 0 : 1); };
    for (int y = box.top; y < box.bottom; ++y) {
        std::array<Edge, 3> edges = edges_at(triangle, box.left, y);
        for (int x = box.left; x < box.right; ++x) {
            if (inside(edges[0]) && inside(edges[1]) && inside(edges[2]) && tile.wants(x, y)) {
                found.push_back({{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y), index},
                                 plane.at(x - origin.x, y - origin.y)});
            }
            for (Edge& edge : edges) edge.value += edge.step_x;
        }
    }
}

/// Keeps the order at each pixel.
void sort_by_pixel(const Rect& rect, std::vector<Covering>& found) {
    const auto pixel = [&](const Covering& c) {
        return (c.fragment.y - rect.top) * rect.width() + c.fragment.x - rect.left;
    };
    if (found.size() < tile_side) return void(std::ranges::stable_sort(found, {}, pixel));
    std::vector<std::uint32_t> next(rect.width() * rect.height() + 1);
    for (const Covering& c : found) ++next[pixel(c) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<Covering> sorted(found.size());
    for (const Covering& c : found) sorted[next[pixel(c)]++] = c;
    found.swap(sorted);
}

/// How many of a pixel's coverings, from the first, close each other's close edges. 0 if no such number do.
std::uint32_t sealed_group(std::span<const Covering> at_pixel, std::span<const ScreenTriangle> triangles) {
    std::size_t size = 1;
    for (std::size_t i = 0; i < size; ++i) {
        const Covering& member = at_pixel[i];
        if (member.unbounded || (i > 0 && member.close_edges == 0)) return 0;
        std::size_t first_neighbour = i;
        for (std::size_t k = 0; k < 3; ++k) {
            if ((member.close_edges >> k & 1U) == 0) continue;
            const auto other = std::ranges::find_if(at_pixel, [&](const Covering& c) {
                return lies_across(triangles[c.fragment.triangle], triangles[member.fragment.triangle], k);
            });
            if (other == at_pixel.end()) return 0;
            const auto place = static_cast<std::size_t>(other - at_pixel.begin());
            size = std::max(size, place + 1);
            first_neighbour = std::min(first_neighbour, place);
        }
        // One that joins nothing before it may belong to another layer of triangles.
        const auto touches = [&](const Covering& c) {
            return std::ranges::any_of(triangles[c.fragment.triangle].vertices, [&](const ScreenVertex& a) {
                return std::ranges::any_of(triangles[member.fragment.triangle].vertices,
                                           [&](const ScreenVertex& b) { return same_vertex(a, b); });
            });
        };
        const auto repeats = [&](const Covering& c) {
            return std::ranges::is_permutation(triangles[c.fragment.triangle].vertices,
                                               triangles[member.fragment.triangle].vertices, same_vertex);
        };
        if (i > 0 && first_neighbour == i && !touches(at_pixel[0])) return 0;
        if (std::ranges::any_of(at_pixel.first(i), repeats)) return 0;
    }
    return static_cast<std::uint32_t>(size);
}

void find_groups(std::span<const ScreenTriangle> triangles, std::span<Covering> found) {
    while (!found.empty()) {
        Covering& first = found[0];
        if (first.close_edges != 0) {
            std::size_t count = 1;
            while (count < std::min(found.size(), most_paired) &&
                   found[count].fragment.x == first.fragment.x && found[count].fragment.y == first.fragment.y)
                ++count;
            const std::uint32_t size = sealed_group(found.first(count), triangles);
            first.sure = size > 0;
            first.group = std::max(size, 1U);
        }
        found = found.subspan(first.group);
    }
}

}  // namespace

std::uint32_t cover_in_order(const Tile& tile, const Rect& area, const Projection& projection,
                             std::span<const ScreenTriangle> triangles, std::uint32_t first,
                             std::vector<Covering>& found) {
    found.clear();
    std::uint32_t index = first;
    for (; index < triangles.size() && found.size() < most_coverings; ++index) {
        const ScreenTriangle& triangle = triangles[index];
        const Rect box = intersect(intersect(triangle.pixel_box(), tile.rect), area);
        if (box.empty()) continue;
        if (!projection.has_tolerances()) {
            add_exact_coverings(tile, box, triangle, index, found);
            continue;
        }
        for_each_candidate(
            tile, box, projection, triangle, index, [&](int x, int y, const CoverCandidate& c) {
                if (tile.wants(x, y)) {
                    found.push_back({{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y), index},
                                     c.nearness,
                                     c.close_edges,
                                     c.unbounded});
                }
            });
    }
    sort_by_pixel(tile.rect, found);
    find_groups(triangles, found);
    return index;
}

}  // namespace gt

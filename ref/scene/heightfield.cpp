#include "scene/heightfield.hpp"

#include <algorithm>
#include <array>

namespace gt {
namespace {

Vec3<double, Ground> packed_face_normal(const Heightfield& ground, int i, int j) {
    // The six vertices that share an edge with this one, in turn about it.
    constexpr std::array<std::array<int, 2>, 6> ring{{{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}}};
    Vec3<double, Ground> sum;
    for (std::size_t k = 0; k < ring.size(); ++k) {
        const auto [ax, ay] = ring[k];
        const auto [bx, by] = ring[(k + 1) % ring.size()];
        if (i + std::min(ax, bx) < 0 || i + std::max(ax, bx) >= ground.columns) continue;
        if (j + std::min(ay, by) < 0 || j + std::max(ay, by) >= ground.rows) continue;
        const auto centre = ground.vertex(i, j);
        sum = sum + normalize(cross(ground.vertex(i + ax, j + ay) - centre,
                                    ground.vertex(i + bx, j + by) - centre));
    }
    const auto stored = [](double n) { return floor(127.5 * (n + 1) + 0.5) / 127.5 - 1; };
    const auto exact = normalize(sum);
    const double x = stored(exact.x);
    const double y = stored(exact.y);
    return normalize(Vec3<double, Ground>{x, y, sqrt(max(1 - x * x - y * y, 0.0))});
}

}  // namespace

Vec3<double, Ground> Heightfield::vertex_normal(int i, int j) const {
    if (normals == VertexNormals::unreal) return packed_face_normal(*this, i, j);
    const auto across = vertex(std::min(i + 1, columns - 1), j) - vertex(std::max(i - 1, 0), j);
    const auto down = vertex(i, std::min(j + 1, rows - 1)) - vertex(i, std::max(j - 1, 0));
    return normalize(cross(across, down));
}

double Heightfield::height_at(Vec2d point) const {
    const double x = saturate(point.x / extent.x) * (columns - 1);
    const double y = saturate(point.y / extent.y) * (rows - 1);
    const int i = std::min(static_cast<int>(x), columns - 2);
    const int j = std::min(static_cast<int>(y), rows - 2);
    const double u = x - i;
    const double v = y - j;
    const double side = u > v ? height(i + 1, j) : height(i, j + 1);
    return height(i, j) + max(u, v) * (side - height(i, j)) + min(u, v) * (height(i + 1, j + 1) - side);
}

}  // namespace gt

#include "scene/heightfield.hpp"

#include <algorithm>

namespace gt {

Vec3<double, Ground> Heightfield::vertex_normal(int i, int j) const {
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

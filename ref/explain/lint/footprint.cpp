#include "explain/lint/footprint.hpp"

namespace gt {
namespace {

/// Above 0 if `point` lies to the left of the way from `from` to `to`.
double side_of(Vec2d from, Vec2d to, Vec2d point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

}  // namespace

VolumeFootprint::VolumeFootprint(const Volume& volume)
    : origin_{volume.origin.x, volume.origin.y},
      u_{volume.u_axis().x, volume.u_axis().y},
      v_{volume.v_axis().x, volume.v_axis().y},
      size_{volume.size.x, volume.size.y} {}

bool VolumeFootprint::contains(Vec2d point) const {
    const Vec2d offset = point - origin_;
    const double u = offset.x * u_.x + offset.y * u_.y;
    const double v = offset.x * v_.x + offset.y * v_.y;
    return u >= 0 && u < size_.x && v >= 0 && v < size_.y;
}

Vec2d VolumeFootprint::at(Vec2d uv) const {
    const double u = uv.x * size_.x;
    const double v = uv.y * size_.y;
    return origin_ + Vec2d{u * u_.x + v * v_.x, u * u_.y + v * v_.y};
}

double VolumeFootprint::area_shared_with(const VolumeFootprint& other) const {
    const auto own = corners();
    const auto edges = other.corners();
    std::vector<Vec2d> shared(own.begin(), own.end());
    for (std::size_t edge = 0; edge < 4; ++edge) {  // Sutherland and Hodgman.
        std::vector<Vec2d> kept;
        for (std::size_t i = 0; i < shared.size(); ++i) {
            const Vec2d a = shared[i];
            const Vec2d b = shared[(i + 1) % shared.size()];
            const double side_a = side_of(edges[edge], edges[(edge + 1) % 4], a);
            const double side_b = side_of(edges[edge], edges[(edge + 1) % 4], b);
            if (side_a >= 0) kept.push_back(a);
            if ((side_a >= 0) != (side_b >= 0)) {
                const double t = side_a / (side_a - side_b);
                kept.push_back({mix(a.x, b.x, t), mix(a.y, b.y, t)});
            }
        }
        shared = std::move(kept);
    }
    double area = 0;
    for (std::size_t i = 2; i < shared.size(); ++i) area += side_of(shared[0], shared[i - 1], shared[i]) / 2;
    return area;
}

std::vector<VolumeFootprint> footprints(std::span<const Volume> volumes) {
    return {volumes.begin(), volumes.end()};
}

Image plan_picture(const Heightfield& ground, std::span<const Volume> volumes, const GroundRect& region,
                   const std::function<bool(Vec2d)>& marked) {
    const std::vector<VolumeFootprint> covered = footprints(volumes);
    return sketch(region.size(), [&](Vec2d uv) {
        const Vec2d point = region.at(uv);
        Rgb<double> colour = relief(ground, point);
        for (const VolumeFootprint& footprint : covered) {
            if (footprint.contains(point)) colour = mix(colour, Rgb<double>{0.2, 0.5, 1}, 0.3);
        }
        return marked(point) ? mix(colour, fault_red, 0.65) : colour;
    });
}

}  // namespace gt

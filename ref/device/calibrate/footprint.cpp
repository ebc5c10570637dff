#include "device/calibrate/footprint.hpp"

#include <cmath>

namespace gt::gl {

Footprint Footprint::random(Bench& bench, double least, double most) {
    // Approximate lengths are at their worst along axes and diagonals, so a quarter of angles lie just there.
    const auto vector = [&](double length) {
        const double angle = bench.random() < 0.25 ? 45 * floor(bench.random(0, 8)) : bench.random(0, 360);
        return Vec2d{length * cos_degrees(angle), length * sin_degrees(angle)};
    };
    const double longer = exp2(bench.random(least, most));
    const double shorter = longer * exp2(-6 * square(bench.random()));
    const Vec2d first = vector(longer);
    const Vec2d second = vector(shorter);
    return bench.random() < 0.5 ? Footprint{first, second} : Footprint{second, first};
}

double Footprint::longer_derivative() const { return max(std::hypot(dx.x, dx.y), std::hypot(dy.x, dy.y)); }

Vec2d Footprint::major_axis() const {
    // The direction on screen that is stretched most.
    const double turn = 0.5 * atan2_degrees(2 * (dx.x * dy.x + dx.y * dy.y),
                                            square(dx.x) + square(dx.y) - square(dy.x) - square(dy.y));
    const double c = cos_degrees(turn);
    const double s = sin_degrees(turn);
    return {c * dx.x + s * dy.x, c * dx.y + s * dy.y};
}

double Footprint::major() const {
    const Vec2d axis = major_axis();
    return std::hypot(axis.x, axis.y);
}

double Footprint::minor() const { return abs(dx.x * dy.y - dx.y * dy.x) / major(); }

void Footprint::append_quad(std::vector<Probe>& probes, Vec2d uv, Vec2d texture_size, double bias) const {
    const Float4 g{static_cast<float>(dx.x / texture_size.x), static_cast<float>(dx.y / texture_size.y),
                   static_cast<float>(dy.x / texture_size.x), static_cast<float>(dy.y / texture_size.y)};
    for (const double y : {0.0, 1.0}) {
        for (const double x : {0.0, 1.0}) {
            probes.push_back({static_cast<float>(uv.x + x * g[0] + y * g[2]),
                              static_cast<float>(uv.y + x * g[1] + y * g[3]), static_cast<float>(bias), g});
        }
    }
}

}  // namespace gt::gl

#pragma once

#include <array>

#include "core/math/interval.hpp"

/// Biplanar mapping after Inigo Quilez: the two strongest of three projections. See docs/terrain400.md.
namespace gt {

/// For each axis, whether it is the strongest and whether it is the weakest.
template <class Real>
struct AxisRanks {
    std::array<ConditionOf<Real>, 3> major, minor;
};

template <class Real>
AxisRanks<Real> rank_axes(const Vec3<Real, Map>& normal) {
    const Real x = abs(normal.x);
    const Real y = abs(normal.y);
    const Real z = abs(normal.z);
    const auto major_x = x > y && x > z;
    const auto major_y = !major_x && y > z;
    const auto all_equal = !(x > y) && !(y > z) && !(z > x);  // The original has no median axis here.
    const auto minor_x = x < y && x < z;
    const auto minor_y = !minor_x && (y < z || all_equal);
    return {{major_x, major_y, !major_x && !major_y}, {minor_x, minor_y, !minor_x && !minor_y}};
}

/// The weights of the projections along x, y and z, before they are divided by their sum.
template <class Real>
std::array<Real, 3> biplanar_weights(const Vec3<Real, Map>& normal, double sharpness) {
    constexpr double threshold = 0.5773;  // Just under 1 / sqrt(3), the least a unit vector's major axis has.
    const AxisRanks<Real> ranks = rank_axes(normal);
    std::array<Real, 3> weights;
    for (int axis = 0; axis < 3; ++axis) {
        const Real strength = saturate((abs(normal[axis]) - threshold) / (1 - threshold));
        weights[axis] =
            select(ranks.minor[axis], Real(0.0), sharpness == 8 ? strength : power(strength, sharpness / 8));
    }
    const auto none = !(weights[0] + weights[1] + weights[2] > 0.0);
    for (int axis = 0; axis < 3; ++axis)
        weights[axis] = select(none && ranks.major[axis], Real(1.0), weights[axis]);
    return weights;
}

/// x reads (z, y), y reads (x, z) and z reads (x, y).
template <class Real>
Vec2<Real> project(const Vec3<Real, Map>& p, int axis) {
    return {axis == 0 ? p.z : p.x, axis == 1 ? p.z : p.y};
}

}  // namespace gt

#pragma once

#include "core/math/vec.hpp"

namespace gt {

/// For vectors of any length. Unlike acos of the dot product, it stays accurate near 0.
template <class Space>
double degrees_between(const Vec3<double, Space>& a, const Vec3<double, Space>& b) {
    return atan2_degrees(length(cross(a, b)), dot(a, b));
}

}  // namespace gt

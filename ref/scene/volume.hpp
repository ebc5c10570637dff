#pragma once

#include "core/math/vec.hpp"

namespace gt {

enum class PageStorage { exact, unorm8, bc };

/// A colour volume and its height volume.
struct Volume {
    Vec3<double, Ground> origin;  // The minimum corner, about which yaw turns.
    Vec3<double, Ground> size;
    double yaw = 0;        // Degrees, from the first ground axis towards the second.
    int tile_count = 256;  // Along the longer side; a power of two.
    int tile_size = 256;   // A power of two, at least 8.
    int border = 4;        // Even.
    int pool = 1024;       // Pages that can be resident; at least 1.
    PageStorage storage = PageStorage::unorm8;
    bool clamp_height =
        false;  // Ground outside the height range is drawn with a clamped height, not skipped.
    bool stochastic_level =
        false;  // Bounds accept the level on either side of the LOD, not just the nearest.

    Vec3<double, Ground> u_axis() const { return {cos_degrees(yaw), sin_degrees(yaw), 0}; }
    Vec3<double, Ground> v_axis() const { return {-sin_degrees(yaw), cos_degrees(yaw), 0}; }
};

}  // namespace gt

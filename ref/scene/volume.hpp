#pragma once

#include "core/math/vec.hpp"

namespace gt {

enum class PageStorage { exact, unorm8, bc };

/// Unreal's content types. All but the first also hold the sign of the normal's z.
enum class PageContent {
    roughness,  // Base Color, Normal, Roughness: BC1 and BC3.
    specular,   // Base Color, Normal, Roughness, Specular: two BC3, with the normal in their alphas.
    ycocg       // Its YCoCg variants: BC3, BC5, and BC1 or with a mask BC3.
};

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
    PageContent content = PageContent::roughness;
    double normal_zero = 127.5;  // A component n is stored as the code normal_zero * (n + 1).
    bool rounded_grid = false;   // The short side's pages follow round(log2 aspect), not its floor.
    int level_anisotropy = 1;  // The LOD is log2 max(shorter derivative, longer / this). Reads stay bilinear.
    double level_noise = 0;    // A device may add up to this to each pixel's LOD, either way.

    Vec3<double, Ground> u_axis() const { return {cos_degrees(yaw), sin_degrees(yaw), 0}; }
    Vec3<double, Ground> v_axis() const { return {-sin_degrees(yaw), cos_degrees(yaw), 0}; }
};

}  // namespace gt

#pragma once

#include "core/toml/setting.hpp"
#include "scene/space.hpp"

namespace gt {

using GroundVector = Vec3<double, Ground>;

/// Where a rotation takes the first ground axis, the second, and up.
struct Orientation {
    GroundVector forward{1, 0, 0};
    GroundVector right{0, 1, 0};
    GroundVector up{0, 0, 1};
};

/// In degrees, as Unreal's rotator: yaw from the first ground axis towards the
/// second, then pitch nose up, then roll clockwise looking forward.
Orientation rotated(double pitch, double yaw, double roll);

/// From { pitch, yaw, roll }.
Orientation read_rotation(const Setting& rotation);

/// Level, or with the first ground axis to the right if `forward` is vertical.
Orientation looking_along(GroundVector forward);

constexpr double units_per_metre(Space space) { return space == Space::unreal ? 100 : 1; }

}  // namespace gt

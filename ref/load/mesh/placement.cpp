#include "load/mesh/placement.hpp"

namespace gt {

Orientation rotated(double pitch, double yaw, double roll) {
    const GroundVector heading{cos_degrees(yaw), sin_degrees(yaw), 0};
    const GroundVector vertical{0, 0, 1};
    const GroundVector right{-heading.y, heading.x, 0};
    const GroundVector up = vertical * cos_degrees(pitch) - heading * sin_degrees(pitch);
    return {.forward = heading * cos_degrees(pitch) + vertical * sin_degrees(pitch),
            .right = right * cos_degrees(roll) - up * sin_degrees(roll),
            .up = right * sin_degrees(roll) + up * cos_degrees(roll)};
}

Orientation read_rotation(const Setting& rotation) {
    rotation.allow({"pitch", "yaw", "roll"});
    const double pitch = rotation["pitch"].number(0);
    const double yaw = rotation["yaw"].number(0);
    return rotated(pitch, yaw, rotation["roll"].number(0));
}

Orientation looking_along(GroundVector forward) {
    forward = normalize(forward);
    const GroundVector level{-forward.y, forward.x, 0};
    const GroundVector right = length(level) < 1e-12 ? GroundVector{1, 0, 0} : normalize(level);
    return {.forward = forward, .right = right, .up = cross(forward, right)};
}

}  // namespace gt

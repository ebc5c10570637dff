#pragma once

#include <optional>

#include "core/math/vec.hpp"

namespace gt {

/// Linear in depth.
struct Fog {
    Rgb<double> colour;
    double start = 0;
    double end = 1;  // Above start.
};

/// The terrain's technique picks the lighting model for the whole scene: the game's, or Default Lit.
struct Light {
    Vec3d direction;  // Towards the sun. Used as given: unit from a scene file, as stored from a map.
    Rgb<double> colour{1, 1, 1};
    double intensity = 1;  // The game's multiplier L. Default Lit's irradiance is colour * intensity.
    Rgb<double> ambient{0.2, 0.2, 0.2};
    Rgb<double> shadow_fill{0, 0, 0};  // The game's model only.
    Rgb<double> sky{0.45, 0.6, 0.8};
    std::optional<Fog> fog;
};

}  // namespace gt

#pragma once

#include <string>
#include <string_view>

#include "explain/diagnose/diagnosis.hpp"
#include "scene/fault.hpp"

namespace gt {

/// A cause in the words of whoever wired the shader. Both start in lower case and have no full stop.
struct Advice {
    std::string_view symptom;
    std::string_view fix;
};

Advice fault_advice(Fault fault);

/// Causes beyond the catalogue of faults.
enum class Slip {
    flipped_vertically,
    red_blue_swapped,
    gamma_encoded,
    half_pixel_offset,
    no_blend,
    occlusion_switch,
    tint_placement,
    fade_curve,
    fade_inverted,
    page_height_offset,
    other_noise,
    normal_not_blended,
    fade_start_mistyped,
    fade_range_mistyped,
    noise_strength_mistyped,
    tint_mistyped,
    roughness_value_mistyped,
    transition_mistyped,
};

/// With its name and advice filled in.
Cause cause_of(Fault fault, std::vector<std::string> subjects = {});
Cause cause_of(Slip slip);

inline constexpr std::string_view no_blend_deciding_capture =
    "capture the mesh with the RVT's world height wired to its colour (the ground's height means that the "
    "switch is off, and a constant that the height pages are empty or no volume is there)";

/// The symptom of landscape-normal-tangent on a known slope.
std::string ignored_slope_symptom(double slope_degrees, bool colour_is_right);

}  // namespace gt

#pragma once

#include <array>
#include <string_view>

#include "core/math/functions.hpp"

namespace gt {

/// A display curve that a capture should not carry.
enum class Gamma { none, srgb, power_2_2 };

inline constexpr std::array gamma_curves{Gamma::srgb, Gamma::power_2_2};

inline std::string_view gamma_name(Gamma gamma) { return gamma == Gamma::srgb ? "sRGB" : "gamma 2.2"; }

inline double undo_gamma(Gamma gamma, double value) {
    if (gamma == Gamma::none) return value;
    return gamma == Gamma::srgb ? srgb_to_linear(value) : power(value, 2.2);
}

/// A normal reaches its render target, and so the curve, as (n + 1) / 2.
inline double undo_normal_gamma(Gamma gamma, double component) {
    return 2 * undo_gamma(gamma, (component + 1) / 2) - 1;
}

}  // namespace gt

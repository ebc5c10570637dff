#pragma once

#include <array>
#include <string_view>

#include "image/transfer.hpp"

namespace gt {

/// The display curves that a capture may carry by mistake.
inline constexpr std::array gamma_curves{Transfer::srgb, Transfer::gamma22};

inline std::string_view gamma_name(Transfer gamma) { return gamma == Transfer::srgb ? "sRGB" : "gamma 2.2"; }

inline double undo_gamma(Transfer gamma, double value) { return decode_value({.curve = gamma}, value); }

/// A normal reaches its render target, and so the curve, as (n + 1) / 2.
inline double undo_normal_gamma(Transfer gamma, double component) {
    return 2 * undo_gamma(gamma, (component + 1) / 2) - 1;
}

}  // namespace gt

#pragma once

#include <optional>
#include <string>

#include "render/render.hpp"

namespace gt {

/// Rounding can do anything at a threshold, so it may tell two programs apart on this share of the pixels.
inline constexpr double excusable_share = 0.001;

struct RewriteLoss {
    Plane half_widths;  // Of each pixel that has lost, and 0 elsewhere.
    std::string words;  // "it is undefined at 12 pixels ...", with the cause and the advice.
    std::string file;
    int line = 0;
};

/// Where a rewrite whose exact values are the approved ones is undefined and the approved shader is not; or
/// else where its arithmetic may err much more. `drawn` is how many pixels the scene draws.
std::optional<RewriteLoss> find_loss(const Scene& approved, const Scene& now, Tolerances rounding,
                                     double drawn, bool simd);

}  // namespace gt

#pragma once

#include "core/math/interval.hpp"

namespace gt {

/// The factor of a LandscapeLayerBlend height layer. See docs/rvt-blend.md.
template <class Real>
Real height_layer_factor(const Real& weight, const Real& height) {
    return clamp(2.0 * weight - 1.0 + height, 1e-4, 1);
}

}  // namespace gt

#pragma once

#include "core/math/interval.hpp"

/// How much of a mesh's surface is ground: 1 at its foot, 0 above the band. See docs/rvt-blend.md.
///
///     mask = 1 - sat((height above ground - fade_start) / fade_range)    height_fade
///     gate = 4 mask (1 - mask)                                           noise_gate
///     fade = sat(mask + noise_strength gate noise)                       dither_fade, then sat
///
/// mesh_fade in render/material/mesh_blend.hpp chains them.
namespace gt {

template <class Real>
Real height_fade(const Real& height_above_ground, double fade_start, double fade_range) {
    return 1.0 - saturate((height_above_ground - fade_start) / fade_range);
}

/// 1 in the middle of the band and 0 at its ends, so that the noise leaves those alone.
template <class Real>
Real noise_gate(const Real& mask) {
    return 4.0 * hump(mask);
}

/// Not yet saturated: at the default strength it spans -0.204 to 1.204.
template <class Real>
Real dither_fade(const Real& mask, const Real& gate, const Real& noise, double strength) {
    return mask + strength * gate * noise;
}

}  // namespace gt

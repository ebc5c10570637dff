#pragma once

#include "core/math/interval.hpp"
#include "render/shade/transition.hpp"

/// Terrain200's stacking. See docs/terrain200.md.
namespace gt {

/// How much of a layer covers what lies under it.
template <class Real>
Real splat_lerp(const Real& height, const Real& mask, double transition, double contrast) {
    const double blur = max(transition, transition_floor);
    const Real blurred = height * (1 - blur) + 0.5 * blur;
    const Real contrasted = (1 + contrast) * blurred - contrast / 2;
    const Real lead = give_or_take(contrasted + mask - 1.0 + blur / 2, 8 * float_unit);
    return select(mask > 0.0, select(mask < 1.0, saturate(lead / blur), Real(1.0)), Real(0.0));
}

/// The running z is kept, and the layer's is not used.
template <class Real>
Vec3<Real, Tangent> stack_normal(const Vec3<Real, Tangent>& below, const Vec3<Real, Tangent>& layer,
                                 const Real& cover) {
    const Real g = power(cover, 0.6);
    return select(cover > 0.0,
                  normalize(Vec3<Real, Tangent>{mix(below.x, layer.x, g), mix(below.y, layer.y, g), below.z}),
                  below);
}

/// The B techniques' share of the projection along x; the one along z has the rest.
template <class Real>
Real side_share(const Vec3<Real, Map>& map_normal) {
    const Real x = abs(map_normal.x) * square(map_normal.x);
    const Real z = abs(map_normal.z) * square(map_normal.z);
    const Real share = 1.0 / (1.0 + z / max(x, Real(1e-100)));  // x / (x + z), naming each once.
    return select(x + z < 1e-12, Real(0.5), share);
}

}  // namespace gt

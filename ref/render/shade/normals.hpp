#pragma once

#include "core/math/interval.hpp"

/// Decoding normals and taking them from one space to another.
namespace gt {

template <class Real>
Real to_signed(const Real& stored) {
    return 2.0 * stored - 1.0;
}

template <class Real>
Real to_stored(const Real& value) {
    return 0.5 * value + 0.5;
}

/// The third component of a unit vector.
template <class Real>
Real remaining_component(const Real& a, const Real& b) {
    return sqrt(saturate(give_or_take(1.0 - square(a) - square(b), 8 * float_unit)));
}

/// A Forged Alliance layer's normal map: all three channels, normalised.
template <class Real>
Vec3<Real, Tangent> decode_rgb_normal(const Real& r, const Real& g, const Real& b, bool green_up) {
    return normalize(
        Vec3<Real, Tangent>{to_signed(r), green_up ? -to_signed(g) : to_signed(g), to_signed(b)});
}

/// An Unreal normal map, which is BC5: z follows from x and y.
template <class Real>
Vec3<Real, Tangent> decode_rg_normal(const Real& r, const Real& g, bool green_up) {
    const Real x = to_signed(r);
    const Real y = to_signed(g);
    return {x, green_up ? -y : y, remaining_component(x, y)};
}

template <class Real>
Vec3<Real, Map> upright_normal(const Real& x, const Real& z) {
    return {x, remaining_component(x, z), z};
}

template <class Real, class Space>
struct TangentFrame {
    Vec3<Real, Space> tangent, bitangent, normal;

    Vec3<Real, Space> apply(const Vec3<Real, Tangent>& n) const {
        return normalize(tangent * n.x + bitangent * n.y + normal * n.z);
    }
};

/// A landscape's tangent follows the first ground axis.
template <class Real>
TangentFrame<Real, Ground> landscape_frame(const Vec3<Real, Ground>& vertex_normal) {
    const Vec3<Real, Ground> normal = normalize(vertex_normal);
    const Vec3<Real, Ground> tangent = normalize(Vec3<Real, Ground>{normal.z, Real(0.0), -normal.x});
    return {tangent, cross(normal, tangent), normal};
}

/// The game's matrix for tilting a detail normal d by the map normal b, which comes from upright_normal. It
/// is not a rotation: a rotation's middle row would be (-b.x, b.y, -b.z). With e = unit(b + up), the x row is
/// d.x + 2 e.x (e.y d.y - e.x d.x - e.z d.z), and the z row is alike. Putting e's own formula in gives the
/// form below, whose bounds are tighter.
template <class Real>
Vec3<Real, Map> combine_normals(const Vec3<Real, Map>& d, const Vec3<Real, Map>& b) {
    const Real level = b.x * d.x + b.z * d.z;
    const Real overlong =
        max(square(b.x) + square(b.z), Real(1.0));  // |b|^2; above 1 only in a broken map normal.
    const Real tilt = (d.y - level / (1.0 + b.y)) * (2.0 / (1.0 + overlong));
    return {d.x + b.x * tilt, level + b.y * d.y, d.z + b.z * tilt};
}

/// Unit length, or the fallback where the vector is too short to have a direction.
template <class Real, class Space>
Vec3<Real, Space> normalize_or(const Vec3<Real, Space>& v, const Vec3<Real, Space>& fallback) {
    return select(length(v) < 1e-6, fallback, normalize(v));
}

}  // namespace gt

#pragma once

#include <numbers>

#include "core/math/interval.hpp"
#include "render/shade/surface.hpp"

/// The two lighting models. See docs/terrain400.md and docs/rvt-blend.md.
namespace gt {

struct Sun {
    Vec3d direction;
    Rgb<double> colour;
    double intensity = 1;
    Rgb<double> ambient;
    Rgb<double> shadow_fill;
};

template <class Real>
struct Exposure {
    Vec3<Real> view;  // Unit, towards the camera.
    Real visibility = 1.0;
    Real occlusion = 1.0;
    Real underwater = 0.0;
    bool unit_normal = true;
};

template <class Real>
struct LightAngles {
    Real n_dot_l, n_dot_v, n_dot_h, v_dot_h;
};

template <class Real>
LightAngles<Real> light_angles(const Vec3<Real>& normal, const Exposure<Real>& exposure, const Sun& sun,
                               const auto& probe) {
    const Vec3<Real> half = normalize(exposure.view + broadcast<Real>(sun.direction));
    const Direction direction(normal);
    const auto n_dot = [&](const Vec3<Real>& v) {
        return exposure.unit_normal ? direction.dot(v) : dot(normal, v);
    };
    // A highlight magnifies the roundings of two normalisations and a dot product.
    const LightAngles<Real> angles{n_dot(broadcast<Real>(sun.direction)), n_dot(exposure.view),
                                   saturate(give_or_take(n_dot(half), 16 * float_unit)),
                                   saturate(dot(exposure.view, half))};
    probe("view", exposure.view);
    probe("n_dot_l", angles.n_dot_l);
    probe("n_dot_v", angles.n_dot_v);
    probe("n_dot_h", angles.n_dot_h);
    probe("occlusion", exposure.occlusion);
    return angles;
}

/// The GGX distribution a2 / (pi ((n.h)^2 (a2 - 1) + 1)^2).
template <class Real>
Real ggx(const Real& n_dot_h, const Real& a2) {
    return a2 / (std::numbers::pi * square(mix(Real(1.0), a2, square(n_dot_h))));
}

/// Schlick's g(x) is x / (x (1 - k) + k) with k = (roughness + 1)^2 / 8. This is the divisor of g(a) g(b).
template <class Real>
Real shadowing_divisor(const Real& a, const Real& b, const Real& roughness) {
    const Real k = square(roughness + 1.0) / 8.0;
    return mix(a, Real(1.0), k) * mix(b, Real(1.0), k);
}

template <class Real>
Rgb<Real> game_lighting(const Surface<Real, World>& surface, const Exposure<Real>& exposure, const Sun& sun,
                        const auto& probe) {
    const LightAngles<Real> angles = light_angles(surface.normal, exposure, sun, probe);
    const Real n_dot_l = max(angles.n_dot_l, Real(0.0));
    const Real n_dot_v = abs(angles.n_dot_v) + 0.001;
    const Real roughness = clamp(surface.roughness, 0.01, 1);

    const Real grazing = 1.0 - angles.v_dot_h;
    const Real fresnel =
        mix(0.04 * (1.0 - 0.9 * exposure.underwater), Real(1.0), square(square(grazing)) * grazing);
    const Real distribution = ggx(angles.n_dot_h, square(roughness));  // The game squares once, not twice.
    // The numerators of both g over the 4 n.v n.l + 0.0001 below them, naming the product once.
    const Real facing = 0.25 * (1.0 - 0.0001 / (4.0 * n_dot_v * n_dot_l + 0.0001));
    const Real specular =
        std::numbers::pi * distribution * fresnel * facing / shadowing_divisor(n_dot_v, n_dot_l, roughness);

    const Real sunlit = exposure.visibility * n_dot_l;
    Rgb<Real> direct;
    Rgb<Real> indirect;
    for (int c = 0; c < 3; ++c) {
        direct[c] =
            ((1.0 - fresnel) * surface.colour[c] + specular) * (sun.colour[c] * sun.intensity * sunlit);
        const Real fill = (1.0 - sun.colour[c] * sunlit - sun.ambient[c]) * sun.shadow_fill[c];
        indirect[c] = surface.colour[c] * (sun.ambient[c] * sun.intensity * exposure.occlusion + fill);
    }
    probe("sun_visibility", exposure.visibility);
    probe("fresnel", fresnel);
    probe("specular", specular);
    probe("direct", direct);
    probe("ambient", indirect);
    return direct + indirect;
}

/// Karis 2013, with metallic 0 and specular 0.5.
template <class Real>
Rgb<Real> default_lit(const Surface<Real, World>& surface, const Exposure<Real>& exposure, const Sun& sun,
                      const auto& probe) {
    const LightAngles<Real> angles = light_angles(surface.normal, exposure, sun, probe);
    const Real n_dot_l = saturate(angles.n_dot_l);
    const Real roughness = clamp(surface.roughness, 0.04, 1);

    const Real fresnel = 0.04 + 0.96 * exp2((-5.55473 * angles.v_dot_h - 6.98316) * angles.v_dot_h);
    const Real distribution = ggx(angles.n_dot_h, square(square(roughness)));
    const Real specular =
        distribution * fresnel / (4.0 * shadowing_divisor(saturate(angles.n_dot_v), n_dot_l, roughness));

    Rgb<Real> direct;
    Rgb<Real> indirect;
    for (int c = 0; c < 3; ++c) {
        const Real colour = saturate(surface.colour[c]);
        direct[c] = (colour * std::numbers::inv_pi + specular) * (sun.colour[c] * sun.intensity * n_dot_l);
        indirect[c] = colour * (sun.ambient[c] * exposure.occlusion);
    }
    probe("fresnel", fresnel);
    probe("specular", specular);
    probe("direct", direct);
    probe("ambient", indirect);
    return direct + indirect;
}

/// Direct3D 9's linear fog: the share of the surface's own colour that is left.
template <class Real>
Real fog_clearness(const Real& depth, double start, double end) {
    return saturate((end - depth) / (end - start));
}

}  // namespace gt

#pragma once

#include <optional>

#include "render/material/faf_common.hpp"
#include "render/shade/splat_lerp.hpp"

/// Terrain200 and its variants. See docs/terrain200.md.
namespace gt {

template <class Real>
struct Stratum200 {
    Surface<Real, Tangent> surface;
    Real height;
    Real alpha;
};

/// The atlas with the layer's gradients over 8, one level sharper than the true ones.
template <std::size_t N, class Real>
std::array<Real, N> read_atlas200(const Materials& m, std::size_t layer, const Footprint<Real>& footprint,
                                  double scale, double log2_scale, const Channels<N>& channels) {
    const Real lod = m.atlas.lod(footprint) - (log2_scale + 3);
    return read_atlas(m, layer, Vec2<Real>{footprint.at.x / scale, footprint.at.y / scale}, lod, channels);
}

template <class Real>
[[gnu::noinline]] Stratum200<Real> read_stratum200(const Materials& m, std::size_t j,
                                                   const Footprint<Real>& footprint, const auto& probe) {
    const Layer& layer = m.terrain.layers[j];
    const LayerSamplers& samplers = m.layers[j];
    const auto [r, g, b, alpha] = samplers.albedo.sample(footprint, rgba);
    const auto [x, y, z, unused] = samplers.normal.sample(footprint, rgba);
    const auto [roughness, near] =
        read_atlas200(m, j, footprint, layer.scale, samplers.log2_scale, Channels<2>{0, 1});
    const Real far = j == 0 ? near
                            : read_atlas200(m, j, footprint, layer.normal_scale, samplers.log2_normal_scale,
                                            Channels<1>{1})[0];
    const Stratum200<Real> stratum{
        {{r, g, b}, decode_rgb_normal(x, y, z, layer.green_up), roughness}, 0.5 * (near + far), alpha};
    if (probe.active()) {
        probe("uv", samplers.albedo.uv(footprint.at));
        probe("lod", samplers.albedo.lod(footprint));
        probe("layer_albedo", stratum.surface.colour);
        probe("layer_normal", stratum.surface.normal);
        probe("layer_roughness", roughness);
        probe("height", stratum.height);
    }
    return stratum;
}

template <class Real>
Stratum200<Real> read_rotated(const Materials& m, std::size_t j, const Footprint<Real>& top,
                              const auto& probe) {
    const auto turn = [](const Vec2<Real>& p, double cos, double sin) {
        return Vec2<Real>{cos * p.x + sin * p.y, cos * p.y - sin * p.x};
    };
    const auto [cos, sin] = m.terrain.rotation;
    const Footprint<Real> footprint(turn(top.at, cos, sin),
                                    {turn(top.gradients.ddx, cos, sin), turn(top.gradients.ddy, cos, sin)},
                                    m.device);
    Stratum200<Real> stratum = read_stratum200(m, j, footprint, probe);
    Vec3<Real, Tangent>& normal = stratum.surface.normal;
    const Vec2<Real> back = turn({normal.x, normal.y}, cos, -sin);
    normal = {back.x, back.y, normal.z};
    return stratum;
}

template <class Real>
Stratum200<Real> read_sides(const Materials& m, std::size_t j, const TerrainPoint<Real>& point,
                            const Real& share_x, const auto& probe) {
    probe("projection_axis", 0);
    const Stratum200<Real> x = read_stratum200(m, j, point.footprint(0, m.device), probe);
    probe("projection_axis", 2);
    const Stratum200<Real> z = read_stratum200(m, j, point.footprint(2, m.device), probe);
    return {mix(z.surface, x.surface, share_x), mix(z.height, x.height, share_x), x.alpha};
}

template <class Real>
TerrainSurface<Real> terrain200(const Materials& m, const TerrainPoint<Real>& point, bool exact_buffers,
                                const auto& probe) {
    const Masks<Real> masks = read_masks(m, point.top, probe);
    const Vec3<Real, Map> map_normal = read_map_normal(m, point.top);
    const Real share_x = m.terrain.technique.projected ? side_share(map_normal) : Real(0.0);
    if (m.terrain.technique.projected) {
        probe.stage("projections");
        probe("projection_weight", std::array{share_x, Real(0.0), 1.0 - share_x});
    }

    probe.stage(stratum_names[0]);
    const Stratum200<Real> lower = read_stratum200(m, 0, point.top, probe);
    Surface<Real, Tangent> blend = lower.surface;
    PerLayer<Real> shares{Real(1.0)};
    for (std::size_t j = 1; j < m.layers.size(); ++j) {
        const Real& mask = masks.strata[j - 1];
        if (!any(mask > 0.0) && !wants_weights(point, probe)) continue;
        probe.stage(stratum_names[j]);
        const Stratum200<Real> stratum = is_projected(m.terrain, j) ? read_sides(m, j, point, share_x, probe)
                                         : j % 2 == 1               ? read_rotated(m, j, point.top, probe)
                                                                    : read_stratum200(m, j, point.top, probe);
        const Real cover = splat_lerp(stratum.height, mask, m.terrain.transition, m.terrain.contrast);
        blend = {mix(blend.colour, stratum.surface.colour, cover),
                 stack_normal(blend.normal, stratum.surface.normal, cover),
                 mix(blend.roughness, stratum.surface.roughness, cover)};
        if (wants_weights(point, probe)) {
            probe("cover", cover);
            for (std::size_t i = 0; i < j; ++i) shares[i] = shares[i] * (1.0 - cover);
            shares.push_back(cover);
        }
    }
    probe.stage("albedo pass");
    if (wants_weights(point, probe)) give_weights(point, shares, probe);
    const Rgb<Real>& macro = lower.surface.colour;
    return finish_faf(m, blend, {macro.x, macro.y, macro.z, lower.alpha}, masks, map_normal, exact_buffers,
                      probe);
}

}  // namespace gt

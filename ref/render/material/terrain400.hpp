#pragma once

#include <optional>

#include "render/material/faf_common.hpp"

/// Terrain400's two passes, evaluated together. See docs/terrain400.md.
namespace gt {

template <class Real>
struct Stratum400 {
    std::array<Real, 4> albedo;  // Alpha is the albedo pass's height.
    Vec3<Real, Tangent> normal;
    Real normal_height;
    Real roughness;
};

/// The fault atlas-mip-seams: differences of the coordinate after frac jump wherever the layer repeats.
template <class Real>
Real seamed_atlas_lod(const Materials& m, std::size_t layer, const TerrainPoint<Real>& point,
                      const Footprint<Real>& footprint) {
    std::array<Vec2<Real>, 4> quad;
    for (int corner = 0; corner < 4; ++corner) {
        const Vec2<Real> step = point.step_to(corner);
        const auto& [ddx, ddy] = footprint.gradients;
        const Vec2<Real> u = m.layers[layer].albedo.uv(
            footprint.at + Vec2<Real>{ddx.x * step.x + ddy.x * step.y, ddx.y * step.x + ddy.y * step.y});
        quad[corner] = atlas_place(layer, Vec2<Real>{fraction(u.x), fraction(u.y)});
    }
    return m.atlas.lod(Footprint<Real>(quad[0], quad_gradients(quad), m.device));
}

template <class Real>
[[gnu::noinline]] Stratum400<Real> read_stratum400(const Materials& m, std::size_t layer,
                                                   const TerrainPoint<Real>& point,
                                                   const Footprint<Real>& footprint, const auto& probe) {
    const LayerSamplers& samplers = m.layers[layer];
    const double bias = m.has(Fault::lod_bias) ? 0.5 : 0.0;
    const Vec2<Real> uv = samplers.albedo.uv(footprint.at);
    const auto [x, y, z, normal_height] = samplers.normal.sample(footprint, rgba, bias);
    const Real atlas_lod =
        m.has(Fault::atlas_mip_seams) ? seamed_atlas_lod(m, layer, point, footprint) : Real(0.0);
    const Stratum400<Real> stratum{samplers.albedo.sample(footprint, rgba, bias),
                                   decode_rgb_normal(x, y, z, m.terrain.layers[layer].green_up),
                                   normal_height, read_atlas(m, layer, uv, atlas_lod, Channels<1>{0})[0]};
    if (probe.active()) {
        probe("uv", uv);
        probe("lod", samplers.albedo.lod(footprint) + bias);
        probe("layer_albedo", stratum.albedo);
        probe("layer_normal", stratum.normal);
        probe("layer_roughness", stratum.roughness);
    }
    return stratum;
}

/// The projections that some lane uses, and their mix.
template <class Real>
class Biplanar {
public:
    Biplanar(const Materials& m, const TerrainPoint<Real>& point, const auto& probe) : m_(m), point_(point) {
        const Vec3<Real, Map> normal = coarse_normal(point.top);
        const std::array<Real, 3> weights = biplanar_weights(normal, m.terrain.biplanar_sharpness);
        PerLayer<Real> used;
        for (int axis = 0; axis < 3; ++axis) {
            if (!any(weights[axis] > 0.0)) continue;
            used.push_back(weights[axis]);
            axes_.push_back(axis);
            footprints_.push_back(axis == top_projection ? point.top : point.footprint(axis, m.device));
            footprints_[footprints_.size() - 1].explicit_gradients = true;
        }
        mixture_.emplace(used);
        if (m.has(Fault::biplanar_implicit_gradients)) use_implicit_gradients(rank_axes(normal));
        if (probe.active()) {
            const Real total = weights[0] + weights[1] + weights[2];
            probe.stage("projections");
            probe("coarse_map_normal", normal);
            probe("projection_weight",
                  std::array{weights[0] / total, weights[1] / total, weights[2] / total});
        }
    }

    Stratum400<Real> read(std::size_t layer, const auto& probe) const {
        Few<Stratum400<Real>, 3> views;
        for (std::size_t i = 0; i < axes_.size(); ++i) {
            probe("projection_axis", axes_[i]);
            views.push_back(read_stratum400(m_, layer, point_, footprints_[i], probe));
        }
        Stratum400<Real> mixed;
        for (std::size_t c = 0; c < 4; ++c)
            mixed.albedo[c] = mixture_->mean([&](std::size_t i) { return views[i].albedo[c]; });
        mixed.normal = mean_vector(*mixture_, [&](std::size_t i) { return views[i].normal; });
        mixed.normal_height = mixture_->mean([&](std::size_t i) { return views[i].normal_height; });
        mixed.roughness = mixture_->mean([&](std::size_t i) { return views[i].roughness; });
        return mixed;
    }

private:
    Vec3<Real, Map> coarse_normal(const Footprint<Real>& top) const {
        return read_map_normal(m_, top, m_.has(Fault::biplanar_normal_not_coarsened) ? 0 : 2);
    }

    /// The fault: each pixel of the quad picks its own two axes, and the differences jump where they
    /// disagree.
    [[gnu::noinline]] void use_implicit_gradients(const AxisRanks<Real>& own) {
        std::array<Vec2<Real>, 4> major;
        std::array<Vec2<Real>, 4> median;
        const auto pick = [](const auto& condition, const Vec2<Real>& a, const Vec2<Real>& b) {
            return Vec2<Real>{select(condition, a.x, b.x), select(condition, a.y, b.y)};
        };
        for (int corner = 0; corner < 4; ++corner) {
            const Vec2<Real> step = point_.step_to(corner);
            const Vec3<Real, Map> p =
                point_.position.value + point_.position.ddx * step.x + point_.position.ddy * step.y;
            Footprint<Real> top = point_.top;
            top.at = project(p, top_projection);
            const AxisRanks<Real> ranks = rank_axes(coarse_normal(top));
            const auto is_median = [&](int axis) { return !ranks.major[axis] && !ranks.minor[axis]; };
            major[corner] =
                pick(ranks.major[0], project(p, 0), pick(ranks.major[1], project(p, 1), project(p, 2)));
            median[corner] =
                pick(is_median(0), project(p, 0), pick(is_median(1), project(p, 1), project(p, 2)));
        }
        const Gradients<Real> of_major = quad_gradients(major);
        const Gradients<Real> of_median = quad_gradients(median);
        for (std::size_t i = 0; i < axes_.size(); ++i) {
            const auto& is_major = own.major[axes_[i]];
            footprints_[i] = {
                footprints_[i].at,
                {pick(is_major, of_major.ddx, of_median.ddx), pick(is_major, of_major.ddy, of_median.ddy)},
                m_.device};
        }
    }

    const Materials& m_;
    const TerrainPoint<Real>& point_;
    Few<int, 3> axes_;
    Few<Footprint<Real>, 3> footprints_;
    std::optional<Mixture<Real>> mixture_;
};

template <class Real>
TerrainSurface<Real> terrain400(const Materials& m, const TerrainPoint<Real>& point, bool exact_buffers,
                                const auto& probe) {
    const Masks<Real> masks = read_masks(m, point.top, probe);
    const PerLayer<Real> all_weights = mask_weights(masks.strata, !m.has(Fault::mask_sum_not_rescaled));
    probe("mask_weight", all_weights);

    // A layer that weighs 0 in every lane is not read.
    PerLayer<Stratum400<Real>> strata;
    PerLayer<Real> weights;
    PerLayer<Real> albedo_heights;
    PerLayer<Real> normal_heights;
    std::optional<Biplanar<Real>> biplanar;
    std::optional<std::array<Real, 4>> macro;
    for (std::size_t j = 0; j < all_weights.size(); ++j) {
        if (!any(all_weights[j] > 0.0) && m.splat.multiply_by_weight && !wants_weights(point, probe))
            continue;
        const bool projected = is_projected(m.terrain, j);
        if (projected && !biplanar) biplanar.emplace(m, point, probe);
        probe.stage(stratum_names[j]);
        strata.push_back(projected ? biplanar->read(j, probe)
                                   : read_stratum400(m, j, point, point.top, probe));

        const Stratum400<Real>& stratum = strata[strata.size() - 1];
        const bool fixed_height = j == 0 && !m.has(Fault::lower_height_from_alpha);
        weights.push_back(all_weights[j]);
        albedo_heights.push_back(fixed_height ? Real(0.5) : stratum.albedo[3]);
        normal_heights.push_back(fixed_height ? Real(0.5) : stratum.normal_height);
        if (j == 0) macro = stratum.albedo;
    }
    if (!macro) {
        macro = m.macrotexture_mode == 0
                    ? std::array<Real, 4>{}
                    : m.layers[0].albedo.sample(point.top, rgba, m.has(Fault::lod_bias) ? 0.5 : 0.0);
    }

    Surface<Real, Tangent> blend;
    probe.stage("normals pass");
    const Mixture<Real> by_normals = height_splat(normal_heights, weights, m.splat, probe);
    if (probe.active()) probe_layers(probe, "normal_weight", by_normals.shares());
    blend.normal = normalize(mean_vector(by_normals, [&](std::size_t i) { return strata[i].normal; }));

    probe.stage("albedo pass");
    const Mixture<Real> by_albedos = height_splat(albedo_heights, weights, m.splat, probe);
    if (wants_weights(point, probe)) give_weights(point, by_albedos.shares(), probe);
    for (int c = 0; c < 3; ++c)
        blend.colour[c] = by_albedos.mean([&](std::size_t i) { return strata[i].albedo[c]; });
    blend.roughness = by_albedos.mean([&](std::size_t i) { return strata[i].roughness; });

    return finish_faf(m, blend, *macro, masks, read_map_normal(m, point.top), exact_buffers, probe);
}

}  // namespace gt

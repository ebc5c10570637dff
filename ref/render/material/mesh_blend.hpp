#pragma once

#include <memory>
#include <span>

#include "render/interpolator.hpp"
#include "render/materials.hpp"
#include "render/rvt/page_reader.hpp"
#include "render/shade/height_fade.hpp"
#include "render/shade/noise.hpp"
#include "render/shade/normals.hpp"

/// The mesh master material. See docs/rvt-blend.md.
namespace gt {

template <class Real>
struct MeshSurface {
    Surface<Real, World> surface;
    Real occlusion;
    Real fade;
};

template <class Real>
struct VolumeLookup {
    PageLookup<Real> where;
    ConditionOf<Real> used;

    /// Calls visit(lane, lookup) for each lane whose bit is set.
    template <class Visit>
    void for_each_lane(unsigned bits, const Visit& visit) const {
        const Lanes<Real> u = split(where.uv.x);
        const Lanes<Real> v = split(where.uv.y);
        const Lanes<Real> lod = split(where.lod);
        for (std::size_t i = 0; i < lane_count<Real>; ++i) {
            if ((bits >> i & 1U) != 0) visit(i, PageLookup<SingleOf<Real>>{{u[i], v[i]}, lod[i]});
        }
    }
};

template <class Real>
Real page_lod(const Gradients<Real>& texels, int anisotropy) {
    const Real longer = log2_footprint(texels, LodFormula::longer_derivative);
    if (anisotropy == 1) return longer;
    const Real shorter =
        min(square(texels.ddx.x) + square(texels.ddx.y), square(texels.ddy.x) + square(texels.ddy.y));
    return max(0.5 * log2(max(shorter, Real(1e-300))), longer - log2(1.0 * anisotropy));
}

/// Calls visit(index, lookup) for each volume that is the first to cover some lane.
template <class Real, class Visit>
void for_each_covering_volume(const Materials& m, std::span<const PageGrid> grids,
                              const Varying<Vec3<Real, Ground>>& position, const Visit& visit) {
    ConditionOf<Real> taken = Real(1.0) < Real(0.0);
    for (std::size_t index = 0; index < grids.size(); ++index) {
        const PageGrid& grid = grids[index];
        const Vec2<Real> exact = grid.uv(position.value);
        const double error = m.device.float_ulps * float_unit;
        const Vec2<Real> uv{give_or_take(exact.x, error), give_or_take(exact.y, error)};
        const auto inside = !(uv.x < 0.0) && uv.x < 1.0 && !(uv.y < 0.0) && uv.y < 1.0;
        const auto used = inside && !taken;
        taken = taken || inside;
        if (!any(used)) continue;

        // The shader works this LOD out itself, so the sampler's formula plays no part. It may differentiate
        // (u, v).
        const auto step = [&](const Vec3<Real, Ground>& d) {
            const Vec2<Real> s = grid.uv_step(d);
            return Vec2<Real>{give_or_take(s.x, error), give_or_take(s.y, error)};
        };
        const Gradients<Real> texels =
            Gradients<Real>{step(position.ddx), step(position.ddy)}.scaled(grid.resolution(0));
        const Real lod = give_or_take(page_lod(texels, grid.volume().level_anisotropy), 1e-4);
        visit(index, VolumeLookup<Real>{{uv, lod + (m.has(Fault::pages_coarse) ? 2.0 : 0.0)}, used});
    }
}

template <class Real>
Real blend_noise(const Materials& m, const Blend& blend, const Vec3<Real, Ground>& position) {
    if constexpr (is_interval<Real>) {
        if (blend.noise_unknown) return {-1.0, 1.0};
    }
    const bool tiles = m.has(Fault::noise_from_texture);
    const Vec3<Real> p =
        tiles ? Vec3<Real>{4.0 * position.x, 4.0 * position.y, Real(0.0)} : to_world(m.scene.space, position);
    return gradient_noise(each(p, [&](const Real& x) { return x * blend.noise_tile; }), tiles ? 3U : ~0U);
}

template <class Real>
Real mesh_fade(const Materials& m, const Blend& blend, const Vec3<Real, Ground>& position,
               const Real& ground_height, const auto& probe) {
    const Real above = position.z - ground_height;
    const Real linear = height_fade(above, blend.fade_start, blend.fade_range);
    const Real mask = blend.smoothstep ? smoothstep(linear) : linear;
    const Real gate = m.has(Fault::noise_ungated) ? Real(1.0) : noise_gate(mask);
    const Real noise = any(gate > 0.0) || probe.active() ? blend_noise(m, blend, position) : Real(0.0);
    const Real dithered = dither_fade(mask, gate, noise, blend.noise_strength);
    const Real fade = m.has(Fault::fade_not_saturated) ? dithered : saturate(dithered);
    probe.stage("fade");
    probe("ground_height", ground_height);
    probe("height_above_ground", above);
    probe("mask", mask);
    probe("noise", noise);
    probe("gate", gate);
    probe("dithered_fade", dithered);
    return fade;
}

template <class Real>
Surface<Real, World> read_ground(const Materials& m, const VolumeLookup<Real>& lookup, unsigned lanes,
                                 PageReader<SingleOf<Real>>& pages) {
    std::array<Lanes<Real>, surface_channels> read{};
    read[6].fill(1.0);
    lookup.for_each_lane(lanes, [&](std::size_t lane, const auto& where) {
        const auto values = pages.surface(where);
        for (std::size_t c = 0; c < surface_channels; ++c) read[c][lane] = values[c];
    });
    Rgb<Real> colour{join<Real>(read[0]), join<Real>(read[1]), join<Real>(read[2])};
    if (m.has(Fault::colour_srgb_twice))
        colour = each(colour, [](const Real& c) { return srgb_to_linear(c); });
    Vec3<Real, Tangent> as_written = decode_rg_normal(join<Real>(read[3]), join<Real>(read[4]), false);
    as_written.z = select(join<Real>(read[6]) < 0.5, -as_written.z, as_written.z);
    return {colour, to_world(m.scene.space, relabel<Ground>(as_written)), join<Real>(read[5])};
}

template <class Real>
Surface<Real, World> blend_surfaces(const Materials& m, const Blend& blend, const Surface<Real, World>& mesh,
                                    Surface<Real, World> ground, const Real& fade, const auto& probe) {
    probe.stage("blend");
    probe("ground_colour", ground.colour);
    probe("ground_normal", ground.normal);
    probe("ground_roughness", ground.roughness);

    const Rgb<Real> tint = broadcast<Real>(blend.tint);
    if (blend.tint_ground_only) ground.colour = ground.colour * tint;
    Surface<Real, World> result = mix(mesh, ground, fade);
    if (!blend.tint_ground_only) result.colour = result.colour * tint;

    if (probe.active())
        probe("normal_length", length(result.normal));  // A mix of unit vectors is shorter than one.
    if (!m.has(Fault::normal_not_renormalised)) result.normal = normalize_or(result.normal, ground.normal);
    return result;
}

template <class Real>
Footprint<Real> mapped(const Footprint<Real>& uv, const TextureMapping& mapping, const Tolerances& device) {
    if (!mapping.moves()) return uv;
    const auto moved = [&](double along_u, double along_v, double offset) {
        const Real size = abs(uv.at.x * along_u) + abs(uv.at.y * along_v) + abs(offset);
        return give_or_take(uv.at.x * along_u + uv.at.y * along_v + offset,
                            as_interval(size).hi * (device.float_ulps * float_unit));
    };
    return {{moved(mapping.along_u.x, mapping.along_v.x, mapping.offset.x),
             moved(mapping.along_u.y, mapping.along_v.y, mapping.offset.y)},
            {mapping.step(uv.gradients.ddx), mapping.step(uv.gradients.ddy)},
            device};
}

template <class Real>
MeshSurface<Real> own_surface(const Materials& m, std::size_t index, const Interpolator<Real>& in,
                              const TangentFrame<Real, World>& frame, const auto& probe) {
    const Mesh& mesh = m.scene.meshes[index];
    const MeshSamplers& samplers = m.meshes[index];
    const Varying<Real> u = in.varying(field::uv);
    const Varying<Real> v = in.varying(field::uv + 3);
    const Footprint<Real> footprint({u.value, v.value}, {{u.ddx, v.ddx}, {u.ddy, v.ddy}}, m.device);
    const auto at = [&](const TextureMapping& mapping) { return mapped(footprint, mapping, m.device); };

    const auto [r, g, b, alpha] = samplers.base_color.sample(at(mesh.mappings.base_color), rgba);
    const auto [x, y] = samplers.normal.sample(at(mesh.mappings.normal), Channels<2>{0, 1});
    const auto [occlusion, roughness] = samplers.orm.sample(at(mesh.mappings.orm), Channels<2>{0, 1});
    Vec3<Real, Tangent> detail = decode_rg_normal(x, y, mesh.green_up != m.has(Fault::normal_green_flipped));
    detail = {detail.x * mesh.normal_strength, detail.y * mesh.normal_strength, detail.z};
    const Vec3<Real> normal = m.has(Fault::mesh_normal_tangent)
                                  ? normalize(to_world(m.scene.space, relabel<Ground>(detail)))
                                  : frame.apply(detail);

    const MeshSurface<Real> own{{{r, g, b}, normal, mesh.roughness_value * roughness},
                                mesh.occlusion ? occlusion : Real(1.0),
                                Real(0.0)};
    if (probe.active()) {
        probe.stage("mesh");
        probe("uv", footprint.at);
        probe("lod", samplers.base_color.lod(at(mesh.mappings.base_color)));
        probe("mesh_colour", own.surface.colour);
        probe("mesh_roughness", own.surface.roughness);
        probe("detail_normal", detail);
        probe("vertex_normal", frame.normal);
        probe("mesh_normal", normal);
    }
    return own;
}

template <class Real>
MeshSurface<Real> mesh_material(const Materials& m, std::size_t index, const Interpolator<Real>& in,
                                const Varying<Vec3<Real, Ground>>& position, std::span<const PageGrid> grids,
                                std::span<PageReader<SingleOf<Real>>> readers, const auto& probe) {
    const Blend& blend = m.scene.meshes[index].blend;
    const TangentFrame<Real, World> frame{in.template vector<World>(field::tangent),
                                          in.template vector<World>(field::bitangent),
                                          in.template vector<World>(field::normal)};
    const MeshSurface<Real> own = own_surface(m, index, in, frame, probe);
    MeshSurface<Real> result = own;

    for_each_covering_volume(
        m, blend.enabled ? grids : grids.first(0), position,
        [&](std::size_t volume, const VolumeLookup<Real>& lookup) {
            PageReader<SingleOf<Real>>& pages = readers[volume];
            if constexpr (std::same_as<decltype(probe), const Probe&>) {
                if (probe.active()) {
                    probe.stage("pages");
                    probe("volume", static_cast<double>(volume));
                    probe("volume_uv", lookup.where.uv);
                    probe("page_lod", lookup.where.lod);
                    pages.trace(lookup.where, probe);
                }
            }
            Lanes<Real> heights{};
            lookup.for_each_lane(lane_bits(lookup.used), [&](std::size_t lane, const auto& where) {
                heights[lane] = pages.height(where);
            });
            const Real fade = mesh_fade(m, blend, position.value, join<Real>(heights), probe);

            // Above the band the ground's share is 0, so its pages need not be drawn.
            const unsigned mixed = lane_bits(probe.active() ? lookup.used : lookup.used && abs(fade) > 0.0);
            const Surface<Real, World> blended =
                blend_surfaces(m, blend, own.surface, read_ground(m, lookup, mixed, pages), fade, probe);
            result.surface = select(lookup.used, blended, result.surface);
            result.fade = select(lookup.used, fade, result.fade);
        });

    if (m.has(Fault::output_normal_tangent)) {
        result.surface.normal =
            frame.apply(relabel<Tangent>(to_ground(m.scene.space, result.surface.normal)));
    }
    return result;
}

}  // namespace gt

#pragma once

#include "render/kernels.hpp"
#include "render/material/landscape.hpp"
#include "render/material/light.hpp"
#include "render/material/mesh_blend.hpp"
#include "render/material/terrain200.hpp"
#include "render/material/terrain400.hpp"

/// The pixel shaders: each pass, for any number type.
namespace gt {

/// Writes one group of lanes, a channel after another.
template <class Real>
class ShadedWriter {
public:
    ShadedWriter(Shaded& out, std::size_t at) : out_(out), at_(at) {}

    void skip_to(std::size_t channel) { channel_ = channel; }

    /// A value that carries all its error already.
    void put(const Real& value) {
        if constexpr (is_interval<Real>) {
            store(&out_.low[channel_][at_], value.lo);
            store(&out_.high[channel_][at_], value.hi);
        } else {
            store(&out_.low[channel_][at_], value);
        }
        ++channel_;
    }

    /// The end of a shader's arithmetic. Steps that magnify an error allow for it themselves; the others are
    /// about 100 operations of half a step each, with a few of exp2, log2 and rsq at 8 steps
    /// (D3D11.3 3.1.3, 22.10).
    void put_computed(const Real& value) {
        if constexpr (is_interval<Real>) {
            put(give_or_take(value, 256 * float_unit * (1.0 + abs(value).hi)));
        } else {
            put(value);
        }
    }

    template <class Space>
    void put_computed(const Vec3<Real, Space>& v) {
        for (int c = 0; c < 3; ++c) put_computed(v[c]);
    }

private:
    Shaded& out_;
    std::size_t at_;
    std::size_t channel_ = 0;
};

template <class Real>
[[gnu::noinline]] TerrainSurface<Real> terrain_material(const Materials& m, const Interpolator<Real>& in,
                                                        const TerrainPoint<Real>& point, bool exact_buffers,
                                                        const auto& probe) {
    switch (m.terrain.technique.family) {
        case Family::terrain400:
            return terrain400(m, point, exact_buffers, probe);
        case Family::terrain200:
            return terrain200(m, point, exact_buffers, probe);
        case Family::landscape:
            break;
    }
    return landscape(m, point, in.template vector<Ground>(field::normal), probe);
}

template <class Real>
void shade_page(const Materials& m, const Interpolator<Real>& in, ShadedWriter<Real>& out,
                const auto& probe) {
    const Varying<Vec3<Real, Ground>> position = in.position();
    const TerrainSurface<Real> terrain =
        terrain_material(m, in, TerrainPoint<Real>(position, in.place_in_quad(), m.device), true, probe);
    const auto normal = m.has(Fault::landscape_normal_tangent) ? relabel<Ground>(terrain.tangent_normal)
                                                               : terrain.surface.normal;
    out.put(position.value.z);
    out.put_computed(terrain.surface.colour);
    out.put_computed(normal.x);
    out.put_computed(normal.y);
    out.put_computed(terrain.surface.roughness);
    out.put_computed(normal.z);
}

template <class Real>
void shade_geometry(const Scene& scene, int object, const Interpolator<Real>& in, ShadedWriter<Real>& out) {
    const Vec3<Real> world = to_world(scene.space, in.template vector<Ground>(field::position));
    out.put(static_cast<double>(object));
    out.put(in.value(field::depth));
    for (int axis = 0; axis < 3; ++axis) out.put(world[axis]);
}

/// What the Sample and Noise nodes give a mesh that blends. All is 0 where no volume covers it.
template <class Real>
void shade_ground(const ShadeJob<SingleOf<Real>>& job, const Interpolator<Real>& in,
                  ShadedWriter<Real>& out) {
    const Materials& m = *job.materials;
    std::array<Real, ground_channels> values;
    values.fill(0.0);
    if (job.draw->reads_pages) {
        const Varying<Vec3<Real, Ground>> position = in.position();
        for_each_covering_volume(
            m, job.grids, position, [&](std::size_t volume, const VolumeLookup<Real>& lookup) {
                Lanes<Real> heights{};
                lookup.for_each_lane(lane_bits(lookup.used), [&](std::size_t lane, const auto& where) {
                    heights[lane] = job.readers[volume].height(where);
                });
                const auto [colour, normal, roughness] =
                    read_ground(m, lookup, lane_bits(lookup.used), job.readers[volume]);
                const std::array<Real, 9> read{colour.x, colour.y, colour.z, roughness,
                                               normal.x, normal.y, normal.z, join<Real>(heights),
                                               Real(1.0)};
                for (std::size_t c = 0; c < read.size(); ++c)
                    values[c] = select(lookup.used, read[c], values[c]);
            });
        values[9] = blend_noise(m, m.scene.meshes[job.draw->owner].blend, position.value);
    }
    for (std::size_t c = 0; c < values.size(); ++c) {
        if (c < 7 || c == 9) {
            out.put_computed(values[c]);
        } else {
            out.put(values[c]);
        }
    }
}

template <class Real>
void shade_frame(const ShadeJob<SingleOf<Real>>& job, const Interpolator<Real>& in, ShadedWriter<Real>& out,
                 const auto& probe) {
    const Materials& m = *job.materials;
    const Scene& scene = m.scene;
    const Varying<Vec3<Real, Ground>> position = in.position();
    const Vec3<Real> world = to_world(scene.space, position.value);
    const Real depth = in.value(field::depth);
    probe("position", world);
    probe("position_ddx", to_world(scene.space, position.ddx));
    probe("position_ddy", to_world(scene.space, position.ddy));

    Surface<Real, World> surface;
    Rgb<Real> lit;
    Real fade = 0.0;
    PerLayer<Real> weights;
    if (job.draw->kernel.material != nullptr) {
        const MeshSurface<Real> mesh = mesh_material(m, static_cast<std::size_t>(job.draw->owner), in,
                                                     position, job.grids, job.readers, probe);
        const Exposure<Real> exposure{.view = towards_camera(scene.camera, world),
                                      .occlusion = mesh.occlusion,
                                      .unit_normal = !m.has(Fault::normal_not_renormalised)};
        surface = mesh.surface;
        fade = mesh.fade;
        lit = light_surface(scene, m.sun, surface, exposure, probe);
    } else {
        TerrainPoint<Real> point(position, in.place_in_quad(), m.device);
        if (job.weights > 0) point.weights = &weights;
        const Surface<Real, Ground> ground =
            terrain_material(m, in, point, m.terrain.exact_normal_buffers, probe).surface;
        surface = {ground.colour, to_world(scene.space, ground.normal), ground.roughness};
        lit = m.terrain.technique.family == Family::landscape
                  ? light_surface(scene, m.sun, surface, Exposure<Real>{towards_camera(scene.camera, world)},
                                  probe)
                  : light_faf_terrain(m, point, surface, normalize(in.template vector<World>(field::normal)),
                                      probe);
    }

    shade_geometry(scene, job.draw->object, in, out);
    out.put_computed(fade);
    out.put_computed(surface.colour);
    out.put_computed(surface.normal);
    out.put_computed(surface.roughness);
    out.put_computed(apply_fog(scene.light, lit, depth, probe));
    out.skip_to(job.weights);
    for (const Real& weight : weights) out.put_computed(weight);
}

template <class Real>
void give_feedback(const ShadeJob<SingleOf<Real>>& job, const Interpolator<Real>& in,
                   std::span<const Fragment> fragments) {
    for_each_covering_volume(
        *job.materials, job.grids, in.position(), [&](std::size_t volume, const VolumeLookup<Real>& lookup) {
            const unsigned unsure = lane_bits(!lookup.used);
            lookup.for_each_lane(lane_bits(lookup.used), [&](std::size_t lane, const auto& where) {
                if (lane < fragments.size())
                    job.feedback(fragments[lane], volume, where, (unsure >> lane & 1U) == 0);
            });
        });
}

template <class Real>
void shade_batch(const ShadeJob<SingleOf<Real>>& job, Shaded& shaded, const auto& probe) {
    const bool whole_material = job.pass == Pass::frame || job.pass == Pass::page_surface;
    const std::size_t fields = !whole_material                   ? field::normal
                               : job.draw->kernel.reads_tangents ? field::reach
                                                                 : field::tangent;
    for (std::size_t at = 0; at < job.fragments.size(); at += lane_count<Real>) {
        const std::span<const Fragment> fragments = job.fragments.subspan(at);
        const Interpolator<Real> in(fragments, job.attributes, fields, job.materials->device.float_ulps);
        ShadedWriter<Real> out(shaded, at);
        switch (job.pass) {
            case Pass::frame:
                shade_frame(job, in, out, probe);
                break;
            case Pass::geometry:
                shade_geometry(job.materials->scene, job.draw->object, in, out);
                break;
            case Pass::ground:
                shade_ground(job, in, out);
                break;
            case Pass::page_height:
                out.put(in.value(field::position + 6));
                break;
            case Pass::page_surface:
                shade_page(*job.materials, in, out, probe);
                break;
            case Pass::feedback:
                give_feedback(job, in, fragments);
                break;
        }
    }
}

template <class Real>
void shade_unprobed(const ShadeJob<SingleOf<Real>>& job, Shaded& shaded) {
    shade_batch<Real>(job, shaded, NoProbe{});
}

}  // namespace gt

#pragma once

#include "render/material/terrain_point.hpp"
#include "render/shade/water.hpp"

/// From a surface to its lit colour, by the scene's model.
namespace gt {

template <class Real>
Vec3<Real> towards_camera(const Camera& camera, const Vec3<Real>& position) {
    return camera.orthographic ? broadcast<Real>(-camera.forward)
                               : normalize(broadcast<Real>(camera.position) - position);
}

template <class Real>
[[gnu::noinline]] Rgb<Real> light_surface(const Scene& scene, const Sun& sun,
                                          const Surface<Real, World>& surface, const Exposure<Real>& exposure,
                                          const auto& probe) {
    probe.stage("light");
    return scene.terrain.technique.family == Family::landscape ? default_lit(surface, exposure, sun, probe)
                                                               : game_lighting(surface, exposure, sun, probe);
}

template <class Real>
Rgb<Real> apply_fog(const Light& light, const Rgb<Real>& lit, const Real& depth, const auto& probe) {
    if (!light.fog) return lit;
    const Real clearness = fog_clearness(depth, light.fog->start, light.fog->end);
    probe("fog_clearness", clearness);
    return mix(broadcast<Real>(light.fog->colour), lit, clearness);
}

/// The game's terrain also has baked shadow and occlusion, and may lie under water.
template <class Real>
Rgb<Real> light_faf_terrain(const Materials& m, const TerrainPoint<Real>& point,
                            const Surface<Real, World>& surface, const Vec3<Real>& view, const auto& probe) {
    const auto [visibility, occlusion] = m.info.sample(point.top, Channels<2>{3, 1});
    if (!m.terrain.water)
        return light_surface(m.scene, m.sun, surface, Exposure<Real>{view, visibility, occlusion}, probe);

    const Water& water = *m.terrain.water;
    const Real& height = point.position.value.y;
    const Real depth = water.depth.texture
                           ? m.water_depth.sample(point.top, Channels<1>{water.depth.channel})[0]
                           : saturate((water.elevation - height) / (water.elevation - water.abyss));
    const Submersion<Real> under =
        submersion(height, depth, water.elevation, to_ground(m.scene.space, m.scene.camera.position).z);
    const Rgb<Real> lit = light_surface(m.scene, m.sun, surface,
                                        Exposure<Real>{view, visibility, occlusion, under.underwater}, probe);
    probe("water_depth", depth);
    probe("water_strength", under.strength);
    if (!any(depth > 0.0)) return lit;
    return apply_water(lit, depth, to_ground(m.scene.space, view).z, under.strength, m.sun.intensity,
                       [&](const Real& t) {
                           return m.water_ramp.sample_level(
                               Vec2<Real>{give_or_take(t, 16 * float_unit), Real(0.5)}, Real(0.0), rgba);
                       });
}

}  // namespace gt

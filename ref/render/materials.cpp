#include "render/materials.hpp"

namespace gt {
namespace {

Faults applicable_faults(const Scene& scene) {
    Faults faults;
    for (const Fault fault : all_faults()) {
        if (scene.faults.has(fault) && fault_applies(scene, fault)) faults.add(fault);
    }
    return faults;
}

SplatSettings wired_splat(double transition, Faults faults) {
    double t =
        faults.has(Fault::transition_not_clamped) ? transition : terrain400_splat(transition).transition;
    if (faults.has(Fault::transition_high)) t *= 1.1;
    SplatSettings splat = unclamped_splat(t);
    if (faults.has(Fault::weight_floor_unity)) splat.floor = 1e-6;
    splat.multiply_by_weight = !faults.has(Fault::weights_not_remultiplied);
    return splat;
}

}  // namespace

Sun sun_of(const Light& light) {
    return {light.direction, light.colour, light.intensity, light.ambient, light.shadow_fill};
}

Materials::Materials(const Scene& of, const Latitude& latitude)
    : scene(of),
      terrain(of.terrain),
      device(latitude),
      faults(applicable_faults(of)),
      sun(sun_of(of.light)),
      splat(wired_splat(terrain.transition, faults)),
      macrotexture_mode((terrain.technique.macrotexture_mode + (has(Fault::macrotexture_mode) ? 1 : 0)) % 3) {
    const auto tiled = [&](const TexturePtr& texture, double repeat) {
        return Sampler({texture.get(), &device, Address::wrap, scene.filter}, {repeat, repeat},
                       scene.anisotropy);
    };
    const auto map_wide = [&](const TexturePtr& texture, Address address) {
        return Sampler({texture.get(), &device, address}, terrain.ground.extent);
    };

    const Family family = terrain.technique.family;
    for (const Layer& layer : terrain.layers) {
        const bool own_normal_scale = family == Family::terrain200 && layers.empty();
        LayerSamplers samplers{tiled(layer.albedo, layer.scale),
                               tiled(layer.normal, own_normal_scale ? layer.normal_scale : layer.scale),
                               {},
                               {},
                               log2(layer.scale),
                               log2(layer.normal_scale)};
        if (family == Family::landscape) {
            samplers.roughness = tiled(layer.roughness.texture, layer.scale);
            samplers.weight = map_wide(layer.weight.texture, Address::clamp);
        }
        layers.push_back(samplers);
    }
    const auto on_mesh = [&](const TexturePtr& texture, const TextureMapping& mapping) {
        return Sampler({texture.get(), &device, {mapping.address[0], mapping.address[1]}, scene.filter},
                       {1, 1}, scene.anisotropy);
    };
    for (const Mesh& mesh : scene.meshes) {
        meshes.push_back({on_mesh(mesh.base_color, mesh.mappings.base_color),
                          on_mesh(mesh.normal, mesh.mappings.normal), on_mesh(mesh.orm, mesh.mappings.orm)});
    }
    if (family == Family::landscape) return;

    masks = {map_wide(terrain.masks[0], Address::clamp), map_wide(terrain.masks[1], Address::clamp)};
    map_normal = map_wide(terrain.map_normal, Address::wrap);
    info = map_wide(terrain.info, Address::wrap);
    atlas = Sampler({terrain.atlas.get(), &device, Address::wrap}, {1, 1});
    if (terrain.water) {
        if (terrain.water->depth.texture)
            water_depth = map_wide(terrain.water->depth.texture, Address::clamp);
        water_ramp = Sampler({terrain.water->ramp.get(), &device, Address::clamp}, {1, 1});
    }
}

}  // namespace gt

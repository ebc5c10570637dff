#include "render/materials.hpp"

#include "scene/built_in_bindings.hpp"

namespace gt {
namespace {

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

Materials::Materials(const Scene& of, const Tolerances& tolerances)
    : scene(of),
      terrain(of.terrain),
      device(tolerances),
      faults(applied_faults(of)),
      sun(sun_of(of.light)),
      splat(wired_splat(terrain.transition, faults)),
      macrotexture_mode((terrain.technique.macrotexture_mode + (has(Fault::macrotexture_mode) ? 1 : 0)) % 3) {
    // One repeat of a texture spans `repeat` of the units that a kernel reads it in.
    const auto sampler = [&](const Bindings& table, const std::string& name, Vec2d repeat = {1, 1}) {
        const auto found = table.textures.find(name);
        if (found == table.textures.end() || found->second.slices.empty()) return Sampler();
        const SamplerState& state = found->second.sampler;
        TextureView view{
            found->second.slices[0].get(), &device, {state.address[0], state.address[1]}, state.filter};
        if (!state.mips) view.max_lod = 0;
        return Sampler(view, repeat, state.anisotropy, state.lod_bias);
    };
    for (const Mesh& mesh : scene.meshes) {
        const Bindings table = mesh_bindings(scene, mesh);
        meshes.push_back({sampler(table, "base_color"), sampler(table, "normal_map"), sampler(table, "orm")});
    }

    const Bindings table = terrain_bindings(scene);
    const Vec2d extent = terrain.ground.extent;
    for (std::size_t j = 0; j < terrain.layers.size(); ++j) {
        const Layer& layer = terrain.layers[j];
        const bool own_normal_scale = terrain.technique.family == Family::terrain200 && j == 0;
        const double normal_repeat = own_normal_scale ? layer.normal_scale : layer.scale;
        layers.push_back({sampler(table, element("layer_albedo", j), {layer.scale, layer.scale}),
                          sampler(table, element("layer_normal", j), {normal_repeat, normal_repeat}),
                          sampler(table, element("layer_roughness", j), {layer.scale, layer.scale}),
                          sampler(table, element("layer_weight", j), extent), log2(layer.scale),
                          log2(layer.normal_scale)});
    }
    masks = {sampler(table, "masks[0]", extent), sampler(table, "masks[1]", extent)};
    map_normal = sampler(table, "map_normal", extent);
    info = sampler(table, "info", extent);
    atlas = sampler(table, "atlas");
    water_depth = sampler(table, "water_depth", extent);
    water_ramp = sampler(table, "water_ramp");
}

}  // namespace gt

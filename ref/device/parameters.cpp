#include "device/parameters.hpp"

#include <fmt/core.h>

#include "image/frame.hpp"

namespace gt::gl {
namespace {

double green_sign(bool green_up) { return green_up ? -1 : 1; }

void add_layers(Uniforms& uniforms, const Terrain& terrain, Textures& textures) {
    const Layer absent;
    for (std::size_t j = 0; j < max_layers; ++j) {
        const Layer& layer = j < terrain.layers.size() ? terrain.layers[j] : absent;
        uniforms[element("layer_albedo", j)] = textures.tiled(layer.albedo);
        uniforms[element("layer_normal", j)] = textures.tiled(layer.normal);
        uniforms[element("layer_scale", j)] = layer.scale;
        uniforms[element("layer_green", j)] = green_sign(layer.green_up);
        if (terrain.technique.family == Family::landscape) {
            uniforms[element("layer_roughness", j)] = textures.tiled(layer.roughness);
            uniforms[element("layer_weight", j)] = textures.clamped(layer.weight);
            uniforms[element("layer_blend", j)] = static_cast<int>(layer.blend);
        } else {
            uniforms[element("layer_normal_scale", j)] = layer.normal_scale;
        }
    }
}

Uniforms faf_uniforms(const Terrain& terrain, Textures& textures) {
    return {{"masks[0]", textures.clamped(terrain.masks[0])},
            {"masks[1]", textures.clamped(terrain.masks[1])},
            {"map_normal", textures.wrapped(terrain.map_normal)},
            {"atlas", textures.wrapped(terrain.atlas)},
            {"info", textures.wrapped(terrain.info)},
            {"transition", terrain.transition},
            {"contrast", terrain.contrast},
            {"rotation", terrain.rotation},
            {"biplanar_sharpness", terrain.biplanar_sharpness},
            {"macrotexture_mode", terrain.technique.macrotexture_mode},
            {"projected", terrain.technique.projected},
            {"half_range", terrain.technique.half_range}};
}

Uniforms water_uniforms(const Water& water, Textures& textures) {
    return {{"water_elevation", water.elevation},
            {"water_abyss", water.abyss},
            {"has_water_depth", water.depth.texture != nullptr},
            {"water_depth", textures.clamped(water.depth)},
            {"water_ramp", textures.clamped(water.ramp)}};
}

}  // namespace

std::vector<Define> scene_defines(const Scene& scene) {
    Faults planted;
    for (const Fault fault : all_faults()) {
        if (scene.faults.has(fault) && fault_applies(scene, fault)) planted.add(fault);
    }
    std::vector<Define> defines = fault_defines(planted);
    const auto define = [&](const char* name, auto value) {
        defines.push_back({name, std::to_string(static_cast<int>(value))});
    };
    const Terrain& terrain = scene.terrain;
    define("TERRAIN400", Family::terrain400);
    define("LANDSCAPE", Family::landscape);
    define("FAMILY", terrain.technique.family);
    define("PROJECTED", terrain.technique.projected);
    define("LAYERS", terrain.layers.size());
    define("WATER", terrain.water.has_value());
    define("ABSORBING_WATER", scene.light.intensity > 2.1);  // Decided here, where 2.1 is not rounded.
    define("VOLUMES", scene.volumes.size());

    std::string each_layer;
    for (std::size_t j = 0; j < terrain.layers.size(); ++j) each_layer += fmt::format("M({}) ", j);
    defines.push_back({"EACH_LAYER(M)", each_layer});
    return defines;
}

Uniforms scene_uniforms(const Scene& scene) {
    const Light& light = scene.light;
    const Fog fog = light.fog.value_or(Fog{});
    return {{"y_up", scene.space == Space::faf},
            {"orthographic", scene.camera.orthographic},
            {"forward", scene.camera.forward},
            {"screen_size", Vec2d{1.0 * scene.camera.width, 1.0 * scene.camera.height}},
            {"sun_direction", light.direction},
            {"sun_colour", light.colour},
            {"sun_intensity", light.intensity},
            {"ambient", light.ambient},
            {"shadow_fill", light.shadow_fill},
            {"has_fog", light.fog.has_value()},
            {"fog_colour", fog.colour},
            {"fog_range", Vec2d{fog.start, fog.end}}};
}

Uniforms terrain_uniforms(const Terrain& terrain, Textures& textures) {
    Uniforms uniforms{{"object", terrain_object},
                      {"extent", terrain.ground.extent},
                      {"layer_count", static_cast<int>(terrain.layers.size())}};
    add_layers(uniforms, terrain, textures);
    if (terrain.technique.family != Family::landscape) uniforms.merge(faf_uniforms(terrain, textures));
    if (terrain.water) uniforms.merge(water_uniforms(*terrain.water, textures));
    return uniforms;
}

Uniforms mesh_uniforms(const Mesh& mesh, Textures& textures) {
    const Blend& blend = mesh.blend;
    const auto& [colour, normal, orm] = mesh.mappings;
    const auto u = [](const TextureMapping& m) { return Uniform{m.along_u.x, m.along_v.x, m.offset.x}; };
    const auto v = [](const TextureMapping& m) { return Uniform{m.along_u.y, m.along_v.y, m.offset.y}; };
    return {{"object", mesh.object},
            {"base_color", textures.tiled(mesh.base_color, colour.address)},
            {"normal_map", textures.tiled(mesh.normal, normal.address)},
            {"orm", textures.tiled(mesh.orm, orm.address)},
            {"texture_u[0]", u(colour)},
            {"texture_v[0]", v(colour)},
            {"texture_u[1]", u(normal)},
            {"texture_v[1]", v(normal)},
            {"texture_u[2]", u(orm)},
            {"texture_v[2]", v(orm)},
            {"normal_strength", mesh.normal_strength},
            {"normal_green", green_sign(mesh.green_up)},
            {"roughness_value", mesh.roughness_value},
            {"use_occlusion", mesh.occlusion},
            {"fade_start", blend.fade_start},
            {"fade_range", blend.fade_range},
            {"fade_smoothstep", blend.smoothstep},
            {"tint", blend.tint},
            {"tint_ground_only", blend.tint_ground_only},
            {"noise_tile", blend.noise_tile},
            {"noise_strength", blend.noise_strength}};
}

}  // namespace gt::gl

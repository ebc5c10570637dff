#include "scene/built_in_bindings.hpp"

namespace gt {
namespace {

using BoundNumbers = std::vector<double>;

BoundNumbers numbers_of(double value) { return {value}; }
BoundNumbers numbers_of(const Vec2d& v) { return {v.x, v.y}; }

template <class Axes>
BoundNumbers numbers_of(const Vec3<double, Axes>& v) {
    return {v.x, v.y, v.z};
}

BoundNumbers flag_of(bool flag) { return {flag ? 1.0 : 0.0}; }
BoundNumbers green_sign(bool green_up) { return {green_up ? -1.0 : 1.0}; }

/// Map-wide textures are always trilinear. The channel is read as red.
TextureBinding map_wide(const TextureChannel& source, Address address) {
    TextureBinding binding{.swizzle = {source.channel, 1, 2, 3},
                           .sampler = {.address = {address, address, address}}};
    if (source.texture) binding.slices.push_back(source.texture);
    return binding;
}

TextureBinding tiled(const Scene& scene, const TextureChannel& source) {
    TextureBinding binding = map_wide(source, Address::wrap);
    binding.sampler.filter = scene.filter;
    binding.sampler.anisotropy = scene.anisotropy;
    return binding;
}

void bind_layer(const Scene& scene, std::size_t j, const Layer& layer, Bindings& out) {
    out.textures[element("layer_albedo", j)] = tiled(scene, {layer.albedo});
    out.textures[element("layer_normal", j)] = tiled(scene, {layer.normal});
    out.numbers[element("layer_scale", j)] = numbers_of(layer.scale);
    out.numbers[element("layer_green", j)] = green_sign(layer.green_up);
    if (scene.terrain.technique.family == Family::landscape) {
        out.textures[element("layer_roughness", j)] = tiled(scene, layer.roughness);
        out.textures[element("layer_weight", j)] = map_wide(layer.weight, Address::clamp);
        out.numbers[element("layer_blend", j)] = numbers_of(static_cast<int>(layer.blend));
    } else {
        out.numbers[element("layer_normal_scale", j)] = numbers_of(layer.normal_scale);
    }
}

void bind_faf(const Terrain& terrain, Bindings& out) {
    out.textures.insert({{"masks[0]", map_wide({terrain.masks[0]}, Address::clamp)},
                         {"masks[1]", map_wide({terrain.masks[1]}, Address::clamp)},
                         {"map_normal", map_wide({terrain.map_normal}, Address::wrap)},
                         {"atlas", map_wide({terrain.atlas}, Address::wrap)},
                         {"info", map_wide({terrain.info}, Address::wrap)}});
    out.numbers.insert({{"transition", numbers_of(terrain.transition)},
                        {"contrast", numbers_of(terrain.contrast)},
                        {"rotation", numbers_of(terrain.rotation)},
                        {"biplanar_sharpness", numbers_of(terrain.biplanar_sharpness)},
                        {"macrotexture_mode", numbers_of(terrain.technique.macrotexture_mode)},
                        {"projected", flag_of(terrain.technique.projected)},
                        {"half_range", flag_of(terrain.technique.half_range)}});
}

void bind_water(const Water& water, Bindings& out) {
    out.textures.insert({{"water_depth", map_wide(water.depth, Address::clamp)},
                         {"water_ramp", map_wide({water.ramp}, Address::clamp)}});
    out.numbers.insert({{"water_elevation", numbers_of(water.elevation)},
                        {"water_abyss", numbers_of(water.abyss)},
                        {"has_water_depth", flag_of(water.depth.texture != nullptr)}});
}

Bindings overridden(Bindings table, const SamplerOverrides& samplers) {
    for (const auto& [name, state] : samplers) table.textures.at(name).sampler = state;
    return table;
}

}  // namespace

std::string element(std::string_view array, std::size_t index) {
    return std::string(array) + '[' + std::to_string(index) + ']';
}

Bindings scene_bindings(const Scene& scene) {
    const Light& light = scene.light;
    const Fog fog = light.fog.value_or(Fog{});
    return {
        .numbers = {{"y_up", flag_of(scene.space == Space::faf)},
                    {"orthographic", flag_of(scene.camera.orthographic)},
                    {"forward", numbers_of(scene.camera.forward)},
                    {"screen_size", numbers_of(Vec2d{1.0 * scene.camera.width, 1.0 * scene.camera.height})},
                    {"sun_direction", numbers_of(light.direction)},
                    {"sun_colour", numbers_of(light.colour)},
                    {"sun_intensity", numbers_of(light.intensity)},
                    {"ambient", numbers_of(light.ambient)},
                    {"shadow_fill", numbers_of(light.shadow_fill)},
                    {"has_fog", flag_of(light.fog.has_value())},
                    {"fog_colour", numbers_of(fog.colour)},
                    {"fog_range", numbers_of(Vec2d{fog.start, fog.end})}}};
}

Bindings terrain_bindings(const Scene& scene) {
    const Terrain& terrain = scene.terrain;
    Bindings out{.numbers = {{"extent", numbers_of(terrain.ground.extent)},
                             {"layer_count", numbers_of(static_cast<double>(terrain.layers.size()))}}};
    for (std::size_t j = 0; j < max_layers; ++j)
        bind_layer(scene, j, j < terrain.layers.size() ? terrain.layers[j] : Layer{}, out);
    if (terrain.technique.family != Family::landscape) bind_faf(terrain, out);
    if (terrain.water) bind_water(*terrain.water, out);
    return overridden(std::move(out), terrain.samplers);
}

Bindings mesh_bindings(const Scene& scene, const Mesh& mesh) {
    const Blend& blend = mesh.blend;
    Bindings out{.numbers = {{"normal_strength", numbers_of(mesh.normal_strength)},
                             {"normal_green", green_sign(mesh.green_up)},
                             {"roughness_value", numbers_of(mesh.roughness_value)},
                             {"use_occlusion", flag_of(mesh.occlusion)},
                             {"fade_start", numbers_of(blend.fade_start)},
                             {"fade_range", numbers_of(blend.fade_range)},
                             {"fade_smoothstep", flag_of(blend.smoothstep)},
                             {"tint", numbers_of(blend.tint)},
                             {"tint_ground_only", flag_of(blend.tint_ground_only)},
                             {"noise_tile", numbers_of(blend.noise_tile)},
                             {"noise_strength", numbers_of(blend.noise_strength)}}};
    const auto bind = [&](std::size_t i, const char* name, const TexturePtr& texture,
                          const TextureMapping& m) {
        TextureBinding& binding = out.textures[name] = tiled(scene, {texture});
        binding.sampler.address = {m.address[0], m.address[1]};
        out.numbers[element("texture_u", i)] = {m.along_u.x, m.along_v.x, m.offset.x};
        out.numbers[element("texture_v", i)] = {m.along_u.y, m.along_v.y, m.offset.y};
    };
    bind(0, "base_color", mesh.base_color, mesh.mappings.base_color);
    bind(1, "normal_map", mesh.normal, mesh.mappings.normal);
    bind(2, "orm", mesh.orm, mesh.mappings.orm);
    return overridden(std::move(out), mesh.samplers);
}

}  // namespace gt

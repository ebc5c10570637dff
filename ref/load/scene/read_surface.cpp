#include <fmt/core.h>

#include <algorithm>

#include "load/generate/bake.hpp"
#include "load/generate/field.hpp"
#include "load/scene/read_terrain.hpp"

namespace gt {
namespace {

TextureChannel uniform_channel(double value) { return {constant_texture({value, value, value, 1}), 0}; }

/// The layer's own key, or failing that its `material`.
Setting own_or_material(const Setting& layer, std::string_view key) {
    return layer[key] ? layer[key] : layer["material"];
}

void read_layer_textures(const Setting& settings, TextureReader& textures, Family family, Layer& layer) {
    TextureChannel height;
    run_together({
        [&] {
            layer.albedo = textures.texture(own_or_material(settings, "albedo"), Slot::colour, layer.albedo);
        },
        [&] {
            layer.normal = textures.texture(own_or_material(settings, "normal"), Slot::normal, layer.normal);
        },
        [&] {
            layer.roughness =
                textures.channel(own_or_material(settings, "roughness"), Slot::roughness, layer.roughness);
        },
        [&] { layer.weight = textures.channel(settings["weight"], Slot::weight, layer.weight); },
        [&] { height = textures.channel(settings["height"], Slot::height); },
    });
    if (!layer.albedo) layer.albedo = constant_texture({0.5, 0.5, 0.5, 1});
    if (!layer.roughness.texture) layer.roughness = uniform_channel(default_roughness);
    if (height.texture) layer.albedo = with_channel(layer.albedo, 3, height);

    if (!layer.normal) {
        layer.normal = flat_normal_map();
        if (!height.texture) height = {layer.albedo, 3};
    }
    // A landscape never reads a normal map's alpha.
    if (height.texture && family != Family::landscape) layer.normal = with_channel(layer.normal, 3, height);
}

void read_layer(const Setting& settings, TextureReader& textures, const Terrain& terrain, Layer& layer) {
    settings.allow({"albedo", "normal", "roughness", "height", "material", "scale", "normal_scale",
                    "normal_green", "weight", "blend"});
    if (settings["material"])
        settings["material"]["generate"].required("a generator's name, such as \"rock\"");
    const bool supplied = layer.albedo != nullptr;
    const double an_eighth = max(terrain.ground.extent.x, terrain.ground.extent.y) / 8;
    layer.scale = settings["scale"].positive(supplied ? layer.scale : an_eighth);
    layer.normal_scale = settings["normal_scale"].positive(supplied ? layer.normal_scale : layer.scale);
    layer.green_up = read_green_up(settings["normal_green"], layer.green_up);
    layer.blend = settings["blend"].choice({"weight", "height", "alpha"}, layer.blend);
    read_layer_textures(settings, textures, terrain.technique.family, layer);
}

void read_layers(const Setting& list, TextureReader& textures, Terrain& terrain) {
    const std::vector<Setting> entries = list.entries();
    if (entries.size() > max_layers) {
        entries[max_layers].fail(fmt::format("is one too many; a terrain has at most {} layers", max_layers));
    }
    std::vector<Layer>& layers = terrain.layers;
    layers.resize(std::max(layers.size(), entries.size()));
    if (layers.empty()) list.fail("is missing; give at least one [[terrain.layer]]");
    for_each_index(static_cast<int>(entries.size()),
                   [&](int j) { read_layer(entries[j], textures, terrain, layers[j]); });
    for (std::size_t j = 0; j < layers.size(); ++j) {
        if (!layers[j].weight.texture) layers[j].weight = uniform_channel(j == 0 ? 1 : 0);
        if (!layers[j].roughness.texture) layers[j].roughness = uniform_channel(default_roughness);
    }
}

void read_masks(const Setting& settings, TextureReader& textures, Terrain& terrain) {
    const std::vector<Setting> masks = settings["masks"].entries();
    if (masks.size() > 2) settings["masks"].refuse("a list of one or two textures");
    for_each_index(static_cast<int>(masks.size()), [&](int i) {
        terrain.masks[i] = textures.texture(masks[i], i == 0 ? Slot::mask0 : Slot::mask1);
    });
    const TextureChannel multiplier = textures.channel(settings["roughness_multiplier"], Slot::weight);
    if (multiplier.texture && terrain.masks[1])
        terrain.masks[1] = with_channel(terrain.masks[1], 3, multiplier);
    if (terrain.masks[0] && terrain.masks[1]) return;
    const auto baked = bake_masks(terrain.layers, multiplier.texture ? multiplier : uniform_channel(0.5));
    for (std::size_t i = 0; i < 2; ++i) {
        if (!terrain.masks[i]) terrain.masks[i] = baked[i];
    }
}

/// Clear turquoise at the shore to opaque navy in the deep.
TexturePtr default_water_ramp() {
    constexpr int width = 64;
    const auto ramp = [](double shore, double deep) {
        return make_field(width, 1, [=](int x, int) { return mix(shore, deep, sqrt(x / (width - 1.0))); });
    };
    const Field r = ramp(0.25, 0.02);
    const Field g = ramp(0.65, 0.12);
    const Field b = ramp(0.65, 0.28);
    const Field a = ramp(0, 0.95);
    return make_texture("generated water ramp", rgba8_from({&r, &g, &b, &a}), false);
}

void read_water(const Setting& settings, TextureReader& textures, Terrain& terrain) {
    const Setting keys = settings["water"];
    keys.allow({"enabled", "elevation", "abyss", "depth", "ramp"});
    if (!keys["enabled"].flag(keys || terrain.water)) {
        terrain.water.reset();
        return;
    }
    if (!terrain.water) {
        const double elevation = keys["elevation"].required("the height of the water's surface").number(0);
        const double lowest = std::ranges::min(terrain.ground.heights);
        terrain.water = Water{.elevation = elevation, .abyss = lowest < elevation ? lowest : elevation - 1};
    }
    Water& water = *terrain.water;
    water.elevation = keys["elevation"].number(water.elevation);
    water.abyss = keys["abyss"].number(water.abyss);
    if (keys && water.abyss >= water.elevation) {
        keys["abyss"].refuse(fmt::format("below the elevation, {}", water.elevation));
    }
    const Technique& technique = terrain.technique;
    const bool info_has_depth = settings["info"] && !settings["info"]["generate"];
    if (technique.family == Family::terrain200 && technique.projected && info_has_depth) {
        water.depth = {terrain.info, 0};
    }
    water.depth = textures.channel(keys["depth"], Slot::weight, water.depth);
    water.ramp = textures.texture(keys["ramp"], Slot::data, water.ramp);
    if (!water.ramp) water.ramp = default_water_ramp();
}

void read_shader_parameters(const Setting& settings, Terrain& terrain) {
    terrain.transition = settings["transition"].number(terrain.transition, 0);
    terrain.contrast = settings["contrast"].number(terrain.contrast, 0);
    terrain.biplanar_sharpness = settings["biplanar_sharpness"].number(terrain.biplanar_sharpness, 0.01, 256);
    terrain.exact_normal_buffers =
        settings["normal_buffers"].choice({"unorm8", "exact"}, terrain.exact_normal_buffers);
    const Setting rotation = settings["rotation"];
    terrain.rotation = rotation.is(DocumentNode::Kind::number)
                           ? Vec2d{cos_degrees(rotation.number(0)), sin_degrees(rotation.number(0))}
                           : rotation.pair(terrain.rotation);
}

}  // namespace

void read_surface(const Setting& settings, TextureReader& textures, Terrain& terrain) {
    read_shader_parameters(settings, terrain);
    if (settings["shader"] && !settings["layer"] && terrain.layers.empty()) {
        read_layer(settings["layer"], textures, terrain, terrain.layers.emplace_back());
    }
    read_layers(settings["layer"], textures, terrain);
    const Family family = terrain.technique.family;
    if (family == Family::landscape) {
        terrain.water.reset();
        for (const char* key : {"masks", "roughness_multiplier", "map_normal", "atlas", "info", "water"}) {
            if (!settings[key]) continue;
            textures.assets().note(fmt::format("terrain.{} has no effect under LandscapeLayerBlend", key));
        }
        return;
    }
    run_together({
        [&] { read_masks(settings, textures, terrain); },
        [&] {
            terrain.atlas = textures.texture(settings["atlas"], Slot::data, terrain.atlas);
            const bool unread = settings["shader"] && !settings["shader"]["interface"];
            if (!terrain.atlas && unread) terrain.atlas = constant_texture({});
            if (!terrain.atlas) terrain.atlas = bake_atlas(terrain.layers, family);
        },
        [&] {
            terrain.map_normal = textures.texture(settings["map_normal"], Slot::data, terrain.map_normal);
            if (!terrain.map_normal) terrain.map_normal = bake_map_normal(terrain.ground);
        },
        [&] {
            terrain.info = textures.texture(settings["info"], Slot::info, terrain.info);
            if (!terrain.info) terrain.info = constant_texture({1, 1, 1, 1});
        },
    });
    read_water(settings, textures, terrain);
}

}  // namespace gt

#include "load/shader/faf_slots.hpp"

#include "image/texels/texel_layout.hpp"
#include "load/generate/bake.hpp"

namespace gt {
namespace {

/// At the cells' centres, in every channel.
TexturePtr depth_from_heights(const Heightfield& ground, const Water& water) {
    const auto texel = [&](int i, int j) {
        const double height = (ground.height(i, j) + ground.height(i + 1, j + 1)) / 2;
        const double depth = saturate((water.elevation - height) / (water.elevation - water.abyss));
        return Texel{depth, depth, depth, depth};
    };
    return make_texture("generated water map",
                        make_texels(TexelFormat::rgba8, ground.columns - 1, ground.rows - 1, texel), false);
}

TexturePtr with_green_flipped(const TexturePtr& normal) {
    const auto flipped = [&](int x, int y) {
        const Texel value = normal->is_constant() ? normal->low : texel_at(normal->texels, 0, x, y);
        return Texel{value[0], 1 - value[1], value[2], value[3]};
    };
    if (normal->is_constant()) return constant_texture(flipped(0, 0));
    const TexelFormat format =
        is_block_format(normal->texels.format) ? TexelFormat::rgba8 : normal->texels.format;
    return make_texture(normal->name, make_texels(format, normal->width(), normal->height(), flipped), false);
}

}  // namespace

GameSlots game_slots(const Terrain& terrain, const Setting& settings, const std::optional<MapRecord>& map,
                     SlotLayout layout) {
    const TexturePtr nothing = constant_texture({0, 0, 0, 0});
    GameSlots slots = map ? map->slots : GameSlots{};
    const auto given = [&](std::string_view key) { return !map || settings[key]; };
    const Vec2d extent = terrain.ground.extent;
    if (!map) {
        slots.albedos.fill({constant_texture({0.5, 0.5, 0.5, 0}), extent.x});
        slots.normals.fill({flat_normal_map(), extent.x});
    }
    for (std::size_t j = 0; j < terrain.layers.size(); ++j) {
        const Layer& layer = terrain.layers[j];
        slots.albedos[j] = {layer.albedo, layer.scale};
        slots.normals[j] = {layer.green_up ? with_green_flipped(layer.normal) : layer.normal,
                            layer.normal_scale};
    }
    if (given("masks") || settings["roughness_multiplier"] || settings["convert_masks"]) {
        slots.masks = terrain.masks;
        if (!map && layout == SlotLayout::legacy)
            slots.masks[1] = with_channel(slots.masks[1], 3, {nothing, 0});
    }
    if (given("map_normal")) slots.normal_map = terrain.map_normal;
    if (given("transition")) slots.specular[0] = terrain.transition;
    if (given("contrast")) slots.specular[1] = terrain.contrast;
    if (given("rotation"))
        slots.specular = {slots.specular[0], slots.specular[1], terrain.rotation.x, terrain.rotation.y};
    if (!map && layout == SlotLayout::legacy) slots.specular = {};  // There it is a colour.

    slots.water_map = {nothing, 1};
    if (const auto& water = terrain.water) {
        slots.water_map = water->depth.texture
                              ? water->depth
                              : TextureChannel{depth_from_heights(terrain.ground, *water), 1};
        if (!map) slots.deep_elevation = (water->elevation + water->abyss) / 2;
    }

    // A scale above the map's size switches a map-wide slot on.
    const double map_wide = max(extent.x, extent.y) + 1;
    GameSlot& upper = slots.albedos.back();
    const TexturePtr& normal = terrain.map_normal;
    const TexturePtr& atlas = terrain.atlas;
    if (layout == SlotLayout::stratum7) {
        if (given("info")) slots.albedos[max_layers] = {terrain.info, map_wide};
        if (given("map_normal")) slots.normals[max_layers] = {normal, map_wide};
        if (given("atlas")) upper = {atlas, map_wide};
    } else if (layout == SlotLayout::upper) {
        if (given("info") || given("map_normal")) {
            // The normal's x and z are in A and G already.
            upper = {with_channel(with_channel(normal, 2, slots.water_map), 0, {terrain.info, 3}),
                     map_wide,
                     {3, 1, 2, 0}};
        }
        if (given("atlas")) {
            const bool has_heights = settings["atlas"] || terrain.technique.family == Family::terrain200;
            const TexturePtr both = has_heights ? atlas : bake_atlas(terrain.layers, Family::terrain200);
            slots.normals[max_layers] = {both, map_wide, {1, 0, 3, 2}};
        }
    }
    return slots;
}

}  // namespace gt

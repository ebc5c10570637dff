#include "load/faf/map_terrain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "image/read.hpp"
#include "load/faf/game_files.hpp"
#include "load/faf/map_masks.hpp"
#include "load/faf/map_stand_ins.hpp"
#include "load/faf/map_technique.hpp"
#include "load/faf/scmap_file.hpp"
#include "load/generate/bake.hpp"

namespace gt {
namespace {

/// Heights move a Terrain400 weight by less than 1 / transition of itself: here, under one 8-bit step.
constexpr double plain_transition = 256;

Light map_light(const ScmapLight& stored) {
    Light light{.direction = stored.sun_direction,
                .colour = stored.sun_colour,
                .intensity = stored.multiplier,
                .ambient = stored.ambience,
                .shadow_fill = stored.shadow_fill};
    if (stored.fog_end > stored.fog_start)
        light.fog = Fog{stored.fog_colour, stored.fog_start, stored.fog_end};
    return light;
}

Heightfield map_ground(const Scmap& map) {
    Heightfield ground{map.width + 1, map.height + 1, {1.0 * map.width, 1.0 * map.height}, {}};
    ground.heights.reserve(map.heights.size());
    for (const std::uint16_t sample : map.heights) ground.heights.push_back(sample * map.height_scale);
    return ground;
}

TexturePtr embedded_texture(const ScmapImage& image) {
    return make_texture(image.name, image.decode(), false);
}

class MapLoader {
public:
    MapLoader(const std::filesystem::path& file, const MapOptions& options)
        : name_(to_utf8(file)),
          bytes_(read_file(file)),
          map_(parse_scmap(bytes_, name_)),
          stored_(map_technique(map_.technique)),
          files_(file.parent_path(), options.game_data) {
        loaded_.files.push_back(file);
        loaded_.light = map_light(map_.light);
        terrain().ground = map_ground(map_);
        const auto [low, high] = std::ranges::minmax(terrain().ground.heights);
        loaded_.record = {name_, map_.version, map_.width, map_.height, low, high, map_.technique};

        technique(options);
        masks();
        layers();
        if (options.convert_masks) convert_masks();
        map_wide_slots();
        if (map_.water.enabled) water();
        if (options.own_shader) game_slots();
    }

    LoadedMap result() && { return std::move(loaded_); }

private:
    Terrain& terrain() { return loaded_.terrain; }
    void note(std::string text) { loaded_.notes.push_back(std::move(text)); }

    /// Null if the file is nowhere.
    TexturePtr texture(const std::string& path) {
        const auto [entry, is_new] = textures_.try_emplace(game_path_key(path));
        if (!is_new) return entry->second;
        std::optional<GameFile> file = files_.find(path);
        if (!file) return nullptr;

        if (std::ranges::find(loaded_.files, file->source) == loaded_.files.end()) {
            loaded_.files.push_back(file->source);
        }
        if (file->misplaced) {
            loaded_.record.misplaced.push_back(path);
            note(fmt::format("{} is read from the map's folder, where the game would not look for that path",
                             path));
        }
        Texels texels = decode_texels(file->bytes, file->name);
        file.reset();  // A map-wide texture can be hundreds of megabytes.
        return entry->second = make_texture(path, std::move(texels), false);
    }

    void technique(const MapOptions& options) {
        const Technique fallback =
            options.convert_masks ? terrain400_counterpart(stored_.drawn_as) : stored_.drawn_as;
        terrain().technique = options.technique.value_or(fallback);
        if (terrain().technique.family == Family::landscape) {
            throw InputError(
                fmt::format("{}: a map needs a FAF technique, not {}", name_, terrain().technique.name));
        }
        if (stored_.has_kernel) blend_settings();
        if (options.own_shader) return;
        if (!stored_.has_kernel && !options.technique && !options.convert_masks) {
            substitute();
        }
        if (options.technique && !options.convert_masks &&
            (!stored_.has_kernel || options.technique->name != stored_.drawn_as.name)) {
            const bool convertible = stored_.stacked() && options.technique->family == Family::terrain400;
            note(fmt::format("the map's technique is {}; it is drawn as {}, with its masks as they are{}{}",
                             map_.technique, options.technique->name,
                             convertible ? " (terrain.convert_masks = true turns them into weights)" : "",
                             left_out()));
        }
    }

    /// Other techniques keep a real specular colour here, so those maps get our defaults.
    void blend_settings() {
        const auto& specular = map_.light.specular;
        if (!std::ranges::all_of(specular, [](double value) { return abs(value) <= limits::coordinate; })) {
            throw InputError(
                fmt::format("{}: the specular colour, which holds {}'s blend settings, must be finite "
                            "and at most {:g}",
                            name_, map_.technique, limits::coordinate));
        }
        terrain().transition = specular[0];
        if (!stored_.stacked()) return;
        terrain().contrast = specular[1];
        terrain().rotation = {specular[2], specular[3]};
    }

    std::string left_out() const {
        if (stored_.map_wide_slots) return "";
        return stored_.strata == 8 ? "; Stratum7 and the upper layer are left out"
                                   : "; the upper layer is left out";
    }

    void substitute() {
        terrain().transition = 1;
        terrain().rotation = {1, 0};
        loaded_.record.substituted = true;
        loaded_.record.substitution = fmt::format(
            "{} is {}. Drawn instead: {} with transition 1 and no rotation, a plain stack of the {}-range "
            "opacities under PBR lighting, with normal maps tiled and masked as the albedos are{}",
            map_.technique.empty() ? "the unnamed technique" : map_.technique,
            stored_.recognised ? "a legacy technique, which has no kernel"
                               : "not a known technique (taken for TTerrainXP)",
            stored_.drawn_as.name, stored_.drawn_as.half_range ? "half" : "full", left_out());
        note(loaded_.record.substitution +
             ". To draw the same blend as Terrain400 weights, add --set terrain.convert_masks=true");
    }

    void masks() {
        auto& masks = terrain().masks;
        masks[0] = embedded_texture(map_.masks[0]);
        if (stored_.strata <= 4 || map_.masks.size() < 2) {
            masks[1] = constant_texture({0, 0, 0, 0.5});
        } else {
            masks[1] = embedded_texture(map_.masks[1]);
            if (!stored_.map_wide_slots) masks[1] = with_neutral_roughness(*masks[1]);
        }
        if (stored_.drawn_as.half_range) loaded_.record.half_range_masks = {masks[0], masks[1]};
    }

    bool painted(std::size_t layer) {
        if (layer == 0) return true;
        const double most = terrain().masks[(layer - 1) / 4]->high[(layer - 1) % 4];
        return most > (stored_.drawn_as.half_range ? 128.5 / 255 : 0);
    }

    static bool has_usable_scale(const ScmapSlot& slot) {
        return slot.scale >= 1 / limits::coordinate && slot.scale <= limits::coordinate;
    }

    double scale_of(const ScmapSlot& slot, const std::string& label, double fallback) {
        if (has_usable_scale(slot)) return slot.scale;
        if (!slot.path.empty())
            note(fmt::format("{} has the scale {:g}; {:g} is used", label, slot.scale, fallback));
        return fallback;
    }

    Layer layer(std::size_t j) {
        const ScmapSlot& albedo = map_.albedos[j];
        const ScmapSlot& normal = map_.normals[j];
        Layer layer{.albedo = constant_texture({0.5, 0.5, 0.5, 1}), .normal = flat_normal_map()};
        layer.scale = scale_of(albedo, slot_name(j) + " albedo", 4);  // The editor's default.
        layer.normal_scale = scale_of(normal, slot_name(j) + " normal", layer.scale);
        if (!albedo.path.empty()) {
            layer.albedo = texture(albedo.path);
            if (!layer.albedo) layer.albedo = stand_in_albedo(albedo.path, j);
        } else if (painted(j)) {  // What the game reads from an empty slot is not documented.
            layer.albedo = stand_in_albedo(fmt::format("(no path in {}, which is painted)", slot_name(j)), j);
        }
        if (!normal.path.empty()) {
            layer.normal = texture(normal.path);
            if (!layer.normal) layer.normal = stand_in_constant(normal.path, {0.5, 0.5, 1, 0.5});
        }
        return layer;
    }

    void layers() {
        std::size_t count = std::min<std::size_t>(1 + stored_.strata, max_layers);
        while (map_.albedos[count - 1].path.empty() && !painted(count - 1)) --count;
        for (std::size_t j = 0; j < count; ++j) terrain().layers.push_back(layer(j));
    }

    void convert_masks() {
        if (!stored_.stacked() || terrain().technique.family != Family::terrain400) {
            throw InputError(
                fmt::format("{}: terrain.convert_masks turns stacked opacities into Terrain400 weights, "
                            "but this is a {} map drawn as {}",
                            name_, map_.technique, terrain().technique.name));
        }
        const bool half_range = stored_.drawn_as.half_range;
        terrain().masks = weights_from_opacities(terrain().masks, terrain().layers.size() - 1, half_range);
        loaded_.record.half_range_masks.clear();
        loaded_.record.converted = true;
        if (!stored_.has_kernel) terrain().transition = plain_transition;
        note(
            fmt::format("the map's technique is {}; it is drawn as {}, with its stacked {}-range opacities "
                        "converted into "
                        "weights{}. terrain.transition = {:g}{} gives their plain blend, and about 0.1 lets "
                        "heights decide",
                        map_.technique, terrain().technique.name, half_range ? "half" : "full", left_out(),
                        plain_transition, stored_.has_kernel ? "" : " (the default here)"));
    }

    /// The game tells a map-wide texture from a tiling one by a scale above the map's width.
    bool switched_on(const ScmapSlot& slot, std::string label, std::string consequence) {
        if (!stored_.map_wide_slots || slot.path.empty()) return false;
        if (slot.scale > map_.width) return true;
        loaded_.record.switched_off.push_back({std::move(label), std::move(consequence), slot.scale});
        return false;
    }

    void map_wide_slots() {
        const ScmapSlot& info = map_.albedos[stratum7_slot];
        terrain().info = constant_texture({1, 1, 1, 1});
        if (switched_on(info, "Stratum7 albedo (the info texture)", "its shadow and occlusion are ignored")) {
            const TexturePtr found = texture(info.path);
            terrain().info = found ? found : stand_in_copy(info.path, *terrain().info);
        }

        const ScmapSlot& normal = map_.normals[stratum7_slot];
        const bool own_normal = switched_on(normal, "Stratum7 normal (the map normal)",
                                            "the normal map embedded in the .scmap is used");
        if (own_normal) terrain().map_normal = texture(normal.path);
        if (!terrain().map_normal) {
            terrain().map_normal = make_texture("the embedded normal map", embedded_normal_map(map_), false);
            if (own_normal) terrain().map_normal = stand_in_copy(normal.path, *terrain().map_normal);
        }

        const ScmapSlot& atlas = map_.albedos[upper_slot];
        switched_on(atlas, "Upper albedo (the atlas)",
                    "decals keep the legacy lighting and will not match the ground");
        if (!stored_.map_wide_slots || (atlas.path.empty() && !stored_.has_kernel)) return;
        if (!atlas.path.empty()) terrain().atlas = texture(atlas.path);
        if (!terrain().atlas) {
            terrain().atlas = stand_in_constant(atlas.path.empty() ? "(no path in Upper albedo)" : atlas.path,
                                                {default_roughness, 0.5, default_roughness, 0.5});
        }
    }

    void water() {
        Water water{.elevation = map_.water.surface, .depth = {embedded_texture(map_.water_map), 1}};
        water.abyss = map_.water.abyss < water.elevation ? map_.water.abyss : water.elevation - 1;

        const std::string& info = map_.albedos[stratum7_slot].path;
        const Technique& technique = terrain().technique;
        if (technique.family == Family::terrain200 && technique.projected && stored_.map_wide_slots &&
            !info.empty()) {
            const TexturePtr found = texture(info);  // B techniques read it whatever its scale.
            water.depth = found ? TextureChannel{found, 0}
                                : TextureChannel{stand_in_copy(info, *water.depth.texture), 1};
        }

        const std::string& ramp = map_.water.ramp;
        if (!ramp.empty()) water.ramp = texture(ramp);
        if (!water.ramp)
            water.ramp = stand_in_water_ramp(ramp.empty() ? "(no path for the water ramp)" : ramp);
        terrain().water = std::move(water);
    }

    /// What is missing of Stratum7 and of the upper slot hides nothing below it.
    void game_slots() {
        GameSlots& slots = loaded_.record.slots;
        const auto slot = [&](const ScmapSlot& stored, const Texel& otherwise) {
            GameSlot result{constant_texture(otherwise), has_usable_scale(stored) ? stored.scale : 4};
            if (!stored.path.empty()) result.texture = texture(stored.path);
            if (!result.texture) result.texture = stand_in_constant(stored.path, otherwise);
            return result;
        };
        for (std::size_t j = 0; j < slots.normals.size(); ++j) {
            slots.albedos[j] = slot(map_.albedos[j], {0.5, 0.5, 0.5, 0});
            slots.normals[j] = slot(map_.normals[j], {0.5, 0.5, 1, 0.5});
        }
        slots.albedos[upper_slot] = slot(map_.albedos[upper_slot], {0.5, 0.5, 0, 0});
        for (std::size_t i = 0; i < slots.masks.size(); ++i) {
            slots.masks[i] = i < map_.masks.size() ? embedded_texture(map_.masks[i]) : constant_texture({});
        }
        slots.normal_map = make_texture("the embedded normal map", embedded_normal_map(map_), false);
        slots.specular = map_.light.specular;
        slots.deep_elevation = map_.water.deep;
    }

    std::string name_;
    Bytes bytes_;
    Scmap map_;
    MapTechnique stored_;
    GameFiles files_;
    std::map<std::string, TexturePtr> textures_;
    LoadedMap loaded_;
};

}  // namespace

LoadedMap load_map(const std::filesystem::path& file, const MapOptions& options) {
    return MapLoader(file, options).result();
}

}  // namespace gt

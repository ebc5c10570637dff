#include "load/shader/faf_interface.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/find_file.hpp"
#include "core/text.hpp"
#include "load/faf/map_stand_ins.hpp"
#include "load/shader/faf_slots.hpp"
#include "load/shader/read_source.hpp"

/// The names, the order of the passes and the values that are not the map's are those of the engine's
/// reconstruction (Draiget/faf-re, MediumFidelityTerrain.cpp and HighFidelityTerrain.cpp).
namespace gt {
namespace {

/// The offsets and the weight that make a cubic B-spline of two bilinear reads: GPU Gems 2, chapter 20.
TexturePtr bicubic_lookup() {
    constexpr int width = 128;
    std::vector<Texel> values;
    for (int i = 0; i < width; ++i) {
        const double f = i / (width - 1.0);
        const auto outer = [](double t) { return t * t * t / 6; };
        const auto inner = [](double t) { return (3 * t * t * t - 6 * t * t + 4) / 6; };
        const double below = outer(1 - f) + inner(f);
        const double above = inner(1 - f) + outer(f);
        values.push_back({1 - f + outer(f) / above, 1 + f - inner(f) / below, above, below});
    }
    return make_texture("generated bicubic lookup", encode_texels(TexelFormat::rgba32f, width, 1, values),
                        false);
}

/// What the engine sets, by the effect's own names.
struct EngineValues {
    std::map<std::string, std::vector<double>> numbers;
    std::map<std::string, SceneValue> scene_values;
    std::map<std::string, TextureBinding> textures;

    void set(const std::string& name, const TexturePtr& texture) { textures[name] = {.slices = {texture}}; }
    template <class Tag>
    void set(const std::string& name, const Vec3<double, Tag>& v) {
        numbers[name] = {v.x, v.y, v.z};
    }
};

void add_slots(const GameSlots& slots, Vec2d extent, EngineValues& values) {
    const auto add = [&](const std::string& name, const GameSlot& slot) {
        values.textures[name + "Texture"] = {.slices = {slot.texture}, .swizzle = slot.swizzle};
        values.numbers[name + "Tile"] = {extent.x / slot.scale, extent.y / slot.scale, 0, 1};
    };
    for (std::size_t j = 0; j < slots.normals.size(); ++j) {
        add(slot_name(j) + "Albedo", slots.albedos[j]);
        add(slot_name(j) + "Normal", slots.normals[j]);
    }
    add("UpperAlbedo", slots.albedos.back());
    values.set("UtilityTextureA", slots.masks[0]);
    values.set("UtilityTextureB", slots.masks[1]);
    values.set("UtilityTextureC", slots.water_map.texture);
    values.textures["UtilityTextureC"].swizzle[1] = slots.water_map.channel;
    values.numbers["SpecularColor"].assign(slots.specular.begin(), slots.specular.end());
}

EngineValues engine_values(const Scene& scene, const GameSlots& slots) {
    const Vec2d extent = scene.terrain.ground.extent;
    const Light& light = scene.light;
    const Water water = scene.terrain.water.value_or(
        Water{.elevation = -10000, .abyss = -10000, .ramp = constant_texture({})});
    const double width = slots.normal_map->width();
    const double height = slots.normal_map->height();
    EngineValues values{
        .numbers = {{"TerrainScale", {1 / extent.x, 1 / extent.y, 0, 1}},
                    {"HeightScale", {1}},  // Our vertices are in world units already.
                    {"LightingMultiplier", {light.intensity}},
                    {"WaterElevation", {water.elevation}},
                    {"WaterElevationDeep", {scene.terrain.water ? slots.deep_elevation : water.elevation}},
                    {"WaterElevationAbyss", {water.abyss}},
                    {"Time", {0}},
                    {"ShadowsEnabled", {1}},
                    {"ShadowSize", {1024}},
                    {"ShadowMatrix", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}},
                    {"ViewportScale", {0.5, -0.5}},
                    {"ViewportOffset", {0.5, 0.5}},  // Each pixel reads its own texel.
                    {"NormalMapScale", {1, 1, 0, 1}},
                    {"NormalMapOffset", {0, 0, 0, 0}},
                    {"e_x", {1 / width, 0}},
                    {"e_y", {0, 1 / height}},
                    {"size_source", {width, height}}},
        .scene_values = {{"ViewMatrix", {SceneValue::Kind::view, true}},
                         {"ProjMatrix", {SceneValue::Kind::projection, true}},
                         {"CameraPosition", {SceneValue::Kind::camera_position}},
                         {"SunDirection", {SceneValue::Kind::sun_direction}}}};
    values.set("CameraDirection", scene.camera.forward);
    const Vec3d halfway = light.direction - scene.camera.forward;
    values.set("HalfAngle", length(halfway) > 0 ? normalize(halfway) : halfway);
    values.set("SunColor", light.colour);
    values.set("SunAmbience", light.ambient);
    values.set("ShadowFillColor", light.shadow_fill);
    values.set("ShadowTexture", constant_texture({1, 1, 1, 1}));
    values.set("WaterRamp", water.ramp);
    values.set("BiCubicLookup", bicubic_lookup());
    add_slots(slots, extent, values);
    return values;
}

ShaderPass supplied_pass(const CompiledShader& shader, const EngineValues& values, const Scene& scene) {
    ShaderPass pass;
    for (const auto* uniform : declarations(shader, &ShaderModule::uniforms)) {
        if (!uniform->used) continue;
        if (const auto value = values.scene_values.find(uniform->name); value != values.scene_values.end())
            pass.scene_values.insert(*value);
        if (const auto value = values.numbers.find(uniform->name); value != values.numbers.end()) {
            (pass.bindings.numbers[uniform->name] = value->second).resize(uniform->span.count);
        }
    }
    for (const auto* texture : declarations(shader, &ShaderModule::textures)) {
        const auto value = values.textures.find(texture_key(shader, *texture));
        if (!texture->used || value == values.textures.end() || texture->shape != TextureShape::flat)
            continue;
        (pass.bindings.textures[texture->name] = value->second).sampler =
            default_sampler(scene, shader, texture->name);
    }
    for (const VaryingDeclaration& input : (shader.vertex ? shader.vertex : shader.pixel)->inputs) {
        if (!shader.vertex) pass.inputs[input.name] = {InputSource::screen};
        if (shader.vertex && input.semantic == "POSITION0") pass.inputs[input.name] = {InputSource::position};
    }
    return pass;
}

std::filesystem::path game_file(const Setting& settings, const ShaderSource& source, const char* name) {
    if (const auto found = find_file(source.file.parent_path(), name)) return *found;
    for (const auto& folder : source.include) {
        if (const auto found = find_file(folder, name)) return *found;
    }
    settings["interface"].fail(
        fmt::format("needs the game's {0} beside {1}; copy it from the game's effects folder, or name that "
                    "folder in `include`",
                    name, to_utf8(source.file)));
}

SlotLayout layout_of(const std::string& technique, const CompiledShader& bicubic_basis) {
    if (lower_case(technique).starts_with("tterrain")) return SlotLayout::legacy;
    const bool reads_upper =
        std::ranges::any_of(bicubic_basis.pixel->textures, [&](const TextureDeclaration& texture) {
            return texture.used && texture_key(bicubic_basis, texture) == "UpperAlbedoTexture";
        });
    return reads_upper ? SlotLayout::upper : SlotLayout::stratum7;
}

}  // namespace

ShaderPasses faf_passes(const Setting& settings, const Setting& terrain, ShaderSource source, bool lenient,
                        const std::optional<MapRecord>& map, TextureReader& textures) {
    const Scene& scene = textures.scene();
    for (const char* key :
         {"entry", "vertex", "vertex_entry", "name", "storage", "technique_pass", "state"}) {
        if (settings[key])
            settings[key].fail("is the game's to decide under interface = \"faf\"; leave it out");
    }
    if (scene.space != Space::faf || scene.terrain.technique.family == Family::landscape)
        settings["interface"].fail("needs a terrain in the game's own space, with no landscape technique");
    if (source.technique.empty() && (terrain["technique"] || map))
        source.technique = terrain["technique"] ? terrain["technique"].text() : map->technique;
    if (source.technique.empty())
        settings["technique"].required(
            "a technique of the effect, such as TTerrainXP, or a terrain.map that names one");
    if (source.prelude.empty()) source.prelude = {game_file(settings, source, "d3d9states.compat")};
    source.language = Language::hlsl;
    const auto compile = [&](const std::string& technique) {
        ShaderSource own = source;
        own.technique = technique;
        return compile_recorded(own, textures.assets());
    };
    const CompiledShader albedo = compile(source.technique);
    const auto annotation = albedo.annotations.values.find("normals");
    const CompiledShader normals =
        compile(annotation != albedo.annotations.values.end() ? annotation->second : "TTerrainNormals");
    const bool bicubic = settings["basis"].choice({"bilinear", "bicubic"}, true);
    const CompiledShader basis = compile(bicubic ? "TTerrainBasisBiCubic" : "TTerrainBasis");
    const GameSlots slots =
        game_slots(scene.terrain, terrain, map,
                   layout_of(source.technique, bicubic ? basis : compile("TTerrainBasisBiCubic")));
    source.file = game_file(settings, source, "frame.fx");
    source.technique_vertex = false;
    const CompiledShader combine = compile("TCreateBasis");

    EngineValues values = engine_values(scene, slots);
    // A formula ignores the mask of a layer that the scene lacks.
    for (std::size_t j = std::max<std::size_t>(scene.terrain.layers.size(), 1) - 1; j + 1 < max_layers; ++j) {
        if (source.technique == scene.terrain.technique.name && !map)
            values.textures[j < 4 ? "UtilityTextureA" : "UtilityTextureB"].swizzle.at(j % 4) = 4;
    }
    values.textures["FrameTexture1"] = {.pass = "normals"};
    values.textures["NormalTexture"] = {.pass = "combined"};
    const Setting shared = settings.without(std::to_array<std::string_view>({"outputs"}));
    const auto earlier = [&](const char* name, const Setting& keys, const CompiledShader& shader) {
        ShaderPass pass = bound_pass(keys, shader, supplied_pass(shader, values, scene), true, textures);
        pass.name = name;
        pass.storage = scene.terrain.exact_normal_buffers ? TargetStorage::single : TargetStorage::unorm8;
        return pass;
    };
    ShaderPasses passes{
        earlier("normals", shared, normals), earlier("normals", shared, basis),
        earlier("combined",
                shared.without(std::to_array<std::string_view>({"inputs", "textures", "samplers"})), combine),
        bound_pass(settings, albedo, supplied_pass(albedo, values, scene), lenient, textures)};
    passes[2].state = {};  // The game covers the screen, where we draw the terrain once more.
    // For the basis pass alone, the engine puts the normal map where the first mask was.
    for (const TextureDeclaration& texture : basis.pixel->textures) {
        if (!texture.used || texture_key(basis, texture) != "UtilityTextureA") continue;
        TextureBinding& binding = passes[1].bindings.textures[texture.name];
        binding.slices = {slots.normal_map};
        binding.swizzle = TextureBinding{}.swizzle;
    }
    if (scene.light.fog)
        textures.assets().note("fog is not drawn: the game adds it after terrain.fx has run");
    return passes;
}

}  // namespace gt

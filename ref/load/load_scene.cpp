#include "load/load_scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "load/faf/map_scene.hpp"
#include "load/scene/read_camera.hpp"
#include "load/scene/read_light.hpp"
#include "load/scene/read_mesh.hpp"
#include "load/scene/read_terrain.hpp"
#include "load/scene/read_volume.hpp"
#include "load/shader/read_draws.hpp"
#include "load/shader/read_shader.hpp"
#include "load/shader/starter_scene.hpp"
#include "load/wrong_file.hpp"
#include "unreal/asset.hpp"

namespace gt {
namespace {

void check_top_level(const Setting& root) {
    // Before the keys, since a later format may have keys that this one lacks.
    if (root["format"].number(1) != 1) root["format"].refuse("1, the only format that this version reads");
    if (root["draw"]) return;
    root.allow(
        {"format", "space", "camera", "sun", "sky", "fog", "sampler", "terrain", "volume", "mesh", "faults"});
    root["terrain"]
        .required("a [terrain] table with a technique, a heightmap, an extent and a layer")
        .allow({"technique",
                "map",
                "heightmap",
                "extent",
                "height_range",
                "vertex_normals",
                "layer",
                "transition",
                "masks",
                "roughness_multiplier",
                "map_normal",
                "atlas",
                "info",
                "normal_buffers",
                "contrast",
                "rotation",
                "biplanar_sharpness",
                "water",
                "convert_masks",
                "stand_ins",
                "shader"});
}

void read_sampler(const Setting& settings, Scene& scene) {
    settings.allow({"filter", "anisotropy"});
    scene.filter = settings["filter"].choice(filter_words, scene.filter);
    scene.anisotropy = settings["anisotropy"].whole(scene.anisotropy, 1, 16);
}

Faults read_faults(const Setting& list) {
    std::vector<std::string_view> names(all_faults().size());
    std::ranges::transform(all_faults(), names.begin(), fault_name);
    Faults faults;
    for (const Setting& entry : list.entries()) faults.add(all_faults()[entry.choice(names, 0)]);
    return faults;
}

LoadedScene load_document(DocumentNode document, const std::filesystem::path& file,
                          const LoadOptions& options) {
    for (const std::string& assignment : options.overrides) apply_override(document, assignment);
    if (is_map_file(file)) complete_bare_map(document);
    const std::string file_name = to_utf8(file);
    const Setting root(document, file_name);
    check_top_level(root);
    check_generated_texels(root);

    LoadedScene loaded{.files = {file}};
    Scene& scene = loaded.scene;
    scene.name = to_utf8(file.stem());
    Assets assets(file);
    if (root["draw"]) {
        read_draws(root, options, assets, scene);
        assets.report(loaded);
        return loaded;
    }
    scene.faults = read_faults(root["faults"]);
    read_sampler(root["sampler"], scene);

    // A map fills these two, and the scene's keys are laid over them.
    Terrain& terrain = scene.terrain;
    const std::optional<Light> light = read_map(root, file, options, assets, loaded);

    read_ground(root["terrain"], assets, terrain);
    const Family family = terrain.technique.family;
    scene.space =
        root["space"].choice({"faf", "unreal"}, family == Family::landscape ? Space::unreal : Space::faf);
    // With no technique, the space picks the lighting of what the shader does not draw.
    if (!root["terrain"]["technique"] && scene.space == Space::unreal) terrain.technique = techniques.back();
    scene.light = light.value_or(default_light(scene.space, terrain.technique.family));
    read_light(root, scene.light);
    scene.volumes = read_volumes(root["volume"], scene.space, terrain.ground);

    TextureReader textures(assets, scene);
    run_together({[&] { read_surface(root["terrain"], textures, terrain); },
                  [&] { scene.meshes = read_meshes(root["mesh"], textures, scene.space, terrain.ground); }});
    scene.camera = read_camera(root["camera"], scene);
    read_shaders(root, options, textures, loaded);
    assets.report(loaded);
    report_stand_ins(root["terrain"], loaded);
    return loaded;
}

}  // namespace

LoadedScene load_scene(const std::filesystem::path& file, const LoadOptions& options) {
    if (is_map_file(file)) return load_document({}, file, options);
    refuse_if_no_scene(file);
    if (!unreal::is_asset_path(file)) return parse_scene(read_text(file), file, options);
    LoadedScene loaded = parse_scene(starter_scene({.file = file}, file.parent_path() / "."), file, options);
    loaded.notes.emplace_back(
        "the slope and the textures are stand-ins; `init --shader` writes this scene, to edit");
    return loaded;
}

LoadedScene parse_scene(std::string_view toml, const std::filesystem::path& file,
                        const LoadOptions& options) {
    return load_document(parse_document(toml, to_utf8(file)), file, options);
}

}  // namespace gt

#include "load/material/read_material.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "image/frame.hpp"
#include "load/material/material_notes.hpp"
#include "load/material/material_settings.hpp"
#include "load/material/material_shader.hpp"
#include "load/material/material_textures.hpp"
#include "load/material/scene_material.hpp"
#include "load/scene/read_mesh.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

std::vector<double> listed(const auto& v) { return {v.x, v.y, v.z}; }

/// The `scene_` values of the translation's library.
void bind_scene(const Setting& owner, int object, const Scene& scene, ShaderPass& pass) {
    using enum SceneValue::Kind;
    pass.scene_values = {{"scene_camera_position", {camera_position}},
                         {"scene_view", {view}},
                         {"scene_size", {size}},
                         {"scene_extent", {extent}},
                         {"scene_sun_direction", {sun_direction}}};
    const Light& light = scene.light;
    const Fog fog = light.fog.value_or(Fog{});
    const Heightfield& ground = scene.terrain.ground;
    const Vec2d quad{ground.extent.x / (ground.columns - 1), ground.extent.y / (ground.rows - 1)};
    auto& numbers = pass.bindings.numbers;
    numbers = {{"scene_sun_irradiance", listed(light.colour * light.intensity)},
               {"scene_ambient", listed(light.ambient)},
               {"scene_fog_color", listed(fog.colour)},
               {"scene_fog_range", {fog.start, fog.end}},
               {"scene_quad_size", {quad.x, quad.y}}};

    const Volume volume =
        scene.volumes.empty() ? Volume{.size = {ground.extent.x, ground.extent.y, 1}} : scene.volumes[0];
    numbers["scene_page_texel"] = {max(volume.size.x, volume.size.y) / volume.tile_count / volume.tile_size};

    // A landscape's own unit is a quad. A model's is a metre, with y up, where Unreal's is a centimetre.
    const Transform placed = object == terrain_object
                                 ? Transform{{100 * quad.x, 0, 0}, {0, 0, 1e4}, {0, 100 * quad.y, 0}, {}}
                                 : read_placement(owner, scene.space, ground);
    numbers["scene_pivot"] = listed(placed.origin);
    numbers["scene_axis_x"] = listed(placed.x * 0.01);
    numbers["scene_axis_y"] = listed(placed.z * 0.01);
    numbers["scene_axis_z"] = listed(placed.y * 0.01);
    std::optional<std::pair<Vec3d, Vec3d>> box;
    for (const Mesh& mesh : scene.meshes) {
        if (mesh.object != object) continue;
        for (const MeshVertex& vertex : mesh.geometry->vertices) {
            if (!box) box.emplace(vertex.position, vertex.position);
            for (int c = 0; c < 3; ++c) {
                box->first[c] = min(box->first[c], vertex.position[c]);
                box->second[c] = max(box->second[c], vertex.position[c]);
            }
        }
    }
    const auto [low, high] = box.value_or(std::pair(Vec3d{}, Vec3d{ground.extent.x, ground.extent.y, 0}));
    numbers["scene_bounds_centre"] = listed((low + high) * 0.5);
    numbers["scene_bounds_extent"] = listed((high - low) * 0.5);
}

/// So that a golden does not depend on what its shader never reads.
void drop_unused_numbers(ShaderPass& pass) {
    const auto is_unused = [&](const auto& entry) {
        return std::ranges::none_of(pass.pixel->uniforms, [&](const UniformDeclaration& uniform) {
            return uniform.used && uniform.name == entry.first;
        });
    };
    std::erase_if(pass.scene_values, is_unused);
    std::erase_if(pass.bindings.numbers, is_unused);
}

}  // namespace

ShaderPass MaterialReader::pass_of(const unreal::Translation& translation, const unreal::Material& material,
                                   const ShaderSource& source) {
    std::string key = to_utf8(material.asset->file) + translation.hlsl;
    for (const auto& file : source.prelude) key += to_utf8(file);
    for (const auto& [name, value] : source.defines) key += fmt::format("\n{}={}", name, value);
    ShaderModulePtr& module = modules_[key];
    if (!module) module = compile_material(translation, material, source, textures_.assets());
    ShaderPass pass;
    pass.pixel = module;
    pass.outputs = translation.outputs;
    constexpr std::array sources{InputSource::position, InputSource::normal, InputSource::tangent,
                                 InputSource::bitangent, InputSource::uv};
    for (const VaryingDeclaration& input : module->inputs) {
        if (input.semantic.starts_with("TEXCOORD"))
            pass.inputs[input.name] = {sources.at(input.semantic.back() - '0')};
    }
    return pass;
}

bool is_material_table(const Setting& entry) {
    if (!entry["file"].is(DocumentNode::Kind::text) ||
        !unreal::is_asset_path(path_from_utf8(entry["file"].text())))
        return false;
    entry.allow({"file", "uniforms", "textures", "unbound", "prelude", "include", "defines", "ranges",
                 "unit_normal"});
    return true;
}

void MaterialReader::read(const Setting& owner, int object, const ShaderSource& source, bool swapped) {
    if (!library_) {
        library_ = std::make_shared<MaterialLibrary>();
        if (revision_) library_->project.substitute(revision_->place, revision_->file);
    }
    const bool lenient = swapped || revision_;
    Scene& scene = loaded_.scene;
    Assets& assets = textures_.assets();
    unreal::Project& project = library_->project;
    const std::vector<Setting> entries = owner["shader"].entries();
    const Setting& entry = entries[0];
    if (entries.size() > 1) owner["shader"].fail("has several passes, and a material must be the only one");
    if (scene.space != Space::unreal)
        entry["file"].fail("is an Unreal material, which needs z up and centimetres; set space = \"unreal\"");

    unreal::Material material =
        library_->open(source.file, swapped && is_material_table(entry) ? assets.locate(entry["file"]) : "");
    override_parameters(entry["uniforms"], project, lenient, material);
    const MaterialTextures textures(entry, project, material, lenient);
    unreal::Setup setup = material_setup(source);
    setup.landscape = object == terrain_object;
    setup.fog = scene.light.fog.has_value();
    setup.orthographic = scene.camera.orthographic;
    setup.unit_normal = entry["unit_normal"].flag(true);
    setup.painted = textures.painted();
    setup.ranges = read_ranges(entry["ranges"], project, material, lenient);

    std::vector drawings{unreal::Drawing::surface};
    if (setup.landscape && pages_are_read(scene)) drawings.insert(drawings.begin(), unreal::Drawing::pages);
    ShaderPasses passes;
    std::vector<unreal::Translation> translations;
    for (const unreal::Drawing drawing : drawings) {
        setup.drawing = drawing;
        const unreal::Translation& translation =
            translations.emplace_back(translate(project, material, setup));
        ShaderPass& pass = passes.emplace_back(pass_of(translation, material, source));
        if (drawing == unreal::Drawing::pages) pass.name = pages_pass;
        bind_scene(owner, object, scene, pass);
        for (const unreal::Uniform& uniform : translation.uniforms)
            pass.bindings.numbers[uniform.name] = uniform.value;
        drop_unused_numbers(pass);
    }
    textures.bind(translations, textures_, passes);

    for (std::string& note : material_notes(material.asset->name, translations)) assets.note(std::move(note));
    for (const auto& file : project.files_read()) assets.record(file);
    SceneMaterial drawn{setup.landscape ? "terrain" : fmt::format("mesh.{}", object - first_mesh_object),
                        {library_, &project},
                        material,
                        {}};
    for (const ShaderPass& pass : passes) drawn.modules.push_back(pass.pixel);
    loaded_.materials.push_back(std::make_shared<SceneMaterial>(std::move(drawn)));
    if (setup.landscape) scene.terrain.shader = passes;
    const bool reads = passes.back().bindings.textures.contains("ground_state");
    if (reads && scene.volumes.empty())
        assets.note(
            fmt::format("{} reads virtual textures, and the scene has no [[volume]]", material.asset->name));
    for (Mesh& mesh : scene.meshes) {
        if (mesh.object != object) continue;
        mesh.shader = passes;
        mesh.blend = {.enabled = reads, .noise_unknown = true};  // The graph has its own.
        mesh.two_sided = owner["two_sided"].flag(translations.back().two_sided);
    }
}

}  // namespace gt

#include "exchange/export/export.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "exchange/export/export_gltf.hpp"
#include "exchange/export/export_heightmap.hpp"
#include "exchange/export/export_shader.hpp"
#include "exchange/export/word_for.hpp"
#include "scene/draw.hpp"

// scene.json. Its keys are the scene file's where there is one, and its numbers are in the scene's space.
namespace gt {
namespace {

template <class Space>
Json triple_json(const Vec3<double, Space>& v) {
    return {v.x, v.y, v.z};
}

/// Channels in the order of their bytes.
const char* dds_format_word(const Texture& texture) {
    return word_for(texture.texels.format, {"bgra8", "rgba16", "rgba32f", "bc1", "bc2", "bc3", "bc4", "bc5"});
}

Json texture_json(const TexturePtr& texture, const std::string& name, ExportFolder& folder) {
    if (!texture) return nullptr;
    if (texture->is_constant()) return {{"constant", texture->low}};
    return {{"png", folder.png(*texture, name)},
            {"dds", folder.dds(*texture, name)},
            {"dds_format", dds_format_word(*texture)},
            {"srgb", texture->srgb}};
}

Json channel_json(const TextureChannel& source, const std::string& name, ExportFolder& folder) {
    if (!source.texture) return nullptr;
    if (source.texture->is_constant()) return {{"constant", source.texture->low[source.channel]}};
    return {{"png", folder.grey_png(source, name)},
            {"dds", folder.dds(*source.texture, name)},
            {"dds_format", dds_format_word(*source.texture)},
            {"dds_channel", word_for(source.channel, {"r", "g", "b", "a"})}};
}

/// Unreal's rotator. Looking straight up or down, yaw and roll are one turn, which is given as yaw.
Json rotator_json(const Vec3<double, Ground>& forward, const Vec3<double, Ground>& right) {
    const double level = sqrt(square(forward.x) + square(forward.y));
    const double yaw = level > 1e-9 ? atan2_degrees(forward.y, forward.x) : atan2_degrees(-right.x, right.y);
    const Vec3<double, Ground> level_right{-sin_degrees(yaw), cos_degrees(yaw), 0};
    const double roll = atan2_degrees(-dot(right, cross(forward, level_right)), dot(right, level_right));
    return {{"pitch", atan2_degrees(forward.z, level)}, {"yaw", yaw}, {"roll", roll}};
}

/// The row of a matrix that measures along `axis` from `origin`.
Json measuring_row(const Vec3d& axis, const Vec3d& origin) {
    return {axis.x, axis.y, axis.z, -dot(axis, origin)};
}

Json camera_json(const Scene& scene) {
    const Camera& camera = scene.camera;
    Json out{{"size", {camera.width, camera.height}},
             {"position", triple_json(camera.position)},
             {"rotation",
              rotator_json(to_ground(scene.space, camera.forward), to_ground(scene.space, camera.right))},
             {"near", camera.near_plane},
             {"pixel_centre", camera.d3d9_pixel_centre ? "d3d9" : "standard"}};
    out["view"] = {measuring_row(camera.right, camera.position),
                   measuring_row(camera.up, camera.position),
                   measuring_row(camera.forward, camera.position),
                   {0, 0, 0, 1}};
    const Json x_row{1 / camera.half_extent.x, 0, 0, 0};
    const Json y_row{0, 1 / camera.half_extent.y, 0, 0};
    if (camera.orthographic) {
        const double reach = scene.space == Space::unreal ? 1e7 : 1e5;  // 100 km.
        out["orthographic_width"] = 2 * camera.half_extent.x;
        out["projection"] = {x_row, y_row, {0, 0, -1 / reach, 1 + camera.near_plane / reach}, {0, 0, 0, 1}};
    } else {
        out["fov_horizontal"] = 2 * atan2_degrees(camera.half_extent.x, 1);
        out["projection"] = {x_row, y_row, {0, 0, 0, camera.near_plane}, {0, 0, 1, 0}};
    }
    return out;
}

Json light_json(const Scene& scene) {
    const Light& light = scene.light;
    const auto shining = normalize(to_ground(scene.space, -light.direction));
    const Vec3<double, Ground> right = shining.x == 0 && shining.y == 0
                                           ? Vec3<double, Ground>{0, 1, 0}
                                           : Vec3<double, Ground>{-shining.y, shining.x, 0};
    Json out{{"direction", triple_json(light.direction)},
             {"rotation", rotator_json(shining, right)},
             {"color", triple_json(light.colour)},
             {"intensity", light.intensity},
             {"ambient", triple_json(light.ambient)},
             {"shadow_fill", triple_json(light.shadow_fill)},
             {"sky", triple_json(light.sky)}};
    if (light.fog)
        out["fog"] = {
            {"color", triple_json(light.fog->colour)}, {"start", light.fog->start}, {"end", light.fog->end}};
    return out;
}

Json layer_json(const Layer& layer, Family family, const std::string& name, ExportFolder& folder) {
    Json out{{"albedo", texture_json(layer.albedo, name + "_albedo", folder)},
             {"normal", texture_json(layer.normal, name + "_normal", folder)},
             {"normal_green", layer.green_up ? "up" : "down"},
             {"scale", layer.scale}};
    if (family == Family::terrain200) out["normal_scale"] = layer.normal_scale;
    if (family == Family::landscape) {
        out["roughness"] = channel_json(layer.roughness, name + "_roughness", folder);
        out["weight"] = channel_json(layer.weight, name + "_weight", folder);
        out["blend"] = word_for(layer.blend, {"weight", "height", "alpha"});
    }
    return out;
}

void add_faf_settings(const Terrain& terrain, Json& out, ExportFolder& folder) {
    out["masks"] = Json::array(
        {texture_json(terrain.masks[0], "mask0", folder), texture_json(terrain.masks[1], "mask1", folder)});
    out["map_normal"] = texture_json(terrain.map_normal, "map_normal", folder);
    out["atlas"] = texture_json(terrain.atlas, "atlas", folder);
    out["info"] = texture_json(terrain.info, "info", folder);
    out["transition"] = terrain.transition;
    out["biplanar_sharpness"] = terrain.biplanar_sharpness;
    out["normal_buffers"] = terrain.exact_normal_buffers ? "exact" : "unorm8";
    if (terrain.technique.family == Family::terrain200) {
        out["contrast"] = terrain.contrast;
        out["rotation"] = {terrain.rotation.x, terrain.rotation.y};
    }
    if (const auto& water = terrain.water) {
        out["water"] = {{"elevation", water->elevation},
                        {"abyss", water->abyss},
                        {"depth", channel_json(water->depth, "water_depth", folder)},
                        {"ramp", texture_json(water->ramp, "water_ramp", folder)}};
    }
}

/// Adds the passes, or what `add_kernel` does if there are none.
Json with_program_json(Json out, const Scene& scene, const ShaderPasses& passes, const std::string& owner,
                       ExportFolder& folder, const std::function<void(Json&)>& add_kernel) {
    if (passes.empty()) {
        add_kernel(out);
    } else {
        out["shader"] =
            passes_json(scene, passes, owner, [&](const TexturePtr& texture, const std::string& name) {
                return texture_json(texture, name, folder);
            });
    }
    return out;
}

Json terrain_json(const Scene& scene, ExportFolder& folder) {
    const Terrain& terrain = scene.terrain;
    const LandscapeFigures figures = export_heightmap(scene, folder);
    const Json ground{{"heightmap", "heightmap.r16"},
                      {"vertices", {terrain.ground.columns, terrain.ground.rows}},
                      {"extent", {terrain.ground.extent.x, terrain.ground.extent.y}},
                      {"height_range", {figures.height_range.x, figures.height_range.y}},
                      {"cell_diagonal", {{0, 0}, {1, 1}}},
                      {"vertex_normals", word_for(terrain.ground.normals, {"central", "unreal"})},
                      {"mesh", export_terrain_gltf(scene, folder) ? Json("terrain.gltf") : Json()},
                      {"unreal_landscape",
                       {{"location_cm", triple_json(figures.location)},
                        {"scale", triple_json(figures.scale)},
                        {"largest_rounding_cm", figures.largest_rounding}}}};
    return with_program_json(ground, scene, terrain.shader, "terrain", folder, [&](Json& out) {
        const Family family = terrain.technique.family;
        out["technique"] = terrain.technique.name;
        for (std::size_t i = 0; i < terrain.layers.size(); ++i)
            out["layers"].push_back(layer_json(terrain.layers[i], family, fmt::format("layer{}", i), folder));
        if (family != Family::landscape) add_faf_settings(terrain, out, folder);
    });
}

Json volume_json(const Volume& volume, Space space) {
    const Vec3d origin = to_world(space, volume.origin);
    const auto row = [&](const Vec3<double, Ground>& axis, double size) {
        return measuring_row(to_world(space, axis * (1 / size)), origin);
    };
    return {{"origin", triple_json(origin)},
            {"size", triple_json(to_world(space, volume.size))},
            {"yaw", volume.yaw},
            {"tile_count", volume.tile_count},
            {"tile_size", volume.tile_size},
            {"border", volume.border},
            {"storage", word_for(volume.storage, {"exact", "unorm8", "bc"})},
            {"content", word_for(volume.content, {"roughness", "specular", "ycocg"})},
            {"level_anisotropy", volume.level_anisotropy},
            {"world_to_uvw",
             {row(volume.u_axis(), volume.size.x),
              row(volume.v_axis(), volume.size.y),
              row({0, 0, 1}, volume.size.z),
              {0, 0, 0, 1}}}};
}

Json material_json(const Mesh& mesh, const std::string& node, ExportFolder& folder) {
    const Blend& blend = mesh.blend;
    return {{"base_color", texture_json(mesh.base_color, node + "_base_color", folder)},
            {"normal", texture_json(mesh.normal, node + "_normal", folder)},
            {"normal_green", mesh.green_up ? "up" : "down"},
            {"normal_strength", mesh.normal_strength},
            {"orm", texture_json(mesh.orm, node + "_orm", folder)},
            {"roughness_value", mesh.roughness_value},
            {"occlusion", mesh.occlusion},
            {"blend",
             {{"enabled", blend.enabled},
              {"fade_start", blend.fade_start},
              {"fade_range", blend.fade_range},
              {"tint", triple_json(blend.tint)},
              {"tint_ground_only", blend.tint_ground_only},
              {"smoothstep", blend.smoothstep},
              {"noise_tile", blend.noise_tile},
              {"noise_strength", blend.noise_strength}}}};
}

Json mesh_json(const Scene& scene, const Mesh& mesh, const std::string& node, ExportFolder& folder) {
    return with_program_json({{"name", mesh.name}, {"node", node}, {"object", mesh.object}}, scene,
                             mesh.shader, node, folder,
                             [&](Json& out) { out.update(material_json(mesh, node, folder)); });
}

}  // namespace

Exported export_scene(const Scene& scene, const std::filesystem::path& folder_path) {
    if (!scene.has_camera())
        throw InputError(scene.name +
                         " holds only draws in clip space, so it has no terrain or camera to export");
    ExportFolder folder(folder_path);
    Json root{{"format", 1},
              {"name", scene.name},
              {"space", word_for(scene.space, {"faf", "unreal"})},
              {"filter", word_for(scene.filter, {"point", "bilinear", "trilinear"})},
              {"anisotropy", scene.anisotropy},
              {"camera", camera_json(scene)},
              {"sun", light_json(scene)},
              {"terrain", terrain_json(scene, folder)},
              {"volumes", Json::array()},
              {"meshes", Json::array()}};
    for (const Volume& volume : scene.volumes) root["volumes"].push_back(volume_json(volume, scene.space));
    bool own_noise = false;
    for (const int i : kernel_meshes(scene)) {
        const Blend& blend = scene.meshes[i].blend;
        own_noise = own_noise || (blend.enabled && blend.noise_strength != 0 && !blend.noise_unknown);
    }
    for (std::size_t i = 0; i < scene.meshes.size(); ++i)
        root["meshes"].push_back(mesh_json(scene, scene.meshes[i], fmt::format("mesh{}", i), folder));
    if (own_noise)
        folder.note(
            R"(an engine's noise will not be ours: set noise = "unknown" in [mesh.blend] before checking its captures)");
    export_gltf(scene, folder);
    folder.write("scene.json", json_text(root));
    return folder.exported();
}

}  // namespace gt

#include "load/scene/read_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "image/frame.hpp"
#include "image/transfer.hpp"
#include "load/generate/bake.hpp"
#include "load/generate/generate_model.hpp"
#include "load/mesh/placement.hpp"

namespace gt {
namespace {

std::shared_ptr<const Model> find_model(const Setting& settings, Assets& assets) {
    settings.allow({"name", "file", "position", "rotation", "scale", "base_color", "normal", "normal_green",
                    "orm", "material", "roughness_value", "occlusion", "two_sided", "uv_format", "blend",
                    "shader"});
    const Setting file =
        settings["file"].required("a glTF, GLB, OBJ or FBX file, or { generate = \"rock\" }");
    if (file.is(DocumentNode::Kind::table)) {
        return assets.models.get(file.spelling(),
                                 [&] { return std::make_shared<Model>(generate_model(file)); });
    }
    const auto path = assets.locate(file);
    const auto read = [&] { return std::make_shared<Model>(read_model(path, assets)); };
    return read_for(file, [&] { return assets.models.get(to_utf8(path), read); });
}

std::string read_mesh_name(const Setting& settings) {
    if (settings["name"]) return settings["name"].text();
    if (settings["file"]["generate"]) return settings["file"]["generate"].text();
    std::string path = settings["file"].text();
    std::ranges::replace(path, '\\', '/');
    return to_utf8(path_from_utf8(path).stem());
}

Blend read_blend(const Setting& settings) {
    settings.allow({"enabled", "fade_start", "fade_range", "tint", "noise_tile", "noise_strength", "noise",
                    "tint_applies_to", "curve"});
    Blend blend;
    blend.enabled = settings["enabled"].flag(static_cast<bool>(settings));
    blend.fade_start = settings["fade_start"].number(blend.fade_start);
    blend.fade_range = settings["fade_range"].positive(blend.fade_range);
    blend.tint = settings["tint"].colour(blend.tint);
    blend.noise_tile = settings["noise_tile"].number(blend.noise_tile, 0);
    blend.noise_strength = settings["noise_strength"].number(blend.noise_strength, 0);
    blend.noise_unknown = settings["noise"].choice({"gradient", "unknown"}, false);
    blend.tint_ground_only = settings["tint_applies_to"].choice({"all", "ground"}, false);
    blend.smoothstep = settings["curve"].choice({"linear", "smoothstep"}, false);
    return blend;
}

/// The keys that all parts of one entry share. A texture that the scene does not give is null.
Mesh read_mesh_material(const Setting& settings, TextureReader& textures) {
    if (settings["material"])
        settings["material"]["generate"].required("a generator's name, such as \"rock\"");
    const auto own_or_shared = [&](std::string_view key, Slot slot) {
        return textures.texture(settings[key] ? settings[key] : settings["material"], slot);
    };
    Mesh mesh{.name = read_mesh_name(settings),
              .roughness_value = settings["roughness_value"].number(1, 0),
              .occlusion = settings["occlusion"].flag(false),
              .blend = read_blend(settings["blend"])};
    run_together({[&] { mesh.base_color = own_or_shared("base_color", Slot::colour); },
                  [&] { mesh.normal = own_or_shared("normal", Slot::normal); },
                  [&] { mesh.orm = own_or_shared("orm", Slot::orm); }});
    return mesh;
}

TexturePtr own_orm(const ModelPart& part) {
    TexturePtr orm = constant_texture({1, 1, 0, 1});
    const TexturePtr occlusion = part.occlusion ? part.occlusion(false) : orm;
    if (part.roughness) {
        const TexturePtr roughness = part.roughness(false);
        orm = with_channel(roughness, 1, {roughness, part.roughness_channel});
    }
    return scaled_texture(with_channel(orm, 0, {occlusion, 0}), {1, part.roughness_factor, 1, 1});
}

void add_own_textures(Mesh& mesh, const ModelPart& part, TextureReader& textures) {
    const auto once = [&](std::string_view slot, const std::function<TexturePtr()>& make) {
        return textures.assets().textures.get(fmt::format("own {} {}", slot, static_cast<const void*>(&part)),
                                              make);
    };
    if (!mesh.base_color) {
        mesh.mappings.base_color = part.mappings.base_color;
        mesh.base_color = once("colour", [&] {
            if (!part.base_color) return constant_texture(part.colour_factor);
            return scaled_texture(part.base_color(textures.srgb_colours()), part.colour_factor);
        });
    }
    if (!mesh.orm) {
        mesh.mappings.orm = part.mappings.orm;
        mesh.orm = once("orm", [&] { return own_orm(part); });
    }
    if (!mesh.normal) {
        mesh.mappings.normal = part.mappings.normal;
        mesh.normal_strength = part.normal_strength;
        mesh.green_up = static_cast<bool>(part.normal);
        mesh.normal = part.normal ? part.normal(false) : flat_normal_map();
    }
}

/// Engines keep texture coordinates in half floats unless told otherwise. Most round; Godot 3 truncates.
void narrow_uvs(const Setting& format, MeshGeometry& geometry) {
    const int choice = format.choice({"float", "half", "half-truncated"}, 0);
    if (choice == 0) return;
    for (MeshVertex& vertex : geometry.vertices) {
        for (double* value : {&vertex.uv.x, &vertex.uv.y}) {
            if (abs(*value) > 65504)
                format.fail(fmt::format("cannot hold the texture coordinate {}", *value));
            const double step = step_at({.bits = 10}, *value);
            const double steps = static_cast<float>(*value) / step;
            *value = step * (choice == 1 ? std::nearbyint(steps) : std::trunc(steps));
        }
    }
}

std::shared_ptr<const MeshGeometry> placed_geometry(const Setting& settings, const ModelPart& part,
                                                    const Transform& placement) {
    auto geometry = std::make_shared<MeshGeometry>();
    append_transformed(*geometry, part.geometry, placement);
    for (const MeshVertex& vertex : geometry->vertices) {
        const Vec3d& p = vertex.position;
        for (const double value : {p.x, p.y, p.z, vertex.uv.x, vertex.uv.y}) {
            if (abs(value) <= limits::coordinate) continue;
            settings["file"].fail(
                fmt::format("has a position or texture coordinate of {}; they must be within {} of 0", value,
                            limits::coordinate));
        }
    }
    narrow_uvs(settings["uv_format"], *geometry);
    return geometry;
}

std::vector<Mesh> read_mesh_entry(const Setting& settings, const Model& model, const Transform& placement,
                                  TextureReader& textures) {
    std::vector<Mesh> meshes(model.parts.size(), read_mesh_material(settings, textures));
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        Mesh& mesh = meshes[i];
        const ModelPart& part = model.parts[i];
        if (meshes.size() > 1) mesh.name += fmt::format(" ({})", part.material);
        try {
            add_own_textures(mesh, part, textures);
        } catch (const InputError& error) {
            settings["file"].fail(
                fmt::format("has a texture that cannot be read: {}; mend it, or give base_color, "
                            "normal and orm in the scene",
                            error.what()));
        }
        mesh.green_up = read_green_up(settings["normal_green"], mesh.green_up);
        mesh.two_sided = settings["two_sided"].flag(part.two_sided);
        mesh.geometry = placed_geometry(settings, part, placement);
        if (part.occlusion && !settings["occlusion"]) {
            textures.assets().note(
                fmt::format("{} has an occlusion texture, which only occlusion = true applies",
                            read_mesh_name(settings)));
        }
        if (!part.has_uvs &&
            !(mesh.base_color->is_constant() && mesh.normal->is_constant() && mesh.orm->is_constant())) {
            textures.assets().note(
                fmt::format("{} has no texture coordinates; its textures are read at (0, 0)", mesh.name));
        }
    }
    return meshes;
}

}  // namespace

Transform read_placement(const Setting& settings, Space space, const Heightfield& ground) {
    std::vector<double> p = settings["position"].numbers(2, 3);
    if (p.empty()) p = {ground.extent.x / 2, ground.extent.y / 2};
    const Vec3d origin = p.size() == 3
                             ? Vec3d{p[0], p[1], p[2]}
                             : to_world(space, GroundVector{p[0], p[1], ground.height_at({p[0], p[1]})});

    const Setting given = settings["scale"];
    const Vec3d factors =
        given.is(DocumentNode::Kind::list) ? given.triple({}) : Vec3d{1, 1, 1} * given.number(1);
    if (min(abs(factors.x), min(abs(factors.y), abs(factors.z))) < 1e-9) {
        given.refuse("away from 0 on every axis; a negative scale mirrors");
    }
    const GroundVector scale = to_ground(space, factors) * units_per_metre(space);
    const Orientation turn = read_rotation(settings["rotation"]);
    return {.x = to_world(space, turn.forward * scale.x),
            .y = to_world(space, turn.up * scale.z),
            .z = to_world(space, turn.right * scale.y),
            .origin = origin};
}

std::vector<Mesh> read_meshes(const Setting& list, TextureReader& textures, Space space,
                              const Heightfield& ground) {
    const std::vector<Setting> entries = list.entries();
    const int count = static_cast<int>(entries.size());

    // Count first: too many triangles are refused before any shape is generated or any model is copied.
    std::atomic<std::size_t> triangles = 0;
    const auto add_triangles = [&](std::size_t more) {
        if (triangles.fetch_add(more) + more <= limits::mesh_triangles) return;
        list.fail(fmt::format("entries hold more than {} triangles in all", limits::mesh_triangles));
    };
    const auto is_generated = [](const Setting& entry) {
        return entry["file"].is(DocumentNode::Kind::table);
    };
    for (const Setting& entry : entries) {
        if (is_generated(entry)) add_triangles(generated_triangles(entry["file"]));
    }
    std::vector<std::shared_ptr<const Model>> models(count);
    for_each_index(count, [&](int i) {
        models[i] = find_model(entries[i], textures.assets());
        if (is_generated(entries[i])) return;
        for (const ModelPart& part : models[i]->parts) add_triangles(part.geometry.triangles.size());
    });

    std::vector<std::vector<Mesh>> parts(count);
    for_each_index(count, [&](int i) {
        parts[i] =
            read_mesh_entry(entries[i], *models[i], read_placement(entries[i], space, ground), textures);
    });
    std::vector<Mesh> meshes;
    for (int i = 0; i < count; ++i) {
        for (Mesh& mesh : parts[i]) {
            mesh.object = first_mesh_object + i;
            meshes.push_back(std::move(mesh));
        }
    }
    return meshes;
}

}  // namespace gt

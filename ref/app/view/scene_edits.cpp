#include "app/view/scene_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/math/scalar.hpp"
#include "core/text.hpp"
#include "load/mesh/placement.hpp"
#include "render/render.hpp"
#include "scene/api_rules.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

constexpr std::size_t most_edited_numbers = 64;

/// One uniform of the terrain or a mesh, in all the passes that give it the same value.
struct Editable {
    std::string id;
    Draw draw;
    std::vector<std::size_t> passes;
    const UniformDeclaration* declared = nullptr;
    bool by_columns = false;  // GLSL indexes a matrix by column, and TOML lists its rows.
    std::vector<double> numbers;

    /// Where the i-th number written lies among `numbers`.
    std::size_t place_of(std::size_t i) const {
        const auto rows = static_cast<std::size_t>(declared->rows);
        const auto columns = static_cast<std::size_t>(declared->columns);
        const std::size_t within = i % (rows * columns);
        return by_columns ? i - within + within % columns * rows + within / columns : i;
    }
};

void add_editables(const ShaderPass& pass, const ShaderModule& stage, const Draw& draw, std::size_t index,
                   std::vector<Editable>& all) {
    for (const UniformDeclaration& uniform : stage.uniforms) {
        if (!uniform.used || pass.scene_values.contains(uniform.name)) continue;
        if (uniform.span.count == 0 || uniform.span.count > most_edited_numbers) continue;
        const auto bound = pass.bindings.numbers.find(uniform.name);
        std::vector<double> numbers = bound != pass.bindings.numbers.end() ? bound->second : uniform.initial;
        numbers.resize(uniform.span.count);
        const auto same = std::ranges::find_if(all, [&](const Editable& other) {
            return other.draw.owner == draw.owner && other.declared->name == uniform.name &&
                   other.numbers == numbers;
        });
        if (same == all.end()) {
            all.push_back({fmt::format("{}/{}/{}", draw.owner + 1, index, uniform.name),
                           draw,
                           {index},
                           &uniform,
                           !rules_of(stage.api).matrices_by_rows,
                           numbers});
        } else if (same->passes.back() != index) {
            same->passes.push_back(index);
        }
    }
}

std::vector<Editable> editables(const Scene& scene) {
    std::vector<Editable> all;
    for (const Draw& draw : draws_of(scene)) {
        const std::span<const ShaderPass> passes = draw.passes;
        if (draw.table.empty()) continue;  // No table of the scene sets its uniforms.
        for (std::size_t index = 0; index < passes.size(); ++index) {
            for (const ShaderModulePtr& stage : {passes[index].vertex, passes[index].pixel}) {
                if (stage) add_editables(passes[index], *stage, draw, index, all);
            }
        }
    }
    return all;
}

std::vector<double> edited_numbers(const Json& list, std::size_t count, std::string_view name) {
    const auto fits = [](const Json& value) {
        return value.is_number() && std::abs(value.get<double>()) <= std::numeric_limits<float>::max();
    };
    if (!list.is_array() || list.size() != count || !std::all_of(list.begin(), list.end(), fits))
        throw InputError(
            fmt::format("{} takes {}", name, counted(static_cast<std::int64_t>(count), "number")));
    return list.get<std::vector<double>>();
}

void edit_uniform(Scene& scene, const Editable& uniform, const Json& list) {
    const std::string& name = uniform.declared->name;
    const std::vector<double> written = edited_numbers(list, uniform.numbers.size(), name);
    std::vector<double> numbers(written.size());
    for (std::size_t i = 0; i < written.size(); ++i) {
        if (uniform.declared->type != ScalarType::real && written[i] != std::floor(written[i]))
            throw InputError(fmt::format("{} takes whole numbers", name));
        numbers[uniform.place_of(i)] = written[i];
    }
    for (const std::size_t pass : uniform.passes)
        passes_of(scene, uniform.draw.owner)[pass].bindings.numbers[name] = numbers;
}

void edit_camera(Scene& scene, const Json& pose) {
    if (camera_json(scene).is_null()) throw InputError("a scene of draws has no camera to move");
    const auto point = [&](const char* key) {
        const std::vector<double> p = edited_numbers(pose.value(key, Json()), 3, key);
        return Vec3d{p[0], p[1], p[2]};
    };
    Camera& camera = scene.camera;
    camera.position = point("position");
    const auto along = to_ground(scene.space, point("look_at")) - to_ground(scene.space, camera.position);
    if (length(along) < 1e-9) throw InputError("the camera must be apart from the point that it looks at");
    const Orientation orientation = looking_along(along);
    camera.forward = to_world(scene.space, orientation.forward);
    camera.right = to_world(scene.space, orientation.right);
    camera.up = to_world(scene.space, orientation.up);
    if (!camera.orthographic) return;
    const Json width = Json::array({pose.value("orthographic_width", Json())});
    const double half = edited_numbers(width, 1, "orthographic_width")[0] / 2;
    if (half <= 0) throw InputError("orthographic_width must be positive");
    camera.half_extent = {half, half * camera.height / camera.width};
}

}  // namespace

Json uniforms_json(const Scene& scene) {
    Json list = Json::array();
    for (const Editable& uniform : editables(scene)) {
        const UniformDeclaration& declared = *uniform.declared;
        Json json{{"id", uniform.id},
                  {"name", declared.name},
                  {"table", uniform.draw.table},
                  {"mesh", uniform.draw.name.empty() ? Json() : Json(uniform.draw.name)},
                  {"entry", uniform.draw.entry},
                  {"shape", {declared.elements, declared.rows, declared.columns}},
                  {"flag", declared.type == ScalarType::flag},
                  {"whole", declared.type != ScalarType::real},
                  {"passes", Json::array()}};
        for (std::size_t i = 0; i < uniform.numbers.size(); ++i)
            json["numbers"].push_back(uniform.numbers[uniform.place_of(i)]);
        const std::span<const ShaderPass> passes = uniform.draw.passes;
        for (const std::size_t pass : uniform.passes) {
            if (passes.size() > 1)
                json["passes"].push_back(passes[pass].name.empty() ? "last" : passes[pass].name);
        }
        list.push_back(json);
    }
    return list;
}

Json camera_json(const Scene& scene) {
    if (!scene.has_camera()) return nullptr;
    const Camera& camera = scene.camera;
    const Pixel middle{camera.width / 2, camera.height / 2};
    double distance = 0;
    try {
        distance = render(scene, {.pixels = {&middle, 1}}).frame.find("depth")->values[0];
    } catch (const InputError&) {
        distance =
            0;  // The request for the frame gives this error, and the page needs the source to show it on.
    }
    if (distance <= 0) distance = std::max(scene.terrain.ground.extent.x, scene.terrain.ground.extent.y) / 2;
    const Vec3d target = camera.position + camera.forward * distance;
    Json json{{"size", {camera.width, camera.height}},
              {"position", {camera.position.x, camera.position.y, camera.position.z}},
              {"look_at", {target.x, target.y, target.z}},
              {"near", camera.near_plane}};
    if (camera.orthographic) {
        json["orthographic_width"] = 2 * camera.half_extent.x;
    } else {
        json["fov_horizontal"] = 2 * atan2_degrees(camera.half_extent.x, 1.0);
    }
    if (camera.d3d9_pixel_centre) json["pixel_centre"] = "d3d9";
    return json;
}

bool apply_edits(Scene& scene, std::string_view edits) {
    if (edits.empty()) return false;
    const Json json = Json::parse(edits, nullptr, false);
    const auto table = [&](const char* key) {
        if (!json.is_object() || !json.value(key, Json::object()).is_object())
            throw InputError("the edits must be a JSON object with the objects `uniforms` and `camera`");
        return json.value(key, Json::object());
    };
    const std::vector<Editable> known = editables(scene);
    const Json uniforms = table("uniforms");
    for (const auto& edit : uniforms.items()) {
        const auto uniform = std::ranges::find(known, edit.key(), &Editable::id);
        if (uniform == known.end())
            throw InputError(fmt::format("there is no uniform {} to edit", edit.key()));
        edit_uniform(scene, *uniform, edit.value());
    }
    const Json pose = table("camera");
    if (!pose.empty()) edit_camera(scene, pose);
    return !pose.empty();
}

}  // namespace gt

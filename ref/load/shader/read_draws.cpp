#include "load/shader/read_draws.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "core/files.hpp"
#include "image/read.hpp"
#include "load/shader/bind.hpp"
#include "load/shader/read_source.hpp"
#include "load/shader/read_state.hpp"
#include "scene/api_rules.hpp"

namespace gt {
namespace {

Image read_target_image(const Setting& name, const Camera& camera, Assets& assets) {
    Image image = read_image(assets.locate(name));
    if (image.width != camera.width || image.height != camera.height) {
        name.fail(fmt::format("is {} x {}, and the target {} x {}; they must be of one size", image.width,
                              image.height, camera.width, camera.height));
    }
    return image;
}

/// Looks down -z, so that a pixel's position is its clip x, y and -w.
Camera read_target_size(const Setting& size) {
    if (size.required("the target's [width, height]").entries().size() != 2) size.refuse("[width, height]");
    const Camera camera{.width = size.entries()[0].whole(0, 1, limits::image_side),
                        .height = size.entries()[1].whole(0, 1, limits::image_side),
                        .right = {1, 0, 0},
                        .up = {0, 1, 0},
                        .forward = {0, 0, -1}};
    if (std::int64_t{camera.width} * camera.height > limits::frame_pixels)
        size.refuse(fmt::format("at most {} pixels", limits::frame_pixels));
    return camera;
}

std::shared_ptr<const DrawTarget> read_draw_target(const Setting& table, const Camera& camera,
                                                   Assets& assets) {
    auto target = std::make_shared<DrawTarget>(DrawTarget{.shows_places = false});
    if (table["before"]) target->before = read_target_image(table["before"], camera, assets);
    if (table["depth_before"])
        target->depth_before =
            std::move(read_target_image(table["depth_before"], camera, assets).channels.at(0).values);
    target->depth_test = table["depth_test"].choice({"none", "less", "greater"}, DepthTest::none);
    target->depth_range = table["depth_range"].pair(target->depth_range);
    if (const auto [first, last] = target->depth_range;
        first == last || min(first, last) < 0 || max(first, last) > 1)
        table["depth_range"].refuse("two different depths from 0 to 1");
    target->clip_from_zero = table["clip_from_zero"].flag(true);
    target->depth_bits = table["depth_bits"].whole(24, 16, 32);
    if (const Setting name = table["stencil_before"]) {
        target->stencil_before = std::move(read_target_image(name, camera, assets).channels.at(0).values);
        if (!std::ranges::all_of(target->stencil_before,
                                 [](float v) { return v >= 0 && v <= 255 && v == std::floor(v); }))
            name.fail("must hold whole numbers from 0 to 255, as floats");
    }
    for (const Setting& entry : table["storage"].entries())
        target->storage.push_back(static_cast<TargetStorage>(entry.choice(storage_names, 0)));
    for (const Setting& entry : table["layers"].entries())
        (entry.choice({"window_depth", "stencil"}, false) ? target->shows_stencil : target->shows_depth) =
            true;
    return target;
}

std::vector<std::uint32_t> read_word_rows(const Setting& name, std::size_t columns, Assets& assets) {
    const Bytes bytes = read_file(assets.locate(name.required("a file of little-endian 32-bit words")));
    if (bytes.empty() || bytes.size() % (4 * columns) != 0)
        name.fail(fmt::format("holds {} bytes; it must hold rows of {} 32-bit words", bytes.size(), columns));
    std::vector<std::uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

std::vector<DrawAttribute> read_draw_vertices(const Setting& table, Assets& assets, ClipVertices& draw) {
    std::vector<DrawAttribute> attributes;
    std::vector<ScalarType> types(4, ScalarType::real);
    for (const Setting& entry : table["attributes"].entries()) {
        entry.allow({"name", "location", "size", "type"});
        const int size = entry["size"].required("the number of its components").whole(0, 1, 4);
        attributes.push_back({entry["name"].prose(), entry["location"].whole(-1, 0, 1024), size,
                              static_cast<int>(types.size())});
        types.insert(types.end(), size, entry["type"].choice({"float", "int", "uint"}, ScalarType::real));
    }
    draw.columns = types.size();
    for (const std::uint32_t word : read_word_rows(table["vertices"], draw.columns, assets)) {
        const ScalarType type = types[draw.rows.size() % draw.columns];
        draw.rows.push_back(type == ScalarType::real      ? double{std::bit_cast<float>(word)}
                            : type == ScalarType::integer ? 1.0 * std::bit_cast<std::int32_t>(word)
                                                          : 1.0 * word);
    }
    return attributes;
}

void read_draw_window(const Setting& table, const Camera& camera, ClipVertices& draw) {
    draw.viewport = {0, 0, 1.0 * camera.width, 1.0 * camera.height};
    std::array scissor = draw.viewport;
    std::ranges::copy(table["viewport"].numbers(4, 4), draw.viewport.begin());
    std::ranges::copy(table["scissor"].numbers(4, 4), scissor.begin());
    if (draw.viewport[2] <= 0 || draw.viewport[3] == 0)
        table["viewport"].refuse("[x, y, width, height], with a positive width and a height that is not 0");
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double start = draw.viewport[axis];
        const double end = start + draw.viewport[axis + 2];
        const auto first_centre_past = [&](double edge) {
            return static_cast<int>(
                std::ceil(std::clamp(edge, 0.0, 1.0 * (axis == 0 ? camera.width : camera.height)) - 0.5));
        };
        draw.scissor[axis] = first_centre_past(max(min(start, end), scissor[axis]));
        draw.scissor[axis + 2] = first_centre_past(min(max(start, end), scissor[axis] + scissor[axis + 2]));
    }
}

/// `turned` reverses each triangle, and keeps in place the corner that gives a flat input its value.
std::shared_ptr<const MeshGeometry> read_draw_triangles(const Setting& name, const ClipVertices& draw,
                                                        bool turned, Api api, Assets& assets) {
    auto geometry = std::make_shared<MeshGeometry>();
    std::vector<bool> finite;
    for (std::size_t i = 0; i < draw.rows.size() / draw.columns; ++i) {
        const auto [x, y, z, w] = draw.position(i);
        finite.push_back(std::isfinite(x + y + z + w));
        geometry->vertices.push_back({finite.back() ? Vec3d{x, y, -w} : Vec3d{}});
    }
    const std::vector<std::uint32_t> indices = read_word_rows(name, 3, assets);
    if (const std::uint32_t last = std::ranges::max(indices); last >= finite.size())
        name.fail(fmt::format("names vertex {}, and there are only {}", last, finite.size()));
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        std::array corners{indices[i], indices[i + 1], indices[i + 2]};
        if (turned) std::swap(corners[1], corners[rules_of(api).last_vertex_provokes ? 0 : 2]);
        // Engines cut holes in terrain with NaN positions, whose triangles devices drop.
        if (finite[corners[0]] && finite[corners[1]] && finite[corners[2]])
            geometry->triangles.push_back(corners);
    }
    return geometry;
}

ShaderPass pass_fed_by(const std::vector<DrawAttribute>& attributes, const ShaderModule& pixel,
                       const Setting& table) {
    ShaderPass pass{.state = read_render_state(table, {})};
    pass.state.cull.reset();  // The mesh has it, with its winding.
    for (const VaryingDeclaration& input : pixel.inputs) {
        if (!input.used) continue;
        const DrawAttribute* attribute = feeding_attribute(attributes, input);
        if (attribute == nullptr || static_cast<std::size_t>(attribute->size) < input.span.count) {
            table["attributes"].fail(fmt::format("has nothing of size {} for the input {} of {}",
                                                 input.span.count, input.name, pixel.sources[0].name));
        }
        InputBinding& binding = pass.inputs[input.name] = {InputSource::recorded};
        for (int& column : binding.swizzle) column = attribute->first + std::min(column, attribute->size - 1);
    }
    return pass;
}

}  // namespace

const DrawAttribute* feeding_attribute(const std::vector<DrawAttribute>& attributes,
                                       const VaryingDeclaration& input) {
    const auto found = std::ranges::find_if(attributes, [&](const DrawAttribute& attribute) {
        if (input.location >= 0 && attribute.location >= 0) return attribute.location == input.location;
        return attribute.name == input.name || attribute.name.ends_with('.' + input.name);
    });
    return found == attributes.end() ? nullptr : &*found;
}

void read_draws(const Setting& root, const LoadOptions& options, Assets& assets, Scene& scene) {
    root.allow({"format", "target", "draw"});
    const Setting settings = root["target"].required("a [target] table with a size");
    settings.allow({"size", "before", "depth_test", "depth_before", "depth_range", "depth_bits",
                    "clip_from_zero", "stencil_before", "storage", "layers"});
    scene.camera = read_target_size(settings["size"]);
    scene.light.sky = {};
    scene.light.direction = {0, 1, 0};
    scene.target = read_draw_target(settings, scene.camera, assets);

    const std::vector<Setting> tables = root["draw"].entries();
    if (tables.empty() || tables.size() > limits::meshes)
        root["draw"].fail(fmt::format("must list 1 to {} draws", limits::meshes));
    std::vector<ShaderSource> sources;
    std::vector<std::string_view> keys{"name",     "vertices", "triangles", "attributes",
                                       "viewport", "scissor",  "front",     "shader"};
    keys.insert(keys.end(), state_keys.begin(), state_keys.end());
    for (const Setting& table : tables) {
        table.allow(keys);
        table["shader"]
            .required("a [draw.shader] table with a file")
            .allow({"file", "language", "entry", "defines", "include", "prelude", "outputs", "uniforms",
                    "textures", "samplers", "buffers", "unbound"});
        sources.push_back(read_source(table["shader"], assets));
    }
    const std::vector<bool> swapped =
        options.swap ? apply_swap(*options.swap, sources) : std::vector(sources.size(), false);

    // A texture that is made from a terrain, such as paint, is made from a flat one.
    const Scene flat{.light = scene.light, .terrain = {.ground = {2, 2, {1, 1}, {0, 0, 0, 0}}}};
    TextureReader textures(assets, flat);
    std::map<std::string, CompiledShader> compiled;
    std::size_t triangles = 0;
    for (std::size_t i = 0; i < tables.size(); ++i) {
        const Setting& table = tables[i];
        const std::string key = table["shader"]
                                    .without(std::to_array<std::string_view>(
                                        {"outputs", "uniforms", "textures", "samplers", "buffers"}))
                                    .spelling();
        if (!compiled.contains(key)) compiled[key] = compile_recorded(sources[i], assets);
        const CompiledShader& shader = compiled[key];
        if (shader.vertex)
            table["shader"].fail("has a vertex stage, but a draw's vertices are in clip space already");

        const Cull cull = table["cull"].choice({"none", "back", "front"}, Cull::none);
        auto draw = std::make_shared<ClipVertices>(ClipVertices{.inside_out = cull == Cull::front});
        const std::vector<DrawAttribute> attributes = read_draw_vertices(table, assets, *draw);
        read_draw_window(table, scene.camera, *draw);
        const bool turned = table["front"].choice({"ccw", "cw"}, false) != draw->inside_out;
        const auto geometry =
            read_draw_triangles(table["triangles"], *draw, turned, shader.pixel->api, assets);
        triangles += geometry->triangles.size();
        if (triangles > limits::mesh_triangles)
            table["triangles"].fail(fmt::format("takes the scene past {} triangles", limits::mesh_triangles));
        scene.recorded.push_back(
            {.name = table["name"] ? table["name"].text() : fmt::format("draw {}", i),
             .geometry = geometry,
             .vertices = draw,
             .two_sided = cull == Cull::none,
             .shader = {bound_pass(table["shader"], shader, pass_fed_by(attributes, *shader.pixel, table),
                                   swapped[i], textures)}});
    }
}

}  // namespace gt

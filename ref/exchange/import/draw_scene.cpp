#include "exchange/import/draw_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "exchange/import/prepass.hpp"
#include "image/write.hpp"
#include "load/shader/read_draws.hpp"
#include "shader/program/lower.hpp"

namespace gt {

/// One `[[draw]]`.
struct FrameScenes::Part {
    const Json* record = nullptr;
    Json keys;
    DumpedStage stage;
    Json layers = Json::object();  // By the name of each output.
    std::vector<DumpedOutput> outputs;
    DumpedVertices vertices;
    std::vector<std::string> refusals;

    [[noreturn]] void refuse(const std::string& why) const { throw DrawRefusal(record->at("draw"), {why}); }
};

namespace {

std::span<const std::uint8_t> bytes_of_words(const std::vector<std::uint32_t>& words) {
    return {reinterpret_cast<const std::uint8_t*>(words.data()), 4 * words.size()};
}

/// A value for each location, or one for all if there is one output.
Json by_location(const Json& record, std::span<const DumpedOutput> outputs, const char* key,
                 const Json& otherwise) {
    Json list = Json::array();
    for (const DumpedOutput& output : outputs) {
        while (std::ssize(list) <= output.location) list.push_back(otherwise);
        list[output.location] = record.at("outputs").at(std::to_string(output.target)).value(key, otherwise);
    }
    return outputs.size() == 1 ? list.back() : list;
}

bool writes_stencil(const Json& state) {
    return std::ranges::any_of(std::array{"stencil", "stencil_back"}, [&](const char* key) {
        if (!state.contains(key) || state.at(key).at("write_mask") == 0) return false;
        const Json& face = state.at(key);
        return face.at("fail") != "keep" || face.at("depth_fail") != "keep" || face.at("pass") != "keep";
    });
}

/// A draw of no colour is judged by what else it writes.
std::vector<std::string> layers_without_colour(const Json& state) {
    std::vector<std::string> layers;
    if (state.at("depth_write") == true) layers.emplace_back("window_depth");
    if (writes_stencil(state)) layers.emplace_back("stencil");
    return layers;
}

bool leaves_depth_range(const DumpedVertices& vertices, bool from_zero) {
    return std::ranges::any_of(vertices.corners, [&](std::uint32_t vertex) {
        const auto [x, y, z, w] = vertices.position(vertex);
        return z > w || z < (from_zero ? 0 : -w);
    });
}

Json identities_of(Json targets) {
    for (Json& target : targets) {
        target.erase("before");
        target.erase("after");
    }
    return targets;
}

void write_plane(const std::filesystem::path& file, const Image& like, const Plane& values,
                 const ExrOptions& how) {
    Image image{like.width, like.height};
    image.add("Z").values = values;
    if (!values.empty()) write_exr(file, image, how);
}

void write_target_images(const std::filesystem::path& assets, const DumpedTargets& targets,
                         const ExrOptions& how) {
    if (!targets.before.channels.empty()) write_exr(assets / "before.exr", targets.before, how);
    write_plane(assets / "depth.exr", targets.after, targets.depth, how);
    write_plane(assets / "stencil.exr", targets.after, targets.stencil, how);
}

}  // namespace

FrameScenes::FrameScenes(const DumpedFrame& frame, const std::filesystem::path& scene,
                         const Tolerances& device)
    : scene_(scene), device_(device), shaders_(frame, scene.parent_path() / scene.stem()) {}

FrameScenes::Part FrameScenes::part_of(const Json& draw) {
    Part part{.record = &draw, .refusals = draw.at("refusals")};
    if (!draw.contains("attributes") && !draw.contains("shader")) return part;
    const Json stage = draw.value("shader", Json());
    part.stage = shaders_.of(stage, ShaderStage::pixel, "draw.shader.");
    part.refusals.insert(part.refusals.end(), part.stage.refusals.begin(), part.stage.refusals.end());
    if (!part.refusals.empty()) return part;

    const ShaderModule& module = *part.stage.shader.pixel;
    std::vector<DrawAttribute> attributes;
    for (const Json& entry : draw.at("attributes"))
        attributes.push_back({entry.at("name"), entry.value("location", -1)});
    for (const VaryingDeclaration& input : module.inputs) {
        if (input.used && feeding_attribute(attributes, input) == nullptr)
            part.refusals.push_back(fmt::format("no vertex stage gives the input {}", input.name));
    }
    for (const VaryingDeclaration& output : module.outputs) {
        const int target = stage.at("by_number") == true
                               ? output.location
                               : stage.at("outputs").value(output.name, output.location);
        // The second output of dual-source blending has the first one's location.
        if (!output.used || std::ranges::count(part.outputs, output.location, &DumpedOutput::location) > 0)
            continue;
        part.layers[output.name] = false;
        if (!draw.at("outputs").contains(std::to_string(target))) continue;
        if (output.type != ScalarType::real) part.refusals.push_back("an integer output, " + output.name);
        part.layers[output.name] =
            part.outputs.emplace_back(DumpedOutput{target, output.location, output.span.count}).layer();
    }
    std::ranges::sort(part.outputs, {}, &DumpedOutput::location);
    if (part.outputs.empty() && layers_without_colour(draw.at("state")).empty())
        part.refusals.emplace_back("it writes no colour, depth or stencil");

    part.keys = {{"name", fmt::format("draw {}", draw.at("draw").get<int>())}};
    part.keys.update(draw.at("state"));
    part.keys["write_mask"] =
        part.outputs.empty() ? Json("none") : by_location(draw, part.outputs, "write_mask", "none");
    if (const Json blend = by_location(draw, part.outputs, "blend", Json::object()); !blend.empty())
        part.keys["blend"] = blend;
    return part;
}

DrawSummary FrameScenes::summary(const Json& draw) {
    const Part part = part_of(draw);
    if (!part.refusals.empty()) return {part.stage.textures, part.refusals};
    const auto [known, is_new] = program_refusals_.try_emplace(part.stage.file);
    if (is_new) {
        const ShaderModule& module = *part.stage.shader.pixel;
        shader::LowerOptions options;
        for (std::size_t i = 0; i < module.outputs.size(); ++i) options.wanted.push_back({.index = i});
        try {
            shader::lower(module, part.stage.numbers, options);
        } catch (const InputError& error) {
            known->second.push_back(first_line_of(error));
        }
    }
    return {part.stage.textures, known->second};
}

void FrameScenes::add_vertices(Part& part) {
    const Json& draw = *part.record;
    if (draw.contains("vertices"))
        part.vertices = read_dumped_vertices(draw, *part.stage.shader.pixel, shaders_, device_);
    if (part.vertices.corners.empty()) {  // A scene's draw has a triangle, and this one covers nothing.
        std::size_t columns = 4;
        for (const Json& attribute : draw.at("attributes"))
            columns += attribute.at("size").get<std::size_t>();
        part.vertices = {columns, std::vector<std::uint32_t>(columns), {0, 0, 0}};
    }
    if (part.keys.erase("depth_clamp") > 0 &&
        leaves_depth_range(part.vertices, draw.at("depth").at("clip_from_zero")))
        part.refuse("depth clamping, with vertices past the near or far plane");
    part.keys["vertices"] = shaders_.asset("vertices", "bin", bytes_of_words(part.vertices.words));
    part.keys["triangles"] = shaders_.asset("triangles", "bin", bytes_of_words(part.vertices.corners));
}

std::string FrameScenes::scene_text(std::span<const Part> parts, const Json& target) const {
    std::string text = fmt::format("# From a RenderDoc capture, replayed on {}.\nformat = 1\n\n[target]\n{}",
                                   toml_value(shaders_.frame().device()), toml_lines(target));
    for (const Part& part : parts) {
        text += fmt::format("\n[[draw]]\n{}attributes = [\n", toml_lines(part.keys));
        for (Json attribute : part.record->at("attributes")) {
            attribute.erase("word");
            if (attribute.at("type") == "float") attribute.erase("type");
            text += fmt::format("    {},\n", toml_value(attribute));
        }
        Json shader{{"file", part.stage.file}, {"outputs", part.layers}};
        if (const Json stage = part.record->value("shader", Json()); stage.contains("entry"))
            shader["entry"] = stage.at("entry");
        text += fmt::format("]\n\n[draw.shader]\n{}{}", toml_lines(shader), part.stage.tables);
    }
    return text;
}

namespace {

/// A pixel that one triangle covers wholly is shaded once, at its centre, as it is without multisampling.
/// The others are hidden by the depth test, which the draws are given if they have none.
template <class Part>
std::string leave_out_edges(std::span<Part> parts, DumpedTargets& targets) {
    const std::string test = parts[0].keys.at("depth_test");
    if (targets.depth.empty()) targets.depth.assign(targets.mixed.size(), 2.0F);
    for (Part& part : parts) {
        const bool untested = !part.record->at("targets").contains("depth");
        if (part.keys.at("depth_test") != test ||
            !(untested || test.starts_with("less") || test.starts_with("greater") || test == "equal"))
            part.refuse("multisampling under the depth test " + test);
        if (untested) part.keys["depth_test"] = "less";
        mark_edges(part.vertices, *part.record, targets.after.width, targets.mixed);
    }
    const std::int64_t changed = std::ranges::count(targets.changed, true);
    for (std::size_t i = 0; i < targets.mixed.size(); ++i) {
        if (targets.mixed[i]) targets.leave_out(i, !test.starts_with("greater"));
    }
    const std::int64_t whole = std::ranges::count(targets.changed, true);
    if (changed > 0 && whole == 0)
        parts[0].refuse("it is multisampled, and no triangle covers a pixel wholly");
    return fmt::format(
        "it is multisampled, so of the {} that it changed, the {} that one triangle covers wholly "
        "are judged",
        counted(changed, "pixel"), grouped(whole));
}

void refuse_unlike_draws(const DumpedFrame& frame, std::span<const Json> draws) {
    const int first = draws.front().at("draw");
    for (const int event : frame.head().at("interruptions").get<std::vector<int>>()) {
        if (first < event && event < draws.back().at("draw")) {
            throw DrawRefusal(first,
                              {fmt::format("event {}, among the draws, clears, copies or begins a pass; take "
                                           "those on one side of it",
                                           event)});
        }
    }
    for (const Json& draw : draws) {
        if (identities_of(draw.at("targets")) != identities_of(draws[0].at("targets")) ||
            draw.at("depth") != draws[0].at("depth"))
            throw DrawRefusal(draw.at("draw"),
                              {"its targets or depth range are not those of the draws before it"});
    }
}

}  // namespace

SceneOfDraws FrameScenes::make(std::span<const Json> draws, const LoadOptions& options) {
    std::vector<Part> parts;
    for (const Json& draw : draws) {
        const Part& part = parts.emplace_back(part_of(draw));
        if (!part.refusals.empty()) throw DrawRefusal(draw.at("draw"), part.refusals);
        if (part.outputs != parts[0].outputs) part.refuse("its outputs are not those of the draws before it");
    }
    refuse_unlike_draws(shaders_.frame(), draws);
    std::vector<std::string> notes;
    std::set<std::string> layers;
    for (Part& part : parts) {
        add_vertices(part);
        if (!part.vertices.mended.empty()) notes.push_back(part.vertices.mended);
        for (const std::string& layer : layers_without_colour(part.keys)) {
            if (part.outputs.empty()) layers.insert(layer);
        }
    }
    SceneOfDraws made{
        .targets = read_dumped_targets(shaders_.frame(), draws.front(), draws.back(), parts[0].outputs,
                                       std::vector(layers.begin(), layers.end())),
        .mended = !notes.empty()};
    DumpedTargets& targets = made.targets;
    if (!targets.mixed.empty()) notes.insert(notes.begin(), leave_out_edges(std::span(parts), targets));

    const std::string assets = to_utf8(scene_.stem());
    Json target{{"size", {targets.after.width, targets.after.height}}};
    if (!targets.before.channels.empty()) target["before"] = assets + "/before.exr";
    if (!targets.depth.empty()) target["depth_before"] = assets + "/depth.exr";
    if (!targets.stencil.empty()) target["stencil_before"] = assets + "/stencil.exr";
    if (!parts[0].outputs.empty())
        target["storage"] = by_location(draws[0], parts[0].outputs, "storage", "float");
    if (!layers.empty()) target["layers"] = layers;
    target.update(draws[0].at("depth"));

    write_target_images(shaders_.assets(), targets, {.compression = ExrCompression::none});
    try {
        made.loaded = parse_scene(scene_text(parts, target), scene_, options);
        Scene& scene = made.loaded.scene;
        if (const std::optional<AfterPrepass> settled = settle_ties(scene, device_, targets)) {
            DrawTarget moved = *scene.target;
            moved.depth_before = targets.depth;
            scene.target = std::make_shared<DrawTarget>(std::move(moved));
            for (std::size_t i = 0; i < parts.size(); ++i) {
                RenderState& state = scene.recorded[i].shader.back().state;
                state.depth_test = settled->test;
                parts[i].keys["depth_test"] = comparison_names.at(static_cast<std::size_t>(settled->test));
                parts[i].keys["depth_write"] = state.depth_write = settled->write;
            }
        }
    } catch (const InputError& error) {
        parts[0].refuse(first_line_of(error));
    }
    made.toml = scene_text(parts, target);
    made.loaded.notes.insert(made.loaded.notes.end(), notes.begin(), notes.end());
    return made;
}

void FrameScenes::write_images(const SceneOfDraws& scene) const {
    write_target_images(shaders_.assets(), scene.targets, {});
}

}  // namespace gt

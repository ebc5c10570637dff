#include "judge/draw_diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "exchange/import/vertex_program.hpp"
#include "judge/pass_changes.hpp"
#include "render/render.hpp"

namespace gt {
namespace {

constexpr std::size_t most_tried_pixels = 4096;
constexpr std::size_t most_tried_changes = 48;

/// A difference between the two scenes, and the causes to name for it.
struct SceneChange {
    std::vector<PartChange> said;
    std::function<void(const Scene& from, Scene& to)> copy;
};

const ShaderPass& drawn_pass(const Scene& scene) { return scene.recorded[0].shader[0]; }

/// The changes to the vertex stage that move a vertex, or what it hands on.
std::vector<PartChange> vertex_stage_changes(const FrameDraw& old, const FrameDraw& now) {
    std::vector<PartChange> said;
    if (!old.record.contains("vertices") || !now.record.contains("vertices")) return said;
    try {
        const Json& old_inputs = old.record.at("vertices").at("inputs");
        const Json& new_inputs = now.record.at("vertices").at("inputs");
        const VertexProgram was(old_inputs, old.scenes.shaders());
        const VertexProgram is(new_inputs, now.scenes.shaders());
        std::vector<std::size_t> outputs(is.pass().pixel->outputs.size());
        std::iota(outputs.begin(), outputs.end(), 0);
        const auto values = [&](const ShaderPass& pass) {
            std::vector<double> lows;
            for (const Interval<double>& bounds : is.run(pass, outputs, is.sample(), {}))
                lows.push_back(bounds.lo);
            return lows;
        };
        if (const auto program = program_change(was.pass(), is.pass())) said.push_back(program->said);
        const std::vector<double> whole = values(is.pass());
        for (const PassChange& change : binding_changes(was.pass(), is.pass())) {
            ShaderPass undone = is.pass();
            change.copy(was.pass(), undone);
            if (values(undone) != whole) said.push_back(change.said);
        }
        for (PartChange& change : said) change.subject += " (vertex stage)";
        for (const char* key : {"inputs", "indices", "count", "instances"}) {
            if (old_inputs.value(key, Json()) == new_inputs.value(key, Json())) continue;
            said.push_back(
                {ChangeKind::geometry, key == std::string_view("inputs") ? "vertex buffers" : "triangles"});
            if (old.record.at("triangles") != now.record.at("triangles"))
                said.back() = {ChangeKind::geometry, "triangles", old.record.at("triangles").dump(),
                               now.record.at("triangles").dump()};
            break;
        }
    } catch (const InputError&) {
        said.clear();  // The vertices are then named, and not their cause.
    }
    return said;
}

/// With the depth and stencil that they meet, since a pre-pass has moved with them.
void copy_geometry(const Scene& from, Scene& to) {
    ShaderPass pass = drawn_pass(to);
    for (const auto& [name, binding] : drawn_pass(from).inputs) pass.inputs[name] = binding;
    to.recorded[0] = from.recorded[0];
    to.recorded[0].shader = {std::move(pass)};
    to.target = from.target;
}

std::optional<SceneChange> geometry_change(const FrameDraw& old, const FrameDraw& now, const Scene& was,
                                           const Scene& is) {
    SceneChange change{.copy = copy_geometry};
    for (const char* key : {"viewport", "scissor", "front"}) {
        const auto text = [&](const FrameDraw& draw) {
            return draw.record.at("state").value(key, Json("none"));
        };
        if (text(old) != text(now))
            change.said.push_back({ChangeKind::state, key, toml_value(text(old)), toml_value(text(now))});
    }
    if (old.record.at("depth") != now.record.at("depth"))
        change.said.push_back({ChangeKind::state, "depth range", toml_value(old.record.at("depth")),
                               toml_value(now.record.at("depth"))});
    const RecordedDraw& a = was.recorded[0];
    const RecordedDraw& b = is.recorded[0];
    const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
    const bool culled_alike = old.record.at("state").at("cull") == now.record.at("state").at("cull");
    if (!culled_alike)
        change.said.push_back({ChangeKind::state, "cull", old.record.at("state").at("cull"),
                               now.record.at("state").at("cull")});
    if (!std::ranges::equal(a.vertices->rows, b.vertices->rows, same) ||
        (change.said.empty() && a.geometry->triangles != b.geometry->triangles)) {
        std::vector<PartChange> causes = vertex_stage_changes(old, now);
        if (causes.empty()) causes.push_back({ChangeKind::geometry, "vertices"});
        change.said.insert(change.said.end(), causes.begin(), causes.end());
    }
    return change.said.empty() ? std::nullopt : std::optional(change);
}

std::vector<SceneChange> scene_changes(const FrameDraw& old, const FrameDraw& now, const Scene& was,
                                       const Scene& is) {
    std::vector<PassChange> of_pass = binding_changes(drawn_pass(was), drawn_pass(is));
    std::erase_if(of_pass, [&](const PassChange& change) {
        // The scenes' own depth state also depends on the pre-pass that they found.
        const std::string& key = change.said.subject;
        return change.said.kind == ChangeKind::state &&
               (key == "cull" ||
                (old.record.at("state").contains(key) &&
                 old.record.at("state").at(key) == now.record.at("state").value(key, Json())));
    });
    const std::optional<PassChange> program = program_change(drawn_pass(was), drawn_pass(is));
    if (program) of_pass.insert(of_pass.begin(), *program);
    std::vector<SceneChange> changes;
    changes.reserve(of_pass.size() + 2);
    for (const PassChange& change : of_pass) {
        changes.push_back({{change.said}, [copy = change.copy](const Scene& from, Scene& to) {
                               copy(drawn_pass(from), to.recorded[0].shader[0]);
                           }});
    }
    if (std::optional<SceneChange> geometry = geometry_change(old, now, was, is)) {
        if (program && old.record.at("attributes") !=
                           now.record.at("attributes")) {  // Neither fits the other's old one.
            geometry->said.insert(geometry->said.begin(), program->said);
            geometry->copy = [first = changes[0].copy](const Scene& from, Scene& to) {
                first(from, to);
                copy_geometry(from, to);
            };
            changes.erase(changes.begin());
        }
        changes.push_back(std::move(*geometry));
    }
    const auto formats = [](const Scene& scene) {
        std::vector<std::string_view> names;
        for (const TargetStorage storage : scene.target->storage)
            names.push_back(storage_names.at(static_cast<std::size_t>(storage)));
        return fmt::format("{}, {} x {}", fmt::join(names, " "), scene.camera.width, scene.camera.height);
    };
    if (formats(was) != formats(is)) {
        changes.push_back({{{ChangeKind::state, "target", formats(was), formats(is)}},
                           [](const Scene& from, Scene& to) { to.target = from.target; }});
    }
    return changes;
}

/// What the draw leaves in its targets.
Image drawn_targets(const Scene& scene, std::span<const Pixel> pixels, bool simd) {
    Image frame = render(scene, {.simd = simd, .pixels = pixels}).frame;
    std::erase_if(frame.channels, [](const Channel& channel) {
        return channel.name.starts_with("position") || channel.name == "depth" || channel.name == "object";
    });
    return frame;
}

/// Of a pixel's worst channel.
double distance_at(const Image& a, const Image& b, std::size_t pixel) {
    double worst = 0;
    for (const Channel& channel : a.channels) {
        const Channel* other = b.find(channel.name);
        if (other == nullptr) continue;
        const float x = channel.values[pixel];
        const float y = other->values[pixel];
        if (x != y)
            worst = std::isnan(x) != std::isnan(y) ? HUGE_VAL : std::max<double>(worst, std::abs(x - y));
    }
    return worst;
}

std::vector<Pixel> some_changed_pixels(const PictureChange& picture) {
    std::vector<Pixel> pixels;
    const auto step = static_cast<std::size_t>(picture.pixels) / most_tried_pixels + 1;
    const auto width = static_cast<std::size_t>(picture.new_frame.width);
    for (std::size_t i = 0, seen = 0; i < picture.new_frame.pixels(); ++i) {
        if (distance_at(picture.old_frame, picture.new_frame, i) > 0 && seen++ % step == 0)
            pixels.push_back({static_cast<int>(i % width), static_cast<int>(i / width)});
    }
    return pixels;
}

/// Gives each change the share of the pixels that it alone takes nine tenths of the way. One that moves none,
/// whether it comes first or last, is dropped.
void try_each(std::vector<SceneChange>& changes, const Scene& was, const Scene& all,
              std::span<const Pixel> pixels, bool simd) {
    const Image before = drawn_targets(was, pixels, simd);
    const Image after = drawn_targets(all, pixels, simd);
    const auto with = [&](const SceneChange& change, const Scene& from, Scene to) {
        change.copy(from, to);
        return drawn_targets(to, pixels, simd);
    };
    for (SceneChange& change : std::span(changes).first(std::min(changes.size(), most_tried_changes))) {
        const Image alone = changes.size() == 1 ? after : with(change, all, was);
        double explained = 0;
        for (std::size_t i = 0; i < pixels.size(); ++i)
            explained += distance_at(alone, after, i) <= distance_at(before, after, i) / 10 ? 1 : 0;
        if (change.said.size() == 1) change.said[0].explains = explained / static_cast<double>(pixels.size());
        if (picture_change(before, alone).pixels == 0 &&
            picture_change(after, with(change, was, all)).pixels == 0)
            change.said.clear();
    }
}

}  // namespace

void compare_draws(const FrameDraw& old, const FrameDraw& now, bool simd, Part& part) {
    const Scene was = old.scenes.make({&old.record, 1}).loaded.scene;
    Scene is = now.scenes.make({&now.record, 1}).loaded.scene;
    std::vector<SceneChange> changes = scene_changes(old, now, was, is);
    if (changes.empty()) return;
    if (was.camera.width == is.camera.width && was.camera.height == is.camera.height) {
        // Over the old picture, so that earlier draws' changes are not counted again.
        DrawTarget over_old = *is.target;
        over_old.before = was.target->before;
        is.target = std::make_shared<DrawTarget>(std::move(over_old));
        Scene all = was;
        for (const SceneChange& change : changes) change.copy(is, all);
        PictureChange picture = picture_change(drawn_targets(was, {}, simd), drawn_targets(all, {}, simd));
        if (picture.pixels == 0) return;
        try_each(changes, was, all, some_changed_pixels(picture), simd);
        part.picture = std::move(picture);
    }
    part.state = PartState::changed;
    for (const SceneChange& change : changes)
        part.changes.insert(part.changes.end(), change.said.begin(), change.said.end());
    std::ranges::stable_sort(part.changes, std::greater(),
                             [](const PartChange& change) { return change.explains.value_or(0); });
}

}  // namespace gt

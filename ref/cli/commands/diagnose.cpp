#include "diagnose/diagnose.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "check/check_scene.hpp"
#include "cli/capture_request.hpp"
#include "diagnose/diagnose_gbuffer.hpp"
#include "load/load_scene.hpp"

namespace gt::cli {
namespace {

/// With no scene, --set may give the space and the camera. They are read as those of an empty scene.
void read_view(const Context& context, const Image& capture, GBufferOptions& options) {
    const auto sets = [&](std::string_view key) {
        return std::ranges::any_of(context.overrides,
                                   [&](const std::string& set) { return set.starts_with(key); });
    };
    for (const std::string& set : context.overrides) {
        if (set.starts_with("camera.") || set.starts_with("space")) continue;
        throw InputError(
            fmt::format("--set {} needs a scene; with none, only space and camera.* can be set", set));
    }
    if (context.overrides.empty()) return;
    if (sets("camera.") &&
        !(sets("camera.position") && (sets("camera.look_at") || sets("camera.rotation")))) {
        throw InputError(
            "with no scene, a camera needs camera.position, and camera.look_at or camera.rotation");
    }
    const std::string empty_scene = fmt::format(
        "camera.size = [{}, {}]\n"
        R"(terrain = {{ technique = "LandscapeLayerBlend", heightmap = 0, extent = [1e4, 1e4], layer = [{{}}] }})",
        capture.width, capture.height);
    const Scene view = parse_scene(empty_scene, "--set", context.load_options()).scene;
    options.space = view.space;
    if (sets("camera.")) options.camera = view.camera;
}

class DiagnoseCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Say why a capture differs from the reference, or why a base is dark");
        arguments.example("diagnose scenes/rocks.toml --capture captures/rocks.exr");
        arguments.example("diagnose --capture blend-on --blend-off blend-off");
        arguments.add("SCENE", scene_, "A scene file or a map; without one, the G-buffers alone are read");
        capture_.declare(arguments).required();
        arguments.add("--blend-off", blend_off_, "With no scene: the same view with the blend switched off");
    }

    Status run(Context& context) override {
        if (!scene_.empty() && !blend_off_.empty()) {
            throw InputError("--blend-off stands in for a scene; give one or the other");
        }
        Capture capture = read_capture(capture_.path, {.layer_table = capture_.layer_table});
        Diagnosis diagnosis = scene_.empty() ? without_scene(context, capture) : with_scene(context, capture);
        if (capture.gamma_encoded_normals) add_undone_gamma(diagnosis);
        diagnosis.assumptions.insert(diagnosis.assumptions.begin(), capture.assumptions.begin(),
                                     capture.assumptions.end());
        context.say(diagnosis_text(diagnosis));
        context.say_json(diagnosis_json(diagnosis));
        return diagnosis.finding == Finding::no_fault ? Status::good : Status::differs;
    }

private:
    Diagnosis with_scene(const Context& context, Capture& capture) const {
        LoadedScene loaded = context.load(scene_);
        refuse_stand_ins(loaded);
        Scene& scene = loaded.scene;
        adopt_capture_camera(scene, capture);
        return diagnose(scene, capture.image, capture_.latitude_for(capture), {.simd = context.simd});
    }

    Diagnosis without_scene(const Context& context, const Capture& capture) const {
        GBufferOptions options{.camera = capture.camera};
        if (capture.camera) options.space = Space::unreal;
        read_view(context, capture.image, options);
        Capture blend_off;
        if (!blend_off_.empty()) {
            blend_off = read_capture(blend_off_, {.layer_table = capture_.layer_table});
            options.blend_off = &blend_off.image;
        }
        return diagnose_gbuffer(capture.image, options);
    }

    std::filesystem::path scene_, blend_off_;
    CaptureRequest capture_;
};

}  // namespace

std::unique_ptr<Command> diagnose_command() { return std::make_unique<DiagnoseCommand>(); }

}  // namespace gt::cli

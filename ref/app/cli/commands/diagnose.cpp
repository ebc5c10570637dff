#include "explain/diagnose/diagnose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "app/cli/capture_request.hpp"
#include "app/cli/device_input.hpp"
#include "app/cli/one_scene.hpp"
#include "app/report/diagnosis_entry.hpp"
#include "app/report/withdraw.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "device/gpu.hpp"
#include "explain/diagnose/diagnose_gbuffer.hpp"
#include "judge/check_scene.hpp"
#include "load/load_scene.hpp"
#include "load/with_shaders.hpp"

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
        capture_.declare(arguments);
        arguments
            .add("--shader", shader_,
                 "The shader that drew the capture; with no capture, the device draws it")
            .value_name("FILE");
        arguments.add("--blend-off", blend_off_, "With no scene: the same view with the blend switched off");
        arguments.add("--report", report_, "Write a report, index.html, here").value_name("DIR");
    }

    Status run(Context& context) override {
        scene_ = one_scene(scene_);
        if (!scene_.empty() && !blend_off_.empty()) {
            throw InputError("--blend-off stands in for a scene; give one or the other");
        }
        if (capture_.path.empty() && shader_.empty())
            throw InputError("--capture is required, or a scene with --shader");
        if (scene_.empty() && !shader_.empty())
            throw InputError("--shader needs a scene, to compare it with");
        if (!scene_.empty()) loaded_ = context.load(scene_);
        if (!shader_.empty())
            fit_reference(loaded_, rewritten_.emplace(context.with_shaders(loaded_, {shader_})));
        Capture capture =
            capture_.path.empty()
                ? draw()
                : read_capture(capture_.path, {.layer_table = capture_.layer_table,
                                               .scene = scene_.empty() ? nullptr : &loaded_.scene});
        Diagnosis diagnosis = scene_.empty() ? without_scene(context, capture) : with_scene(context, capture);
        if (capture.gamma_encoded_normals) add_undone_gamma(diagnosis);
        diagnosis.assumptions.insert(diagnosis.assumptions.begin(), capture.assumptions.begin(),
                                     capture.assumptions.end());
        context.say(diagnosis_text(diagnosis));
        if (!report_.empty()) write_report(context, diagnosis, capture.image);
        context.say_json(diagnosis_json(diagnosis));
        return diagnosis.finding == Finding::no_fault ? Status::good : Status::differs;
    }

    void withdraw_results() const override { withdraw_report(report_); }

private:
    Capture draw() const {
        Gpu gpu;
        Capture capture{.device = gpu.name()};
        capture.image = capture_shaders(gpu, rewritten_.value(), capture.assumptions);
        return capture;
    }

    Diagnosis with_scene(const Context& context, Capture& capture) {
        refuse_stand_ins(loaded_);
        adopt_capture_camera(loaded_.scene, capture);
        tolerances_ = capture_.tolerances_for(capture);
        if (rewritten_) rewritten_->scene.camera = loaded_.scene.camera;

        return diagnose(loaded_.scene, capture.image, tolerances_,
                        {.simd = context.simd, .rewritten = rewritten_ ? &rewritten_->scene : nullptr});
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

    /// `command` on the same input.
    std::string command_line(const Context& context, const std::string& command) const {
        std::vector<std::string> words = capture_.words();
        if (capture_.path.empty()) words.erase(words.begin(), words.begin() + 2);
        if (!shader_.empty()) words.insert(words.end(), {"--shader", to_utf8(shader_)});
        if (!scene_.empty()) words.insert(words.begin(), to_utf8(scene_));
        if (!blend_off_.empty()) words.insert(words.end(), {"--blend-off", to_utf8(blend_off_)});
        words.insert(words.begin(), command);
        return context.command_line(words);
    }

    void write_report(const Context& context, const Diagnosis& diagnosis, const Image& capture) const {
        HtmlReport report(report_, "diagnose");
        ReportEntry entry =
            diagnosis_entry(scene_.empty() ? to_utf8(capture_.path) : loaded_.scene.name, diagnosis, capture);
        entry.commands.push_back({"Reproduce", command_line(context, "diagnose")});
        const Camera& camera = loaded_.scene.camera;
        if (scene_.empty() || capture.width != camera.width || capture.height != camera.height) {
            report.add(entry);
        } else {
            entry.commands.push_back({"View", command_line(context, "view")});
            entry.inspect_command = command_line(context, "inspect");
            add_with_reference(report, entry, loaded_.scene, tolerances_, context.simd);
        }
        context.say("Report: " + to_utf8(report.finish()));
    }

    std::filesystem::path scene_, blend_off_, report_, shader_;
    std::optional<LoadedScene> rewritten_;
    CaptureRequest capture_;
    LoadedScene loaded_;
    Tolerances tolerances_;
};

}  // namespace

std::unique_ptr<Command> diagnose_command() { return std::make_unique<DiagnoseCommand>(); }

}  // namespace gt::cli

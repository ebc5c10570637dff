#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "app/cli/check_frame.hpp"
#include "app/cli/check_request.hpp"
#include "app/cli/command.hpp"
#include "app/cli/device_input.hpp"
#include "app/cli/suite_output.hpp"
#include "app/report/check_entry.hpp"
#include "app/report/result_text.hpp"
#include "core/error.hpp"
#include "core/error_message.hpp"
#include "core/files.hpp"
#include "core/lists.hpp"
#include "core/system.hpp"
#include "device/gpu.hpp"
#include "exchange/capture/capture.hpp"
#include "exchange/import/dumped_frame.hpp"
#include "judge/check_scene.hpp"
#include "judge/suite_files.hpp"
#include "load/with_shaders.hpp"
#include "load/wrong_file.hpp"

namespace gt::cli {
namespace {

class CheckCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Check the reference against its goldens, and captures against their bounds");
        arguments.example("check scenes --golden golden --captures captures --report report");
        arguments.example("check scenes --shader terrain.hlsl --junit junit.xml");
        arguments.example("check frame.rdc --report report");
        arguments.add("SCENE", scenes_, "Scene files, maps, or folders of them; or one RenderDoc capture")
            .required();
        arguments.add("--golden", request_.golden, "The goldens that approve wrote").value_name("DIR");
        arguments.add("--captures", request_.captures,
                      "A folder of captures named as the scenes, or one capture");
        arguments.add("--shader", request_.shaders, "Capture with this GLSL or HLSL shader and judge that")
            .value_name("FILE");
        arguments.add("--layers", request_.layer_table, "A table of the captures' layer names and encodings")
            .value_name("FILE");
        arguments
            .add("--profile", request_.profile,
                 "llvmpipe, nvidia, generic or a file (default: by the capture's device)")
            .value_name("NAME");
        arguments
            .add("--max-undecided", request_.max_undecided,
                 "A scene is inconclusive above this share of pixels under test whose bounds are too wide "
                 "(default 0.25)")
            .range(0, 1);
        arguments.add("--filter", filters_, "Only scenes whose name holds this, or matches it with * and ?")
            .value_name("PATTERN");
        arguments
            .custom(
                "--shard", [this](const std::string& text) { shard_ = parse_shard(text); },
                "Check part K of N of the scenes, counting from 1")
            .value_name("K/N");
        arguments.add("--out", pictures_, "Write each layer's difference picture to DIR/NAME/LAYER.png")
            .value_name("DIR");
        arguments.add("--draw", draws_, "Of a frame: only this event number, or the range FIRST-LAST")
            .value_name("N");
        output_.declare(arguments);
    }

    Status run(Context& context) override {
        if (std::ranges::any_of(scenes_, is_captured_frame)) return run_on_frame(context);
        refuse_bad_request();
        const std::vector<SceneFile> all = find_scenes(scenes_);
        const std::vector<SceneFile> chosen = filter_scenes(all, filters_);
        const std::vector<SceneFile> files = scenes_of_shard(chosen, shard_);
        if (!request_.profile.empty()) profile_ = load_profile(request_.profile);
        if (!request_.captures.empty()) captures_ = match_captures(request_.captures, all);
        if (!request_.shaders.empty()) gpu_.emplace();
        SuiteResult suite{.shard = shard_,
                          .suite = suite_hash(chosen),
                          .asked = question_of(context, request_),
                          .stray_captures = captures_.strays};
        if (!request_.golden.empty()) suite.stray_goldens = stray_goldens(request_.golden, all);

        report_ = output_.start_report();
        for (const SceneFile& file : files) {
            const auto show = progress(file.name, suite.scenes.size(), files.size());
            suite.scenes.push_back(check_and_report(context, file, show, chosen.size() == 1));
            const SceneResult& result = suite.scenes.back();
            context.say(scene_text(result));
            const bool already_seen = !context.json && is_terminal(stdout) && is_terminal(stderr);
            if (result.error && !already_seen)
                print_error(fmt::format("{}: {}", result.name, result.summary));
        }
        return output_.finish(context, suite, report_);
    }

    void withdraw_results() const override { output_.withdraw(); }

private:
    using Progress = std::function<void(double)>;

    Status run_on_frame(const Context& context) {
        if (scenes_.size() > 1 || !request_.golden.empty() || !request_.captures.empty() ||
            !request_.shaders.empty() || !request_.layer_table.empty() || !filters_.empty()) {
            throw InputError(
                "a captured frame is checked alone, against what it drew; for --golden, --captures, "
                "--shader, "
                "--layers or --filter, make a scene of its draws with import");
        }
        report_ = output_.start_report();
        return output_.finish(
            context, check_frame(context, {scenes_[0], draws_, shard_, request_, pictures_}, report_),
            report_);
    }

    void refuse_bad_request() const {
        if (!draws_.empty()) throw InputError("--draw is for a captured frame, and these are scenes");
        if (request_.golden.empty() && request_.captures.empty() && request_.shaders.empty()) {
            for (const SceneFile& file : find_scenes(scenes_)) refuse_if_no_scene(file.path);
            throw InputError(
                "nothing to check against; give --golden DIR, --captures PATH or --shader FILE. "
                "'groundtruth lint' finds faults without them");
        }
        if (!request_.captures.empty() && !request_.shaders.empty()) {
            throw InputError("--shader makes its own captures; give it or --captures, not both");
        }
    }

    /// A scene's bad input is its own result, so that the other scenes are still checked.
    SceneResult check_and_report(const Context& context, const SceneFile& file, const Progress& show,
                                 bool alone) {
        const auto start = std::chrono::steady_clock::now();
        const std::filesystem::path& capture = captures_.by_scene[file.name];
        CheckedScene checked{.result = {.name = file.name, .file = to_utf8(file.path)}};
        SceneResult& result = checked.result;
        LoadedScene loaded;
        try {
            loaded = load_scene(file.path, context.load_options());
            check(context, loaded, capture, {context.simd, request_.max_undecided, show}, checked);
            note_what_was_not_judged(checked, loaded.scene, context.simd);
        } catch (const DeviceError&) {
            throw;
        } catch (const std::exception& error) {
            result.error = true;
            result.conclude(Verdict::fail, error_message(error));
        }
        result.next = next_steps(context, request_, result, capture);
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

        if (!pictures_.empty()) write_change_pictures(checked, pictures_ / path_from_utf8(file.name));
        if (!pictures_.empty() && result.capture)
            write_difference_pictures(checked, pictures_ / path_from_utf8(file.name));
        if (report_) {
            add_checked_scene(*report_, loaded.scene, checked,
                              {context.simd, alone, inspect_line(context, request_, result, capture)});
        }
        return std::move(result);
    }

    void check(const Context& context, LoadedScene& loaded, const std::filesystem::path& capture_path,
               JudgeOptions options, CheckedScene& checked) {
        SceneResult& result = checked.result;
        result.notes = loaded.notes;
        if (const auto note = captures_.notes.find(result.name); note != captures_.notes.end())
            result.notes.push_back(note->second);
        refuse_stand_ins(loaded);
        Scene& scene = loaded.scene;
        if (!request_.golden.empty()) {
            checked.reference =
                render(scene, {.simd = options.simd, .hash = true, .progress = options.progress});
            check_golden(checked, scene, request_.golden / path_from_utf8(result.name), options.simd);
        }
        if (gpu_) {
            LoadedScene tested = with_shaders(loaded, request_.shaders, context.load_options());
            if (fit_reference(loaded, tested)) {
                loaded.files.resize(
                    1);  // A golden of this scene would not hold the effect, so none is advised.
                checked.reference = {};
                result.notes = loaded.notes;
            }
            for (const std::string& text : tested.notes) {
                add_once(result.notes, text);
            }
            options.user_passes = tested.replaced;
            checked.capture = capture_shaders(*gpu_, tested, result.notes);
            checked.rewritten = std::move(tested.scene);
            result.device = gpu_->name();
            note_own_reference(context, loaded, result);
        } else if (!capture_path.empty()) {
            Capture capture =
                read_capture(capture_path, {.layer_table = request_.layer_table, .scene = &scene});
            adopt_capture_camera(scene, capture);
            if (capture.camera) checked.reference = {};
            result.notes.insert(result.notes.end(), capture.assumptions.begin(), capture.assumptions.end());
            result.device = capture.device;
            checked.capture = std::move(capture.image);
        } else {
            if (request_.captures.empty()) return;
            result.conclude(
                Verdict::fail,
                fmt::format(
                    "its capture is missing from {}; save it there under the scene's name, as in {}.exr",
                    to_utf8(request_.captures), result.name));
            return;
        }
        options.masks = report_ || !pictures_.empty();
        check_capture(checked, scene, pick_profile(profile_, result.device), options);
    }

    /// An edit to such a file changes both sides, and so cannot fail.
    void note_own_reference(const Context& context, const LoadedScene& loaded, SceneResult& result) const {
        for (const std::filesystem::path& shader : request_.shaders) {
            if (!request_.golden.empty() || !is_among(shader, loaded.files)) continue;
            result.notes.push_back(fmt::format(
                "{} is the scene's own shader, so only the device was judged, and no edit to it can fail. To "
                "gate "
                "edits, run `{}` once, and add --golden golden",
                to_utf8(shader), context.command_line({"approve", result.file, "--golden", "golden"})));
        }
    }

    std::vector<std::filesystem::path> scenes_;
    std::vector<std::string> filters_;
    std::string draws_;
    Shard shard_;
    CheckRequest request_;
    std::filesystem::path pictures_;
    SuiteOutput output_;

    std::optional<Profile> profile_;
    SuiteCaptures captures_;
    std::optional<Gpu> gpu_;
    std::optional<HtmlReport> report_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace gt::cli

#include "app/cli/check_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "app/report/check_entry.hpp"
#include "app/report/result_text.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/shell.hpp"
#include "core/text.hpp"
#include "exchange/capture/stored_targets.hpp"
#include "exchange/import/draw_scene.hpp"
#include "exchange/import/screen_map.hpp"
#include "judge/check_scene.hpp"

namespace gt::cli {
namespace {

std::string draws_range(const std::vector<int>& draws) {
    return draws.size() == 1 ? std::to_string(draws[0]) : fmt::format("{}-{}", draws.front(), draws.back());
}

/// The files of a scene that lasts only for this run are known by their names.
std::string without_folder(std::string text, const std::filesystem::path& folder) {
    for (const std::string& prefix : {to_utf8(folder.parent_path() / ""), to_utf8(folder.filename() / "")}) {
        for (std::size_t at = 0; (at = text.find(prefix)) != std::string::npos;)
            text.erase(at, prefix.size());
    }
    return without_controls(text);
}

class FrameCheck {
public:
    FrameCheck(const Context& context, const FrameRequest& request, std::optional<HtmlReport>& report)
        : context_(context), request_(request), report_(report) {
        if (!request.check.profile.empty()) profile_ = load_profile(request.check.profile);
    }

    SuiteResult run() {
        progress("replaying")(0);
        const DumpedFrame frame(request_.frame, {DumpRequest::Job::runs, request_.draws, request_.shard.index,
                                                 request_.shard.count});
        if (frame.chosen().empty()) throw InputError(to_utf8(request_.frame) + " has no draws");
        ContentHash hash;
        for (const int draw : frame.chosen()) hash.add_word(static_cast<std::uint64_t>(draw));
        suite_ = {.shard = request_.shard,
                  .suite = hash_text(hash.value()),
                  .asked = question_of(context_, request_.check)};
        total_ = frame.draws().size();

        ScreenMap map(frame);
        reading_records([&] {
            judge_draws(frame, report_ ? &map : nullptr);
            may_replay_ = false;
            if (!unsettled_.empty()) {
                const std::string again = fmt::to_string(fmt::join(std::exchange(unsettled_, {}), ","));
                judge_draws(DumpedFrame(request_.frame, {.draws = again}), nullptr);
            }
            std::ranges::sort(suite_.scenes, {}, &SceneResult::draws);
            std::ranges::sort(suite_.not_judged, {}, &NotJudged::draw);
            if (!suite_.scenes.empty() && empty_draws_ == std::ssize(suite_.scenes) &&
                request_.shard.count == 1)
                suite_.scenes.back().conclude(Verdict::inconclusive,
                                              "no draw shows a pixel, so no shader was judged");
            if (report_) add_frame_entry(map);
        });
        return std::move(suite_);
    }

private:
    /// Draws that share their pictures are judged together. Unless they pass, they are replayed one by one.
    void judge_draws(const DumpedFrame& frame, ScreenMap* map) {
        FrameScenes scenes(frame, frame.scratch() / "frame-assets.toml", load_profile("generic").tolerances);
        frame.for_each_run([&](std::span<const Json> run) {
            std::vector<int> draws;
            for (const Json& draw : run) draws.push_back(draw.at("draw"));
            CheckedScene checked;
            try {
                checked = judge_run(scenes, run, draws);
            } catch (const DrawRefusal& refusal) {
                if (may_replay_ && run.size() > 1 && run[0].at("refusals").empty()) {
                    unsettled_.push_back(draws_range(draws));
                } else {
                    for (const int draw : draws) refuse(draw, refusal.reasons, scenes.shaders().assets());
                }
            }
            if (map != nullptr) map->add(run, checked.reference.frame);
        });
    }

    CheckedScene judge_run(FrameScenes& scenes, std::span<const Json> run, const std::vector<int>& draws) {
        const auto start = std::chrono::steady_clock::now();
        const std::string name = (draws.size() > 1 ? "draws-" : "draw-") + draws_range(draws);
        const auto show = progress(name, done_, total_);
        show(0);
        SceneOfDraws made = scenes.make(run, context_.load_options());
        const Scene& scene = made.loaded.scene;
        CheckedScene checked{.result = {.name = name, .file = to_utf8(request_.frame), .draws = draws},
                             .capture = std::move(made.targets.after)};
        SceneResult& result = checked.result;
        result.device = scenes.shaders().frame().device();
        result.notes = made.loaded.notes;
        for (Channel& channel : checked.capture.channels) recall_storage(checked.capture, channel);
        try {
            check_capture(checked, scene, pick_profile(profile_, result.device),
                          {.simd = context_.simd,
                           .max_undecided = request_.check.max_undecided,
                           .progress = show,
                           .masks = report_ || !request_.pictures.empty()});
        } catch (const InputError& error) {
            throw DrawRefusal(draws[0], {first_line_of(error)});
        }
        if (result.verdict == Verdict::fail && made.mended)
            throw DrawRefusal(draws[0],
                              {made.loaded.notes.back() + ", and the device's picture does not fit them"});
        if (result.verdict == Verdict::inconclusive && result.capture->pixels_under_test == 0 &&
            std::ranges::count(made.targets.changed, true) == 0) {
            result.verdict = result.capture->verdict = Verdict::pass;
            result.summary = "it shows no pixel, and the device changed none";
            result.capture->doubt.clear();
            result.notes.clear();
            ++empty_draws_;
        }
        // One shader whose bounds are too wide would be as inconclusive in each draw.
        const bool settled = result.verdict == Verdict::pass ||
                             (result.verdict == Verdict::inconclusive && shader_subjects(scene).size() == 1);
        if (may_replay_ && draws.size() > 1 && !settled) {
            unsettled_.push_back(draws_range(draws));
            return checked;
        }
        result.summary = without_folder(result.summary, scenes.shaders().assets());
        for (std::string& text : result.notes) text = without_folder(text, scenes.shaders().assets());
        add_next_steps(result);
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (!request_.pictures.empty()) write_difference_pictures(checked, request_.pictures / name);
        if (report_)
            add_checked_scene(*report_, scene, checked, {context_.simd, total_ == 1, inspect_line(result)});
        context_.say(result.verdict == Verdict::pass ? fmt::format("PASS {}: {}", name, result.summary)
                                                     : scene_text(result));
        done_ += draws.size();
        suite_.scenes.push_back(result);
        return checked;
    }

    /// Imports the draws, and then runs a command on their scene.
    std::string imported_line(const char* command, const SceneResult& result) const {
        return context_.command_line({"import", result.file, "--draw", draws_range(result.draws), "--out",
                                      "imported", "--name", result.name}) +
               shell_then() +
               context_.command_line({command, fmt::format("imported/{}.toml", result.name), "--capture",
                                      fmt::format("imported/captures/{}.exr", result.name)});
    }
    std::string inspect_line(const SceneResult& result) const { return imported_line("inspect", result); }

    void add_next_steps(SceneResult& result) const {
        if (result.verdict == Verdict::pass) return;
        result.next = {{"Reproduce",
                        context_.command_line({"check", result.file, "--draw", draws_range(result.draws)})}};
        if (result.capture->worst.empty()) return;
        const Pixel worst = result.capture->worst.front().pixel;
        result.next.push_back(
            {"Inspect", fmt::format("{} --pixel {},{}", inspect_line(result), worst.x, worst.y)});
    }

    void refuse(int draw, std::vector<std::string> reasons, const std::filesystem::path& assets) {
        for (std::string& reason : reasons) reason = without_folder(reason, assets);
        if (report_) {
            report_->add({.name = fmt::format("draw-{}", draw),
                          .status = EntryStatus::inconclusive,
                          .status_label = "not judged",
                          .summary = fmt::to_string(fmt::join(reasons, "; "))});
        }
        ++done_;
        suite_.not_judged.push_back({draw, std::move(reasons)});
    }

    void add_frame_entry(const ScreenMap& map) {
        const Image screen = map.screen();
        if (screen.channels.empty()) return;
        const Verdict verdict = suite_verdict(suite_);
        ReportEntry entry{
            .name = request_.shard.count == 1
                        ? "The frame"
                        : fmt::format("The frame, shard {}/{}", request_.shard.index, request_.shard.count),
            .status = verdict == Verdict::pass   ? EntryStatus::pass
                      : verdict == Verdict::fail ? EntryStatus::fail
                                                 : EntryStatus::inconclusive,
            .summary = tally_text(suite_) + ". Click a pixel for the draws that changed it.",
            .notes = suite_notes(suite_),
            .keep_pixels = true,
            .leads = true};
        entry.images.actual = {"The frame", &screen};
        for (ScreenMap::Touch& touch : map.touches()) {
            const auto judged = std::ranges::find_if(suite_.scenes, [&](const SceneResult& scene) {
                return std::ranges::count(scene.draws, touch.draw) > 0;
            });
            const bool found = judged != suite_.scenes.end();
            entry.links.push_back(
                {fmt::format("draw {}: {}", touch.draw, found ? verdict_name(judged->verdict) : "not judged"),
                 found ? judged->name : fmt::format("draw-{}", touch.draw), std::move(touch.runs)});
        }
        report_->add(entry);
    }

    const Context& context_;
    const FrameRequest& request_;
    std::optional<HtmlReport>& report_;
    std::optional<Profile> profile_;
    SuiteResult suite_;
    std::vector<std::string> unsettled_;  // Ranges of draws.
    bool may_replay_ = !is_directory(request_.frame);
    std::size_t done_ = 0, total_ = 0;
    std::int64_t empty_draws_ = 0;
};

}  // namespace

SuiteResult check_frame(const Context& context, const FrameRequest& request,
                        std::optional<HtmlReport>& report) {
    return FrameCheck(context, request, report).run();
}

std::string without_controls(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
    return text;
}

}  // namespace gt::cli

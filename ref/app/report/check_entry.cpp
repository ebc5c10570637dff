#include "app/report/check_entry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/report/page_json.hpp"
#include "app/report/parts_report.hpp"
#include "app/report/result_text.hpp"
#include "core/text.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "judge/compare/regions.hpp"
#include "judge/golden/golden.hpp"
#include "judge/golden/scene_picture.hpp"
#include "judge/layer_error.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

constexpr std::size_t traced_pixels = 3;

EntryStatus entry_status(const SceneResult& result) {
    if (result.error) return EntryStatus::error;
    if (result.verdict == Verdict::inconclusive) return EntryStatus::inconclusive;
    return result.verdict == Verdict::pass ? EntryStatus::pass : EntryStatus::fail;
}

void add_capture_facts(ReportEntry& entry, const SceneResult& result, const CaptureVerdict& capture) {
    if (!result.device.empty()) entry.facts.push_back({"Device", result.device});
    entry.facts.push_back({"Profile", result.profile});
    if (!capture.worst.empty()) entry.facts.push_back({"Worst region", region_text(capture.worst_region)});
    for (const LayerVerdict& layer : capture.layers) {
        entry.facts.push_back(
            {layer.name(),
             fmt::format("{} outside, {:.1f}% undecided, max error {:.3g}{}", grouped(layer.outside),
                         100 * layer.undecided_under_test, layer.error.max,
                         layer_kind(layer.name()) == LayerKind::direction ? " degrees" : "")});
    }
    entry.first_layer = capture.first_layer;
    if (capture.verdict == Verdict::inconclusive && !capture.layers.empty())
        entry.first_layer = std::ranges::max(capture.layers, {}, &LayerVerdict::undecided).name();
    for (const Offender& offender : capture.worst) entry.worst_pixels.push_back(offender.pixel);
}

/// A failed golden beside the frame of today. Unless the approved shader was run again, that is rounded as
/// the golden was, so that every difference shown is a change.
class GoldenChange {
public:
    GoldenChange(const Scene& scene, const CheckedScene& checked) {
        const GoldenVerdict& golden = *checked.result.golden;
        const bool exact = golden.state == GoldenState::shader_changed;
        now_ = exact ? checked.reference.frame : golden_layers(scene, checked.reference.frame);
        if (!checked.golden.channels.empty()) shown.images.expected = {"Golden", &checked.golden};
        shown.images.actual = {"Reference", &now_};
        if (golden.changes.empty()) return;

        changed_ = exact ? checked.changed : Image{.width = now_.width, .height = now_.height};
        for (const FrameLayer& layer : layers_held(frame_layout(scene), checked.golden)) {
            if (exact || now_.find(layer.channels[0]) == nullptr) continue;
            changed_.add(layer.name).values = frame_errors(now_, checked.golden, layer);
        }
        shown.images.outside = &changed_;
        shown.first_layer = golden.changes.front().layer;
        for (const Region& region : find_regions(changed_.find(shown.first_layer)->values, now_.width, 0,
                                                 RegionOrder::largest, traced_pixels))
            shown.worst_pixels.push_back(region.worst);
    }
    GoldenChange(const GoldenChange&) = delete;

    GoldenImages shown;

private:
    Image now_, changed_;
};

void add_capture_entry(HtmlReport& report, ReportEntry entry, const Scene& scene, CheckedScene& checked,
                       bool simd) {
    Image outside;
    if (checked.judgement.verdict.outside > 0) {
        entry.diagnosis =
            diagnose(scene, checked.capture, checked.tolerances,
                     {.simd = simd, .rewritten = checked.rewritten ? &*checked.rewritten : nullptr});
        checked.result.diagnosis = entry.diagnosis->answer;
        for (const Pixel pixel : entry.worst_pixels) {
            if (entry.traces.size() == traced_pixels) break;
            entry.traces.push_back(inspect_pixel(scene, pixel, checked.capture, checked.tolerances));
        }
        outside = outside_image(checked.judgement, scene.camera.width, scene.camera.height);
        entry.images.outside = &outside;
    }
    Image undecided;
    Bounds bounds;
    if (entry.status != EntryStatus::pass || entry.keep_pixels) {
        undecided = undecided_image(checked.judgement, scene.camera.width, scene.camera.height);
        bounds = shown_bounds(scene, checked.tolerances, checked.capture, simd);
        entry.images.undecided = &undecided;
        entry.images.bounds = &bounds;
    }
    std::optional<GoldenChange> golden;
    if (!checked.golden.channels.empty() && !checked.result.golden->passes())
        entry.golden = golden.emplace(scene, checked).shown;
    mark_display_curve(scene, checked.capture);
    entry.images.expected = {"Reference", &checked.reference.frame};
    entry.images.actual = {"Capture", &checked.capture};
    report.add(entry);
}

void add_golden_entry(HtmlReport& report, ReportEntry entry, const Scene& scene,
                      const CheckedScene& checked) {
    const GoldenChange change(scene, checked);
    entry.images = change.shown.images;
    if (!change.shown.first_layer.empty()) entry.first_layer = change.shown.first_layer;
    for (const Pixel pixel : change.shown.worst_pixels) {
        entry.worst_pixels.push_back(pixel);
        entry.traces.push_back(inspect_pixel(scene, pixel));
    }
    report.add(entry);
}

}  // namespace

ReportEntry result_entry(const SceneResult& result) {
    ReportEntry entry{.name = result.name,
                      .status = entry_status(result),
                      .summary = result.summary,
                      .facts = {{"Scene", result.file}},
                      .notes = result.notes};
    if (result.golden) {
        entry.facts.push_back({"Golden", std::string(golden_state_name(result.golden->state))});
        for (const PartChange& change : result.golden->bindings)
            entry.changes.push_back({change_heading(change), change_values(change)});
        for (const LayerError& change : result.golden->changes) {
            entry.facts.push_back({"Changed", layer_error_text(change)});
        }
        if (const auto& change = result.golden->shader; change && change->loss.empty())
            entry.facts.push_back({"First to differ", shader_change_text(*change)});
    }
    if (result.capture) add_capture_facts(entry, result, *result.capture);
    if (!result.diagnosis.empty()) entry.notes.push_back(result.diagnosis);
    for (const NextStep& step : result.next) entry.commands.push_back({step.label, step.command});
    return entry;
}

void add_checked_scene(HtmlReport& report, const Scene& scene, CheckedScene& checked,
                       const CheckEntryOptions& options) {
    const SceneResult& result = checked.result;
    ReportEntry entry = result_entry(result);
    entry.keep_pixels = options.keep_pixels;
    entry.inspect_command = options.inspect_command;
    entry.layer_names = terrain_layer_names(scene);

    // A scene whose capture is missing has not been drawn yet.
    if (!result.error && checked.reference.frame.channels.empty())
        checked.reference = render(scene, {.simd = options.simd});
    mark_display_curve(scene, checked.reference.frame);
    mark_display_curve(scene, checked.golden);

    const bool golden_failed = result.golden && !result.golden->passes();
    if (result.error) {
        // Such as a capture of the wrong size.
        mark_display_curve(scene, checked.capture);
        if (!checked.reference.frame.channels.empty())
            entry.images.expected = {"Reference", &checked.reference.frame};
        if (!checked.capture.channels.empty()) entry.images.actual = {"Capture", &checked.capture};
        entry.inspect_command.clear();
        report.add(entry);
    } else if (result.capture && (result.capture->verdict == Verdict::fail || !golden_failed)) {
        add_capture_entry(report, std::move(entry), scene, checked, options.simd);
    } else if (golden_failed) {
        add_golden_entry(report, std::move(entry), scene, checked);
    } else {
        entry.images.actual = {"Reference", &checked.reference.frame};
        report.add(entry);
    }
}

}  // namespace gt

#include "app/report/diagnosis_entry.hpp"

#include <fmt/core.h>

#include "app/report/page_json.hpp"
#include "core/text.hpp"
#include "judge/golden/scene_picture.hpp"
#include "judge/judge.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

EntryStatus finding_status(Finding finding) {
    if (finding == Finding::no_fault) return EntryStatus::pass;
    return finding == Finding::ambiguous || finding == Finding::inconclusive ? EntryStatus::inconclusive
                                                                             : EntryStatus::fail;
}

}  // namespace

ReportEntry diagnosis_entry(const std::string& name, const Diagnosis& diagnosis, const Image& capture) {
    ReportEntry entry{.name = name,
                      .status = finding_status(diagnosis.finding),
                      .summary = "judged from its G-buffers alone",
                      .images = {.actual = {"Capture", &capture}},
                      .keep_pixels = true,
                      .diagnosis = diagnosis};
    for (const Cause& cause : diagnosis.causes) {
        entry.facts.push_back({cause.name, fmt::format("explains {:.0f}%", 100 * cause.explained)});
    }
    return entry;
}

void add_with_reference(HtmlReport& report, ReportEntry entry, const Scene& scene,
                        const Tolerances& tolerances, bool simd) {
    Image capture = *entry.images.actual.image;
    Image reference = render(scene, {.simd = simd, .weights = holds_weights(capture)}).frame;
    const Judgement judgement = judge(scene, reference, capture, tolerances, {.simd = simd});
    const Image outside = outside_image(judgement, capture.width, capture.height);
    const Image undecided = undecided_image(judgement, capture.width, capture.height);
    const Bounds bounds = shown_bounds(scene, tolerances, capture, simd);

    entry.summary = counted(judgement.verdict.outside, "pixel") + " outside the bounds of a correct shader";
    entry.images.expected = {"Reference", &reference};
    entry.images.outside = &outside;
    entry.images.undecided = &undecided;
    entry.images.bounds = &bounds;
    entry.layer_names = terrain_layer_names(scene);
    entry.first_layer = judgement.verdict.first_layer;
    for (const Offender& offender : judgement.verdict.worst) {
        entry.worst_pixels.push_back(offender.pixel);
        entry.traces.push_back(inspect_pixel(scene, offender.pixel, capture, tolerances));
    }
    mark_display_curve(scene, reference);
    mark_display_curve(scene, capture);
    entry.images.actual.image = &capture;
    report.add(entry);
}

}  // namespace gt

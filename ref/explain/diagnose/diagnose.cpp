#include "explain/diagnose/diagnose.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/explain.hpp"
#include "explain/diagnose/screenshot.hpp"
#include "explain/diagnose/wording.hpp"
#include "judge/misread_capture.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

/// Makes `cause` the answer, and keeps what else is known.
void blame(Cause cause, Diagnosis& diagnosis) {
    cause.role = Cause::Role::found;
    diagnosis.finding = Finding::fault;
    diagnosis.causes = {std::move(cause)};
    diagnosis.deciding_capture.clear();
    diagnosis.answer = as_sentence(found_clause(diagnosis.causes));
}

bool is_proved(const Diagnosis& diagnosis) {
    return !diagnosis.causes.empty() && diagnosis.causes[0].role != Cause::Role::runner_up &&
           diagnosis.causes[0].explained >= 0.99;
}

/// For a capture with no pixel outside. Only what `check` would pass is cleared.
Diagnosis explain_no_failure(const Inquiry& inquiry) {
    if (inquiry.verdict.verdict == Verdict::fail) {
        Diagnosis diagnosis;
        blame({.name = "output-missing",
               .explained = 1,
               .symptom = inquiry.verdict.doubt,
               .fix = "write it, or set it to false in the scene's `outputs`"},
              diagnosis);
        return diagnosis;
    }
    if (inquiry.verdict.verdict == Verdict::inconclusive) {
        return {.finding = Finding::inconclusive,
                .answer = as_sentence("no pixel is outside its bounds, but " + inquiry.verdict.doubt +
                                      "; check says what would decide it")};
    }
    return explain_pass(inquiry);
}

void allow_for_misreading(const Inquiry& inquiry, Diagnosis& diagnosis) {
    // A blur of half a pixel has bounds wide enough to cover a format's rounding.
    const auto blames_a_shift = [](const Cause& cause) {
        return cause.role != Cause::Role::runner_up && cause.name == cause_of(Slip::half_pixel_offset).name;
    };
    if (is_proved(diagnosis) && std::ranges::none_of(diagnosis.causes, blames_a_shift)) return;
    const auto misreading = find_misreading(inquiry.scene, inquiry.reference, inquiry.capture,
                                            inquiry.judgement, inquiry.tolerances, inquiry.simd);
    if (!misreading) return;
    diagnosis = {.finding = Finding::fault, .assumptions = diagnosis.assumptions};
    diagnosis.causes = {{"file-misread", Cause::Role::found, 1, misreading->symptom, misreading->fix}};
    diagnosis.answer = as_sentence(misreading->symptom + "; " + misreading->fix);
}

/// The rewrite is the cause if the capture is what it draws. If not, something else is wrong besides. Against
/// a kernel the line is only a near match, so a known cause comes first, and takes the line.
Diagnosis explain_rewrite(const Inquiry& inquiry, const Scene& rewritten) {
    std::optional<Cause> parting;
    try {
        parting = find_parting_line(inquiry, rewritten);
    } catch (const InputError& error) {  // A device draws some shaders that we cannot evaluate.
        Diagnosis diagnosis = explain_failure(inquiry);
        diagnosis.warnings.push_back(std::string("the new shader cannot be traced: ") + error.what());
        return diagnosis;
    }
    const bool drawn_by_it =
        judge(rewritten, render(rewritten, {.simd = inquiry.simd}).frame, inquiry.capture, inquiry.tolerances,
              {.simd = inquiry.simd, .allows_undefined_nan = true})
            .verdict.outside == 0;
    const bool exact = parting && parting->explained == 1;
    Diagnosis diagnosis =
        exact && drawn_by_it ? Diagnosis{.where = narrow_down(inquiry)} : explain_failure(inquiry);
    if (!drawn_by_it)
        diagnosis.warnings.emplace_back("the capture is outside the new shader's own bounds too.");
    if (!parting) return diagnosis;
    if (!drawn_by_it) {
        diagnosis.evidence.push_back(as_sentence(parting->symptom));
    } else if (is_proved(diagnosis)) {
        diagnosis.causes[0].file = parting->file;
        diagnosis.causes[0].line = parting->line;
        diagnosis.answer += " " + as_sentence(parting->symptom);
    } else {
        diagnosis.evidence.emplace_back("The capture is within the new shader's own bounds.");
        blame(*parting, diagnosis);
    }
    return diagnosis;
}

/// NaN is the answer unless a cause that was proved accounts for it, and is named even then.
void name_not_finite(const Inquiry& inquiry, const DiagnoseOptions& options, Diagnosis& diagnosis) {
    std::optional<Cause> cause =
        find_not_finite(inquiry, options.rewritten != nullptr ? *options.rewritten : inquiry.scene);
    if (!cause) return;
    if (!is_proved(diagnosis)) return blame(*cause, diagnosis);
    diagnosis.evidence.push_back(as_sentence(cause->symptom));
    cause->explained = min(cause->explained, diagnosis.causes.back().explained);
    diagnosis.causes.push_back(*cause);
}

}  // namespace

std::vector<Pixel> Inquiry::spread(bool failing, std::size_t count) const {
    std::vector<Pixel> all;
    for (int y = 0; y < reference.height; ++y) {
        for (int x = 0; x < reference.width; ++x) {
            const std::size_t i = reference.index(x, y);
            if (fails(i) == failing && (failing || reference.channels[0].values[i] != sky_object))
                all.push_back({x, y});
        }
    }
    std::vector<Pixel> some(std::min(count, all.size()));
    for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[i * all.size() / some.size()];
    return some;
}

Diagnosis diagnose(const Scene& scene, const Image& capture, const Tolerances& tolerances,
                   const DiagnoseOptions& options) {
    Scene correct = scene;
    correct.faults = {};
    if (is_screenshot(capture) &&
        (capture.width != scene.camera.width || capture.height != scene.camera.height)) {
        if (auto hint = hint_from_screenshot(correct, capture, options.simd)) return *hint;
    }
    const Image reference = render(correct, {.simd = options.simd, .weights = holds_weights(capture)}).frame;
    // No change to the scene cures a NaN that its shader may make, so that is left to name_not_finite.
    const Judgement judgement =
        judge(correct, reference, capture, tolerances, {.simd = options.simd, .allows_undefined_nan = true});
    const HypothesisTester tester(correct, capture, tolerances, options.simd);
    const PixelGroups groups(reference, judgement);
    const MeshBase base = find_base(correct, reference);
    const Inquiry inquiry{correct,   tester,  judgement.verdict, groups,     base,
                          reference, capture, judgement,         tolerances, options.simd};

    Diagnosis diagnosis;
    if (judgement.verdict.outside == 0) {
        diagnosis = explain_no_failure(inquiry);
    } else {
        diagnosis = options.rewritten != nullptr ? explain_rewrite(inquiry, *options.rewritten)
                                                 : explain_failure(inquiry);
        allow_for_misreading(inquiry, diagnosis);
    }
    // A tone curve spares little of the ground.
    const bool toned = is_screenshot(capture) && !is_proved(diagnosis) &&
                       2 * std::ssize(inquiry.spread(false, capture.pixels())) < judgement.verdict.outside;
    if (auto hint = toned ? hint_from_screenshot(correct, capture, options.simd) : std::nullopt)
        diagnosis = *hint;
    name_not_finite(inquiry, options, diagnosis);

    diagnosis.outside = judgement.verdict.outside;
    if (!scene.faults.empty())
        diagnosis.assumptions.emplace_back("the faults that the scene lists are not wanted.");
    return diagnosis;
}

}  // namespace gt

#include "explain/diagnose/diagnose.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <algorithm>

#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/explain.hpp"
#include "explain/diagnose/wording.hpp"
#include "judge/misread_capture.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

/// For what no known fault of the built-in materials can account for.
Diagnosis without_suspects(const CaptureVerdict& verdict) {
    if (verdict.outside == 0)
        return {.finding = Finding::no_fault,
                .answer = "No fault: every pixel is within its bounds.",
                .outside = 0};
    const Pixel worst = verdict.worst.front().pixel;
    return {.finding = Finding::unexplained,
            .answer = fmt::format("Unexplained: the first layer to differ is {}; inspect pixel {},{}.",
                                  verdict.first_layer, worst.x, worst.y),
            .outside = verdict.outside};
}

}  // namespace

Diagnosis diagnose(const Scene& scene, const Image& capture, const Latitude& latitude,
                   const DiagnoseOptions& options) {
    Scene correct = scene;
    correct.faults = {};
    const Image reference = render(correct, {.simd = options.simd, .weights = holds_weights(capture)}).frame;
    const Judgement judgement = judge(correct, reference, capture, latitude, {.simd = options.simd});
    const bool only_weights = judgement.verdict.outside > 0 &&
                              std::ranges::all_of(judgement.verdict.layers, [](const LayerVerdict& layer) {
                                  return layer.outside == 0 || layer.name() == "weight";
                              });
    if (has_shader(scene) || only_weights) return without_suspects(judgement.verdict);

    const Witness witness(capture, latitude, options.simd);
    const Strata strata(reference, judgement);
    const Inquiry inquiry{correct, witness, judgement.verdict, strata, find_base(correct, reference)};

    Diagnosis diagnosis = judgement.verdict.outside == 0 ? explain_pass(inquiry) : explain_failure(inquiry);
    // A blur of half a pixel has bounds wide enough to cover a format's rounding.
    const auto blames_a_shift = [](const Cause& cause) {
        return cause.role != Cause::Role::runner_up && cause.name == cause_of(Slip::half_pixel_offset).name;
    };
    const auto misreading =
        diagnosis.finding == Finding::unexplained || std::ranges::any_of(diagnosis.causes, blames_a_shift)
            ? find_misreading(correct, reference, capture, judgement, latitude, options.simd)
            : std::nullopt;
    if (misreading) {
        diagnosis = {.finding = Finding::fault, .assumptions = diagnosis.assumptions};
        diagnosis.causes = {{"file-misread", Cause::Role::found, 1, misreading->symptom, misreading->fix}};
        diagnosis.answer = as_sentence(misreading->symptom + "; " + misreading->fix);
    }
    diagnosis.outside = judgement.verdict.outside;
    if (!scene.faults.empty())
        diagnosis.assumptions.emplace_back("the faults that the scene lists are not wanted.");
    return diagnosis;
}

}  // namespace gt

#include "explain/diagnose/diagnose.hpp"

#include "explain/diagnose/explain.hpp"
#include "judge/judge.hpp"

namespace gt {

Diagnosis diagnose(const Scene& scene, const Image& capture, const Latitude& latitude,
                   const DiagnoseOptions& options) {
    Scene correct = scene;
    correct.faults = {};
    const Image reference = render(correct, {.simd = options.simd}).frame;
    const Judgement judgement = judge(correct, reference, capture, latitude, {.simd = options.simd});
    const Witness witness(capture, latitude, options.simd);
    const Strata strata(reference, judgement.outside);
    const Inquiry inquiry{correct, witness, judgement.verdict, strata, find_base(correct, reference)};

    Diagnosis diagnosis = judgement.verdict.outside == 0 ? explain_pass(inquiry) : explain_failure(inquiry);
    diagnosis.outside = judgement.verdict.outside;
    if (!scene.faults.empty())
        diagnosis.assumptions.emplace_back("the faults that the scene lists are not wanted.");
    return diagnosis;
}

}  // namespace gt

#pragma once

#include "explain/diagnose/darkness.hpp"
#include "explain/diagnose/diagnosis.hpp"
#include "judge/verdict.hpp"

namespace gt {

/// A capture, judged against its scene.
struct Inquiry {
    const Scene& scene;
    const Witness& witness;
    const CaptureVerdict& verdict;
    const Strata& strata;
    MeshBase base;
};

/// No pixel is outside: says why a base may look dark all the same, and what the capture could not show.
Diagnosis explain_pass(const Inquiry& inquiry);

Diagnosis explain_failure(const Inquiry& inquiry);

}  // namespace gt

#pragma once

#include "app/report/html_report.hpp"
#include "scene/scene.hpp"
#include "texture/tolerances.hpp"

namespace gt {

/// The diagnosis beside the capture alone. `capture` must outlive the entry.
ReportEntry diagnosis_entry(const std::string& name, const Diagnosis& diagnosis, const Image& capture);

/// Adds such an entry with the scene's frame, the pixels outside their bounds and traces of the worst.
void add_with_reference(HtmlReport& report, ReportEntry entry, const Scene& scene,
                        const Tolerances& tolerances, bool simd);

}  // namespace gt

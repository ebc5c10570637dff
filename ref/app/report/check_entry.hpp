#pragma once

#include "app/report/html_report.hpp"
#include "judge/check_scene.hpp"

namespace gt {

/// All of an entry but its images, diagnosis and traces.
ReportEntry result_entry(const SceneResult& result);

struct CheckEntryOptions {
    bool simd = true;
    bool keep_pixels = false;
    std::string inspect_command;
};

/// Adds the scene with its images. A failed capture is diagnosed, and the answer also goes into its result.
void add_checked_scene(HtmlReport& report, const Scene& scene, CheckedScene& checked,
                       const CheckEntryOptions& options);

}  // namespace gt

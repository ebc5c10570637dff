#pragma once

#include <string>

#include "app/report/html_report.hpp"
#include "judge/compare/diff.hpp"

namespace gt {

struct DiffEntryOptions {
    std::string reproduce_command;
    bool keep_pixels = false;
};

void add_diff_entry(HtmlReport& report, const PairDiff& pair, const DiffImages& images,
                    const DiffEntryOptions& options);

}  // namespace gt

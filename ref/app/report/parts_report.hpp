#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/report/html_report.hpp"
#include "judge/compare/parts.hpp"
#include "judge/result.hpp"

/// What `diff` found between two materials, effects or frames, in each of its forms.
namespace gt {

/// "uniform tiling", and "1 -> 2".
std::string change_heading(const PartChange& change);
std::string change_values(const PartChange& change);

/// "2 techniques changed, 1 added, 39 the same"
std::string parts_tally(const PartsDiff& diff);

std::string parts_text(const PartsDiff& diff);
std::string parts_json(const PartsDiff& diff);

/// A table for a pull request.
std::string parts_markdown(const PartsDiff& diff);

/// A test for each part, for the writer of JUnit XML.
SuiteResult parts_as_suite(const PartsDiff& diff);

/// NAME.old.png and NAME.new.png for each part that was drawn, and frame.*.png for the whole. Returns the
/// files.
std::vector<std::filesystem::path> write_parts_pictures(const std::filesystem::path& folder,
                                                        const PartsDiff& diff);

/// An entry for the whole, and one for each part that is not the same.
void add_parts_entries(HtmlReport& report, const PartsDiff& diff);

}  // namespace gt

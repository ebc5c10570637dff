#pragma once

#include <filesystem>
#include <optional>

#include "app/cli/command.hpp"
#include "app/report/html_report.hpp"
#include "judge/result.hpp"

namespace gt::cli {

/// The forms in which `check` and `report` give a result.
struct SuiteOutput {
    std::filesystem::path report_folder;
    std::filesystem::path junit_file;
    std::filesystem::path markdown_file;

    void declare(Arguments& arguments);

    /// For Command::withdraw_results.
    void withdraw(bool report_too = true) const;

    /// Empty without --report.
    std::optional<HtmlReport> start_report() const;

    /// Writes the files asked for, prints the tally or the JSON, and gives the exit status.
    Status finish(const Context& context, const SuiteResult& suite, std::optional<HtmlReport>& report) const;
};

}  // namespace gt::cli

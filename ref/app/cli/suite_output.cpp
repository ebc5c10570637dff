#include "app/cli/suite_output.hpp"

#include <fmt/core.h>

#include "app/report/junit.hpp"
#include "app/report/markdown.hpp"
#include "app/report/result_json.hpp"
#include "app/report/result_text.hpp"
#include "app/report/shards.hpp"
#include "app/report/withdraw.hpp"
#include "core/files.hpp"
#include "core/output_guard.hpp"

namespace gt::cli {

void SuiteOutput::declare(Arguments& arguments) {
    arguments.add("--report", report_folder, "Write index.html and result.json here").value_name("DIR");
    arguments.add("--junit", junit_file, "Write JUnit XML").value_name("FILE");
    arguments.add("--markdown", markdown_file, "Write a Markdown summary").value_name("FILE");
}

void SuiteOutput::withdraw(bool report_too) const {
    withdraw_summary(junit_file);
    withdraw_summary(markdown_file);
    if (report_too) withdraw_report(report_folder);
}

std::optional<HtmlReport> SuiteOutput::start_report() const {
    if (report_folder.empty()) return std::nullopt;
    const std::filesystem::path result = report_folder / result_file_name;
    refuse_if_input(result);
    // Once it is our turn, and an earlier result of ours is gone.
    HtmlReport report(report_folder, "check");
    refuse_if_taken(result,
                    "is not a result of ours and would be overwritten; give --report a folder of its own");
    return report;
}

Status SuiteOutput::finish(const Context& context, const SuiteResult& suite,
                           std::optional<HtmlReport>& report) const {
    const std::string json = result_json(suite);
    context.say(suite_text(suite));
    if (!junit_file.empty()) write_text(junit_file, junit_xml(suite));
    if (!markdown_file.empty()) write_text(markdown_file, markdown_summary(suite));
    if (report) {
        std::vector<std::string> missing;
        missing.reserve(suite.missing_shards.size());
        for (const int shard : suite.missing_shards)
            missing.push_back(fmt::format("Shard {}/{}", shard, suite.shard.count));
        write_text(report_folder / result_file_name, json + "\n");
        context.say("Report: " + to_utf8(report->finish(suite_notes(suite), missing)));
    }
    context.say_json(json);
    if (tally(suite).errors > 0) return Status::bad_input;
    return status_of(suite_verdict(suite));
}

}  // namespace gt::cli

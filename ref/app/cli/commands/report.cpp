
#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/suite_output.hpp"
#include "app/report/check_entry.hpp"
#include "app/report/result_text.hpp"
#include "app/report/shards.hpp"
#include "core/files.hpp"

namespace gt::cli {
namespace {

class ReportCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary("Merge the results of shards, and fail if one is missing");
        arguments.example("report shard-1 shard-2 --report merged --junit junit.xml");
        arguments
            .add("RESULT", inputs_,
                 "Folders from check --report, files from check --json, or folders of those")
            .required();
        output_.declare(arguments);
    }

    Status run(Context& context) override {
        const std::vector<std::filesystem::path> files = find_results(inputs_);
        const SuiteResult suite = merge_results(files);
        std::optional<HtmlReport> report = output_.start_report();
        if (report) {
            for (const std::filesystem::path& file : files) add_shard(*report, file);
        }
        for (const SceneResult& scene : suite.scenes) {
            if (scene.verdict != Verdict::pass) context.say(scene_text(scene));
        }
        return output_.finish(context, suite, report);
    }

    /// A report that is also an input stays, and so does one whose inputs were forgotten.
    void withdraw_results() const override {
        const auto holds_report = [this](const std::filesystem::path& input) {
            const std::filesystem::path& folder = output_.report_folder;
            return is_same_file(input, folder) || is_same_file(input, folder / "..") ||
                   is_same_file(input, folder / result_file_name);
        };
        output_.withdraw(!inputs_.empty() && std::ranges::none_of(inputs_, holds_report));
    }

private:
    /// With its pictures if it has a page of its own, and else in words.
    static void add_shard(HtmlReport& report, const std::filesystem::path& file) {
        if (file.filename() == result_file_name && HtmlReport::exists_in(file.parent_path())) {
            report.merge(file.parent_path());
        } else {
            for (const SceneResult& scene : read_result(file).scenes) report.add(result_entry(scene));
        }
    }

    std::vector<std::filesystem::path> inputs_;
    SuiteOutput output_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace gt::cli

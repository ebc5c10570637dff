#include "judge/compare/diff.hpp"

#include <fmt/core.h>

#include <limits>

#include "app/cli/diff_parts.hpp"
#include "app/cli/shared_options.hpp"
#include "app/report/diff_entry.hpp"
#include "app/report/diff_json.hpp"
#include "app/report/diff_text.hpp"
#include "app/report/junit.hpp"
#include "app/report/markdown.hpp"
#include "app/report/parts_report.hpp"
#include "app/report/result_text.hpp"
#include "app/report/withdraw.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "judge/compare/diff_pictures.hpp"

namespace gt::cli {
namespace {

class DiffCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.summary(
            "Compare two images or folders of them, or two materials, effects, shaders or frames");
        arguments.example("diff golden.exr capture.png --flip --out out/diff");
        arguments.add("A", parts_.old_file, "The old or reference file, or a folder of images").required();
        arguments.add("B", parts_.new_file, "The new file, or the folder under test").required();
        arguments
            .add("--max-error", options_.max_error,
                 "The largest difference that passes, 1 being white; by default, none")
            .value_name("E")
            .range(0, std::numeric_limits<float>::max());
        arguments.add("--layer", options_.layers, "Compare only this layer; may be repeated")
            .value_name("NAME");
        arguments.add("--ignore", mask_, "An image that is white where pixels are to be left out")
            .value_name("MASK");
        arguments.add("--transfer-a", transfer_a_, "The curve that A's colours carry")
            .one_of({"linear", "srgb"});
        arguments.add("--transfer-b", transfer_b_, "The curve that B's colours carry")
            .one_of({"linear", "srgb"});
        arguments.flag("--flip", options_.flip, "Also measure FLIP, the visible difference");
        arguments.add("--ppd", options_.pixels_per_degree, "FLIP's pixels per degree of view (67.02)")
            .value_name("N")
            .range(15, 500);
        arguments
            .add("--tone-mapper", tone_mapper_, "FLIP's; none is LDR. By default aces for two float images")
            .one_of({tone_mapper_names.begin(), tone_mapper_names.end()});
        arguments.add("--scene", parts_.scene, "Draw both materials or shaders in this scene")
            .value_name("SCENE");
        declare_text_options(arguments, parts_.hints);
        arguments.add("--out", out_, "Write difference pictures and FLIP's heat map here").value_name("DIR");
        arguments.add("--report", report_, "Write a report, index.html, here").value_name("DIR");
        arguments.add("--junit", junit_, "Write the result as JUnit XML").value_name("FILE");
        arguments.add("--markdown", markdown_, "Write a summary as Markdown").value_name("FILE");
    }

    Status run(Context& context) override {
        if (const std::optional<PartsDiff> diff = diff_parts(parts_, context))
            return tell_parts(*diff, context);
        if (!parts_.scene.empty() || parts_.hints.adds_text())
            throw InputError(
                "--scene, --prelude, --include and --define are for materials and shaders, not images");
        return compare_images(context);
    }

    void withdraw_results() const override {
        withdraw_summary(junit_);
        withdraw_summary(markdown_);
        withdraw_report(report_);
    }

private:
    Status tell_parts(const PartsDiff& diff, const Context& context) const {
        if (options_.max_error || !options_.layers.empty() || !mask_.empty() || options_.flip)
            throw InputError(
                "--max-error, --layer, --ignore and --flip are for images, and these files are not");
        context.say(parts_text(diff));
        if (!out_.empty()) {
            for (const auto& picture : write_parts_pictures(out_, diff))
                context.say("wrote " + to_utf8(picture));
        }
        if (!report_.empty()) {
            HtmlReport report(report_, "diff");
            add_parts_entries(report, diff);
            context.say("Report: " + to_utf8(report.finish()));
        }
        context.say_json(parts_json(diff));
        if (!junit_.empty()) write_text(junit_, junit_xml(parts_as_suite(diff)));
        if (!markdown_.empty()) write_text(markdown_, parts_markdown(diff));
        return diff.differs() ? Status::differs : Status::good;
    }

    Status compare_images(Context& context) {
        complete_options();
        options_.simd = context.simd;
        const FilePairs files = pair_files(parts_.old_file, parts_.new_file);
        std::vector<PairDiff> pairs;
        SuiteResult suite;
        std::optional<HtmlReport> report;
        if (!report_.empty()) report.emplace(report_, "diff");
        for (const FilePair& pair : files.pairs) {
            if (files.pairs.size() > 1) progress(pair.name, pairs.size(), files.pairs.size())(0);
            DiffImages images;
            const PairDiff& result = pairs.emplace_back(diff_files(pair, options_, images));
            const SceneResult& told = suite.scenes.emplace_back(diff_as_result(result));
            if (told.error) print_error(told.summary);
            std::string text = fmt::format("{} {}: {}", status_word(told), told.name,
                                           told.error ? "not compared" : told.summary);
            for (const std::string& line : told.notes) text += "\n  " + line;
            if (!out_.empty()) {
                for (const auto& picture : write_diff_pictures(out_, result, images))
                    text += "\n  wrote " + to_utf8(picture);
            }
            context.say(text);
            if (report)
                add_diff_entry(*report, result, images,
                               {reproduction(context, pair), files.pairs.size() == 1});
        }

        std::vector<std::string> notes;
        for (const std::string& file : files.left_out)
            context.say(notes.emplace_back("left out, as not an image: " + file));
        if (pairs.size() > 1) context.say(tally_text(suite));
        if (report) context.say("Report: " + to_utf8(report->finish(notes)));
        context.say_json(diff_json(pairs, files.left_out));
        if (!junit_.empty()) write_text(junit_, junit_xml(suite));
        if (!markdown_.empty()) write_text(markdown_, markdown_summary(suite));
        const Tally count = tally(suite);
        return count.errors > 0 ? Status::bad_input : count.failed > 0 ? Status::differs : Status::good;
    }

    void complete_options() {
        const auto transfer = [](const std::string& word) -> std::optional<Transfer> {
            if (word.empty()) return std::nullopt;
            return word == "srgb" ? Transfer::srgb : Transfer::linear;
        };
        options_.transfer_a = transfer(transfer_a_);
        options_.transfer_b = transfer(transfer_b_);
        for (std::size_t i = 0; i < tone_mapper_names.size(); ++i) {
            if (tone_mapper_ == tone_mapper_names[i]) options_.tone_mapper = static_cast<ToneMapper>(i);
        }
        if (!mask_.empty()) options_.ignore = read_ignore_mask(mask_);
    }

    /// For one pair alone, if both of its files are there.
    std::string reproduction(const Context& context, const FilePair& pair) const {
        const bool whole = !pair.a.empty() && !pair.b.empty();
        std::vector<std::string> words{"diff", to_utf8(whole ? pair.a : parts_.old_file),
                                       to_utf8(whole ? pair.b : parts_.new_file)};
        const auto add = [&](const char* name, const std::string& value) {
            if (!value.empty()) words.insert(words.end(), {name, value});
        };
        if (options_.max_error) add("--max-error", fmt::format("{}", *options_.max_error));
        for (const std::string& layer : options_.layers) add("--layer", layer);
        add("--ignore", to_utf8(mask_));
        add("--transfer-a", transfer_a_);
        add("--transfer-b", transfer_b_);
        if (options_.flip) words.emplace_back("--flip");
        if (options_.pixels_per_degree != DiffOptions{}.pixels_per_degree)
            add("--ppd", fmt::format("{}", options_.pixels_per_degree));
        add("--tone-mapper", tone_mapper_);
        return context.command_line(words);
    }

    std::filesystem::path mask_, out_, report_, junit_, markdown_;
    std::string transfer_a_, transfer_b_, tone_mapper_;
    DiffOptions options_;
    PartsRequest parts_;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace gt::cli

#include "app/report/result_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/report/parts_report.hpp"
#include "core/text.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

bool in_degrees(std::string_view layer) { return layer_kind(layer) == LayerKind::direction; }

std::string layer_table(const CaptureVerdict& capture) {
    constexpr std::string_view row = "\n  {:<13}{:>10}{:>11}{:>11}{:>11}{:>12}{:>11}{:>8}";
    const auto figure = [](double value) { return fmt::format("{:.3g}", value); };
    std::string table = fmt::format(row, "layer", "outside", "max error", "mean", "median", "half-width",
                                    "undecided", "margin");
    for (const LayerVerdict& layer : capture.layers) {
        table += fmt::format(row, layer.name() + (in_degrees(layer.name()) ? " (deg)" : ""),
                             grouped(layer.outside), figure(layer.error.max), figure(layer.error.mean),
                             figure(layer.error.median), figure(layer.median_half_width),
                             fmt::format("{:.1f}%", 100 * layer.undecided_under_test),
                             layer.outside > 0 ? "-" : fmt::format("{:.0f}%", 100 * layer.margin));
    }
    return table;
}

std::string name_list(const std::vector<std::string>& names) {
    return fmt::to_string(fmt::join(names, ", "));
}

/// The second line of a failure: why it is, or what to run.
std::string first_advice(const SceneResult& scene) {
    if (!scene.diagnosis.empty()) return "diagnosis: " + scene.diagnosis;
    if (scene.verdict != Verdict::fail) return {};
    const bool first_golden = scene.golden && scene.golden->state == GoldenState::missing;
    for (const auto& [label, purpose] :
         {std::pair{"Diagnose", "to learn why"}, {"Approve", first_golden ? "next" : "if that is meant"}}) {
        const auto step = std::ranges::find(scene.next, label, &NextStep::label);
        if (step != scene.next.end()) return fmt::format("{}: {}", purpose, step->command);
    }
    return {};
}

}  // namespace

std::string_view status_word(const SceneResult& scene) {
    if (scene.error) return "ERROR";
    if (scene.verdict == Verdict::inconclusive) return "INCONCLUSIVE";
    return scene.verdict == Verdict::pass ? "PASS" : "FAIL";
}

std::string layer_error_text(const LayerError& error) {
    return fmt::format("{}: {}, by at most {:.3g}{}", error.layer, counted(error.differing, "pixel"),
                       error.max, in_degrees(error.layer) ? " degrees" : "");
}

std::string region_text(const Region& region) {
    return fmt::format("{} within {} x {} from {},{}", counted(region.pixels, "pixel"), region.width,
                       region.height, region.corner.x, region.corner.y);
}

std::string shader_change_text(const ShaderChange& change) {
    std::string pixel = fmt::format("pixel {},{}", change.pixel.x, change.pixel.y);
    if (change.variable.empty()) return pixel;
    return fmt::format("{}{} is {:.7g} at {}, and was {:.7g}",
                       change.line > 0 ? fmt::format("{}:{}: ", change.file, change.line) : "",
                       change.variable, fmt::join(change.value, " "), pixel,
                       fmt::join(change.approved_value, " "));
}

std::string scene_text(const SceneResult& scene) {
    std::string text = fmt::format("{} {}: {}", status_word(scene), scene.name, scene.summary);
    const auto add_line = [&text](const std::string& line) { text += "\n  " + line; };
    const std::string advice = first_advice(scene);
    if (!advice.empty()) add_line(advice);
    for (const std::string& note : scene.notes) add_line("note: " + note);
    if (scene.golden) {
        for (const PartChange& change : scene.golden->bindings)
            add_line(change_heading(change) + ": " + change_values(change));
        for (const LayerError& change : scene.golden->changes) add_line(layer_error_text(change));
        if (const auto& change = scene.golden->shader) {
            add_line("worst region: " + region_text(change->region));
            if (change->loss.empty()) add_line("first to differ: " + shader_change_text(*change));
        }
    }
    if (scene.capture) text += layer_table(*scene.capture);
    if (scene.capture && !scene.capture->worst.empty()) {
        const Offender& worst = scene.capture->worst.front();
        add_line("first layer to differ: " + scene.capture->first_layer);
        add_line("worst region: " + region_text(scene.capture->worst_region));
        add_line(fmt::format("worst pixel: {},{} has {} = {:.7g}, outside [{:.7g}, {:.7g}]", worst.pixel.x,
                             worst.pixel.y, worst.channel, worst.captured, worst.low, worst.high));
    }
    for (const NextStep& step : scene.next) {
        const std::string line = "next: " + step.command;
        if (step.label != "Reproduce" && line != advice) add_line(line);
    }
    return text;
}

Tally tally(const SuiteResult& suite) {
    Tally count;
    for (const SceneResult& scene : suite.scenes) {
        if (scene.verdict == Verdict::pass) ++count.passed;
        if (scene.verdict == Verdict::inconclusive) ++count.inconclusive;
        if (scene.verdict == Verdict::fail) ++(scene.error ? count.errors : count.failed);
    }
    return count;
}

std::string tally_text(const SuiteResult& suite) {
    Tally count = tally(suite);
    bool frame = !suite.not_judged.empty();
    for (const SceneResult& scene : suite.scenes) {
        frame = frame || !scene.draws.empty();
        if (scene.draws.size() < 2) continue;
        (scene.verdict == Verdict::pass   ? count.passed
         : scene.verdict == Verdict::fail ? count.failed
                                          : count.inconclusive) += static_cast<int>(scene.draws.size()) - 1;
    }
    std::string text =
        fmt::format("{} passed", frame ? counted(count.passed, "draw") : std::to_string(count.passed));
    if (count.failed > 0) text += fmt::format(", {} failed", count.failed);
    if (count.inconclusive > 0) text += fmt::format(", {} inconclusive", count.inconclusive);
    if (count.errors > 0) text += fmt::format(", {} could not be checked", count.errors);
    if (!suite.not_judged.empty()) text += fmt::format(", {} could not be judged", suite.not_judged.size());
    if (!suite.missing_shards.empty())
        text += ", " + counted(std::ssize(suite.missing_shards), "shard") + " missing";
    return text;
}

std::vector<std::string> suite_notes(const SuiteResult& suite) {
    std::vector<std::string> notes;
    std::vector<std::string> shards;
    for (const int shard : suite.missing_shards)
        shards.push_back(fmt::format("{}/{}", shard, suite.shard.count));
    if (!shards.empty())
        notes.push_back("Missing shards, whose scenes were not checked: " + name_list(shards));
    if (suite.scenes.empty() && suite.missing_shards.empty() && suite.not_judged.empty()) {
        notes.push_back(fmt::format("Shard {}/{} checked nothing, since there are fewer scenes than shards",
                                    suite.shard.index, suite.shard.count));
    }
    std::map<std::string, std::vector<int>> refused;
    for (const NotJudged& draw : suite.not_judged)
        refused[fmt::to_string(fmt::join(draw.refusals, "; "))].push_back(draw.draw);
    for (const auto& [why, draws] : refused)
        notes.push_back(fmt::format("Not judged, draw{} {}: {}", draws.size() > 1 ? "s" : "",
                                    fmt::join(draws, ", "), why));
    if (!suite.stray_goldens.empty()) {
        notes.push_back("Stray goldens, of no scene given: " + name_list(suite.stray_goldens));
    }
    if (!suite.stray_captures.empty()) {
        notes.push_back("Stray captures, of no scene given: " + name_list(suite.stray_captures));
    }
    return notes;
}

std::string suite_text(const SuiteResult& suite) {
    std::string text;
    for (const std::string& line : suite_notes(suite)) text += line + "\n";
    return text + tally_text(suite);
}

}  // namespace gt

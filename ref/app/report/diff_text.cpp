#include "app/report/diff_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/report/result_text.hpp"
#include "core/text.hpp"
#include "image/transfer.hpp"

namespace gt {
namespace {

std::string mistake_text(const Explanation& explanation) {
    std::string text = "B";
    for (const Mistake& mistake : explanation.mistakes)
        text += (text == "B" ? " " : " and ") + mistake.description;
    return fmt::format("{}, which explains {:.0f}% of the error", text,
                       std::floor(100 * explanation.explained));
}

std::string side_text(char label, const DiffSide& side) {
    return fmt::format("{}: {} ({}, {} x {}); transfer {}, {}", label, side.file, side.format, side.width,
                       side.height, transfer_name(side.transfer), side.transfer_reason);
}

void add_layer_lines(const LayerDiff& layer, std::vector<std::string>& lines) {
    const ErrorSummary& errors = layer.errors;
    if (errors.max == 0 && !layer.fails()) {
        lines.push_back(layer.name + ": identical");
        return;
    }
    lines.push_back(
        fmt::format("{}: max {:.4g} at {},{}, mean {:.4g}, RMSE {:.4g}, PSNR {:.1f} dB; {} above {:.4g}",
                    layer.name, errors.max, layer.worst_pixel.x, layer.worst_pixel.y, errors.mean,
                    errors.rmse, errors.psnr(), counted(errors.differing, "pixel"), layer.tolerance));
    const auto add = [&](const std::string& text) {
        lines.push_back(fmt::format("{}: {}", layer.name, text));
    };
    if (layer.degrees)
        add(fmt::format("angle max {:.3g} degrees, mean {:.3g}", layer.degrees->max, layer.degrees->mean));
    if (errors.not_finite > 0) {
        add(fmt::format("A has {} NaN and {} infinite values; B has {} and {}", grouped(layer.in_a.nan),
                        grouped(layer.in_a.infinite), grouped(layer.in_b.nan), grouped(layer.in_b.infinite)));
    }
    if (const auto& region = layer.worst_region) {
        add("worst region is " + region_text(*region));
    }
    if (!layer.explanation.mistakes.empty()) add(mistake_text(layer.explanation));
    if (std::ranges::any_of(layer.explanation.mistakes,
                            [](const Mistake& m) { return m.name.starts_with("gamma"); })) {
        add("if a file's transfer above is wrong, set it with --transfer-a or --transfer-b");
    }
}

std::string flip_text(const FlipDiff& flip) {
    const FlipSummary& summary = flip.summary;
    std::string text =
        fmt::format("{} of {}: mean {:.6f}, weighted median {:.6f}, max {:.6f}; {:.4g} pixels a degree",
                    flip.exposures ? "HDR-FLIP" : "FLIP", flip.layer, summary.mean, summary.median,
                    summary.max, flip.options.pixels_per_degree);
    if (const auto& exposures = flip.exposures) {
        text += fmt::format(", {} exposures from {:.2f} to {:.2f}", exposures->count, exposures->start,
                            exposures->stop);
    }
    return text;
}

}  // namespace

std::string diff_summary(const PairDiff& pair) {
    if (!pair.error.empty()) return pair.error;
    if (!pair.mismatches.empty()) return pair.mismatches.front();
    const auto failing = std::ranges::find_if(pair.layers, &LayerDiff::fails);
    if (failing == pair.layers.end()) {
        const double worst = pair.max_error().value_or(0);
        return worst == 0 ? "no difference"
                          : fmt::format("within tolerance; the largest error is {:.4g}", worst);
    }
    const ErrorSummary& errors = failing->errors;
    std::string text =
        errors.not_finite > 0
            ? fmt::format("{} has NaN or infinity in {}", failing->name, counted(errors.not_finite, "pixel"))
            : fmt::format("{} differs in {}, by at most {:.4g}", failing->name,
                          counted(errors.differing, "pixel"), errors.max);
    if (const auto others = std::ranges::count_if(pair.layers, &LayerDiff::fails) - 1; others > 0) {
        text += fmt::format(" (and {})", counted(others, "more layer"));
    }
    return failing->explanation.mistakes.empty() ? text : text + "; " + mistake_text(failing->explanation);
}

std::vector<std::string> diff_lines(const PairDiff& pair) {
    std::vector<std::string> lines;
    if (!pair.a.format.empty()) lines = {side_text('A', pair.a), side_text('B', pair.b)};
    if (pair.mismatches.size() > 1)
        lines.insert(lines.end(), pair.mismatches.begin() + 1, pair.mismatches.end());
    for (const LayerDiff& layer : pair.layers) add_layer_lines(layer, lines);
    if (pair.flip) lines.push_back(flip_text(*pair.flip));
    lines.insert(lines.end(), pair.notes.begin(), pair.notes.end());
    return lines;
}

SceneResult diff_as_result(const PairDiff& pair) {
    return {.name = pair.name,
            .file = pair.b.file,
            .verdict = pair.passes() ? Verdict::pass : Verdict::fail,
            .summary = diff_summary(pair),
            .error = !pair.error.empty(),
            .notes = diff_lines(pair)};
}

}  // namespace gt

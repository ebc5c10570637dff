#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "explain/diagnose/pixel_story.hpp"

namespace gt {
namespace {

std::string stages_text(const std::vector<TraceValue>& trace) {
    std::size_t widest = 0;
    for (const TraceValue& value : trace) widest = std::max(widest, value.name.size());
    std::string text;
    std::string_view stage;
    for (const TraceValue& value : trace) {
        if (value.stage != stage) text += fmt::format("\n{}\n", value.stage);
        stage = value.stage;
        text += fmt::format("  {:<{}}", value.name, widest);
        for (const double number : value.values) {
            const bool whole = number == floor(number) && abs(number) < 1e10;
            text += whole ? fmt::format(" {:>11.0f}", number + 0.0) : fmt::format(" {:>11.6g}", number);
        }
        if (value.line > 0) {
            // Lined up after four numbers.
            const std::string place =
                fmt::format("{}:{}", to_utf8(path_from_utf8(value.file).filename()), value.line);
            text += fmt::format("{:{}}  {}", "", 12 * (4 - std::min<std::size_t>(value.values.size(), 4)),
                                value.node.empty() ? place : value.title);
        }
        text +=
            value.space.empty() || value.space == "colour" ? "\n" : fmt::format("  {} space\n", value.space);
    }
    return text;
}

std::string comparison_text(const PixelStory& story) {
    std::string text =
        fmt::format("\n{:<13}{:>14}{:>14}{:>14}{:>14}\n", "capture", "expected", "low", "high", "captured");
    for (const LayerComparison& layer : story.layers) {
        const std::vector<std::string>& names = layer.channels;
        for (std::size_t k = 0; k < names.size(); ++k) {
            text += fmt::format("  {:<11}{:>14.7g}{:>14.7g}{:>14.7g}{:>14}",
                                layer.layer == "lit" ? fmt::format("lit {}", names[k]) : names[k],
                                layer.expected[k], layer.low[k], layer.high[k],
                                layer.captured.empty() ? "-" : fmt::format("{:.7g}", layer.captured[k]));
            if (k == 0 && layer.outside) {
                text += layer.layer == story.first_difference ? "  <- first to disagree" : "  <- disagrees";
            }
            text += "\n";
        }
    }
    return text +
           (story.first_difference.empty()
                ? "\nEvery captured layer is inside its bounds.\n"
                : fmt::format("\nThe first layer outside its bounds is {}.\n", story.first_difference));
}

}  // namespace

std::string story_text(const PixelStory& story) {
    return fmt::format("{}, pixel {},{}: {}\n{}{}", story.scene, story.pixel.x, story.pixel.y, story.subject,
                       stages_text(story.trace), story.layers.empty() ? "" : comparison_text(story));
}

}  // namespace gt

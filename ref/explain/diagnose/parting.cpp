#include <fmt/core.h>

#include <cmath>
#include <regex>
#include <sstream>

#include "explain/diagnose/variables.hpp"
#include "explain/diagnose/wording.hpp"
#include "judge/trace_difference.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

constexpr std::size_t traced_pixels = 16;

// As shares of how much the formula's value varies from pixel to pixel. The first allows for float32 uniforms
// in a texture coordinate. Unrelated values hardly ever come within the second.
constexpr double same_within = 0.004, akin_within = 0.5;

/// One number of one step of a program, at each of the pixels.
struct Series {
    TraceValue step;  // At the first pixel.
    std::vector<double> values;

    double variation() const {
        double mean = 0;
        double sum = 0;
        for (const double value : values) mean += value / static_cast<double>(values.size());
        for (const double value : values) sum += abs(value - mean);
        return sum > 1e-9 ? sum : 0;
    }

    double distance_to(const Series& known) const {
        double sum = 0;
        for (std::size_t i = 0; i < values.size(); ++i) sum += abs(values[i] - known.values[i]);
        return sum / std::max(known.variation(),
                              0.01 * abs(known.values[0]) * static_cast<double>(values.size()) + 1e-9);
    }
};

/// Of the steps that all the pixels take, in their order.
std::vector<Series> series_of(const Scene& scene, std::span<const Pixel> pixels) {
    using Step = std::tuple<std::string, std::string, int>;
    std::vector<Series> all;
    std::map<Step, std::vector<std::size_t>> places;
    for (const Pixel& pixel : pixels) {
        std::map<Step, std::size_t> seen;
        for (const TraceValue& value : trace_pixel(scene, pixel)) {
            const Step step{value.stage, value.name, value.line};
            for (const double number : value.values) {
                if (&pixel == pixels.data()) {
                    places[step].push_back(all.size());
                    all.push_back({value});
                }
                if (const std::size_t n = seen[step]++; n < places[step].size())
                    all[places[step][n]].values.push_back(number);
            }
        }
    }
    std::erase_if(all, [&](const Series& series) { return series.values.size() < pixels.size(); });
    return all;
}

bool line_names(const Scene& scene, const TraceValue& step, const std::string& name) {
    for (const ShaderPass* pass : user_passes(scene)) {
        const auto file = std::ranges::find(pass->pixel->sources, step.file, &SourceFile::name);
        if (file == pass->pixel->sources.end()) continue;
        std::istringstream lines(file->text);
        std::string line;
        for (int n = 0; n < step.line; ++n) std::getline(lines, line);
        static const std::regex word(R"(\w+)");
        return std::count(std::sregex_token_iterator(line.begin(), line.end(), word),
                          std::sregex_token_iterator(), name) > 0;
    }
    return false;
}

/// A kernel has no lines, and other names. But its values show in the shader up to the fault, and after it
/// only values that are near them. So this is the step that comes nearest to the first value that the
/// shader lacks.
std::optional<std::pair<TraceDifference, Pixel>> first_near_miss(const Scene& scene, const Scene& rewritten,
                                                                 std::span<const Pixel> pixels) {
    std::vector<Series> formula = series_of(scene, pixels);
    // A shader shows a level only once it is clamped, and may be given its position in any form.
    std::erase_if(formula, [](const Series& series) {
        return series.step.name.ends_with("lod") || series.step.stage == "geometry";
    });
    std::vector<Series> shader = series_of(rewritten, pixels);
    std::erase_if(shader, [](const Series& series) { return series.step.line == 0; });
    const auto is_right = [&](const Series& series) {
        return std::ranges::any_of(
            formula, [&](const Series& known) { return series.distance_to(known) < same_within; });
    };
    auto first = shader.end();
    const Series* missed = nullptr;
    for (const Series& known : formula) {
        const auto nearest =
            std::ranges::min_element(shader, {}, [&](const Series& s) { return s.distance_to(known); });
        if (known.variation() == 0 || nearest == shader.end() ||
            !(nearest->distance_to(known) < akin_within) || is_right(*nearest))
            continue;
        first = nearest;
        missed = &known;
        break;
    }
    if (missed == nullptr) return std::nullopt;

    std::size_t widest = 0;
    const auto gap_at = [&](std::size_t i) { return abs(first->values[i] - missed->values[i]); };
    for (std::size_t i = 0; i < pixels.size(); ++i) widest = gap_at(i) > gap_at(widest) ? i : widest;
    TraceDifference difference{missed->step, first->step};
    difference.before.values = {missed->values[widest]};
    difference.after.values = {first->values[widest]};
    // A constant of that line which the formula lacks may have been worked out on another. Counters are
    // whole.
    for (const Series& earlier : std::span(shader.begin(), first)) {
        if (earlier.variation() == 0 && earlier.values[0] != std::floor(earlier.values[0]) &&
            earlier.step.stage == first->step.stage && !is_right(earlier) &&
            line_names(rewritten, first->step, earlier.step.name))
            difference = {{}, earlier.step};
    }
    return std::pair(difference, pixels[widest]);
}

Cause changed_at(const TraceValue& step, const std::string& otherwise, Pixel pixel, double explained) {
    return {.name = "shader-changed",
            .explained = explained,
            .symptom = fmt::format("the shaders first part at {}, where {} is {}{} (pixel {},{})",
                                   step.line > 0 ? source_place(step.file, step.line) : "their results",
                                   step.name, number_list(step.values, 6), otherwise, pixel.x, pixel.y),
            .fix = "undo the change there, or make the new shader the scene's",
            .subjects = {step.name},
            .file = step.file,
            .line = step.line};
}

}  // namespace

std::optional<Cause> find_parting_line(const Inquiry& inquiry, const Scene& rewritten) {
    const Pixel worst = inquiry.verdict.worst.at(0).pixel;
    const auto has_line = [](const TraceValue& value) { return value.line > 0; };
    if (std::ranges::none_of(trace_pixel(inquiry.scene, worst), has_line)) {
        const auto object_at = [&](Pixel p) {
            return inquiry.reference.channels[0].values[inquiry.reference.index(p.x, p.y)] > terrain_object;
        };
        std::vector<Pixel> pixels = inquiry.spread(true, traced_pixels);
        std::erase_if(pixels, [&](Pixel pixel) { return object_at(pixel) != object_at(worst); });
        if (const auto miss =
                pixels.size() > 4 ? first_near_miss(inquiry.scene, rewritten, pixels) : std::nullopt) {
            const auto& [before, after] = miss->first;
            return changed_at(after,
                              before.name.empty() ? ", which the formula has nowhere"
                                                  : fmt::format(" and the formula's {} is {}", before.name,
                                                                number_list(before.values, 6)),
                              miss->second, 0.99);
        }
        // Traces can be compared step by step only where each program is of the form that it had.
        const auto passes = [](const Draw& draw) { return draw.passes.size(); };
        if (!std::ranges::equal(draws_of(inquiry.scene), draws_of(rewritten), {}, passes, passes))
            return std::nullopt;
    }
    std::vector<Pixel> pixels = inquiry.spread(true, 4);
    pixels.insert(pixels.begin(), worst);
    for (const Pixel pixel : pixels) {
        if (const auto parting =
                first_difference(trace_pixel(inquiry.scene, pixel), trace_pixel(rewritten, pixel)))
            return changed_at(parting->after, " and was " + number_list(parting->before.values, 6), pixel, 1);
    }
    return std::nullopt;
}

}  // namespace gt

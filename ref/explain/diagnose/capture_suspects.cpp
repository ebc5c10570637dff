#include <fmt/core.h>

#include "explain/diagnose/advice.hpp"
#include "explain/diagnose/score.hpp"
#include "explain/diagnose/suspects.hpp"
#include "explain/diagnose/wording.hpp"

namespace gt {
namespace {

// A mistake in the capture touches nearly every pixel, so few are needed to pick its form.
constexpr std::size_t form_pixels = 400;

// A form is taken only if it leaves less than this of the misfit.
constexpr double clear_gain = 0.8;

/// The ways that one mistake can befall a layer which already has `known`.
using MistakeForms = std::vector<LayerMistakes> (*)(LayerMistakes known, std::size_t layer);

/// A capture may be a folder of files saved in different ways, so each layer is tried alone.
Suspect layer_suspect(Slip slip, MistakeForms forms) {
    return [=](const Hypothesis& base, const HypothesisTester& tester,
               const Sample& all) -> std::optional<Hypothesis> {
        const Sample sample = all.thinned(form_pixels);
        const Bounds bounds = tester.bounds(base, sample.pixels);
        Hypothesis hypothesis = base;
        std::vector<std::string> layers;
        for (std::size_t layer = 0; layer < tester.layers().size(); ++layer) {
            double least = clear_gain * layer_misfit(tester, base.mistakes(layer), layer, sample, bounds);
            bool taken = false;
            for (const LayerMistakes& form : forms(base.mistakes(layer), layer)) {
                const double misfit = layer_misfit(tester, form, layer, sample, bounds);
                if (misfit >= least) continue;
                least = misfit;
                hypothesis.layers[layer] = form;
                taken = true;
            }
            if (taken) layers.emplace_back(tester.layers()[layer].name);
        }
        if (layers.empty()) return std::nullopt;
        hypothesis.causes.push_back(cause_of(slip));
        hypothesis.causes.back().symptom += fmt::format(" ({})", word_list(layers));
        return hypothesis;
    };
}

std::vector<LayerMistakes> flip_forms(LayerMistakes known, std::size_t /*layer*/) {
    known.flipped = true;
    return {known};
}

std::vector<LayerMistakes> swap_forms(LayerMistakes known, std::size_t /*layer*/) {
    known.swapped = true;
    return {known};
}

std::vector<LayerMistakes> gamma_forms(LayerMistakes known, std::size_t layer) {
    std::vector<LayerMistakes> forms;
    if (layer < geometry_layers) return forms;
    for (const Transfer gamma : gamma_curves) {
        known.gamma = gamma;
        forms.push_back(known);
    }
    return forms;
}

std::string shift_text(const Hypothesis& hypothesis) {
    std::vector<std::string> ways;
    if (hypothesis.shift.x != 0) ways.emplace_back(hypothesis.shift.x > 0 ? "right" : "left");
    if (hypothesis.shift.y != 0) ways.emplace_back(hypothesis.shift.y > 0 ? "down" : "up");
    return word_list(ways) + (hypothesis.resampled ? ", blurred by a filtered copy" : "");
}

std::optional<Hypothesis> half_pixel_suspect(const Hypothesis& base, const HypothesisTester& tester,
                                             const Sample& all) {
    // A shift cannot spare the terrain, where there is any.
    const auto on_terrain = [](const SamplePoint& point) { return point.object == terrain_object; };
    const auto fails_there = [](const SamplePoint& point) {
        return point.failed && point.object <= terrain_object;
    };
    const bool spared =
        std::ranges::any_of(all.points, on_terrain) && std::ranges::none_of(all.points, fails_there);
    if (spared) return std::nullopt;

    const Sample sample = all.thinned(form_pixels / 2);
    // Exact values cost far less than bounds, and pick the few shifts that are worth those.
    std::vector<std::pair<double, Hypothesis>> shifted;
    for (const bool resampled : {false, true}) {
        for (const Pixel shift :
             {Pixel{1, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
            Hypothesis hypothesis = base;
            hypothesis.shift = shift;
            hypothesis.resampled = resampled;
            shifted.emplace_back(mean_distance(tester, hypothesis, sample), hypothesis);
        }
    }
    std::ranges::stable_sort(shifted, {}, &std::pair<double, Hypothesis>::first);
    std::optional<Hypothesis> best;
    double least = clear_gain * score_hypothesis(tester, base, sample).misfit;
    for (const auto& [distance, hypothesis] : std::span(shifted).first(2)) {
        const double misfit = score_hypothesis(tester, hypothesis, sample).misfit;
        if (misfit >= least) continue;
        least = misfit;
        best = hypothesis;
    }
    if (best) {
        best->causes.push_back(cause_of(Slip::half_pixel_offset));
        best->causes.back().symptom += fmt::format(" ({})", shift_text(*best));
    }
    return best;
}

}  // namespace

std::vector<Suspect> capture_suspects() {
    return {layer_suspect(Slip::flipped_vertically, flip_forms),
            layer_suspect(Slip::red_blue_swapped, swap_forms),
            layer_suspect(Slip::gamma_encoded, gamma_forms), half_pixel_suspect};
}

}  // namespace gt

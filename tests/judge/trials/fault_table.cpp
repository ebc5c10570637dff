#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "bench.hpp"
#include "image/frame.hpp"
#include "judge/compare/flip.hpp"
#include "render/render.hpp"

namespace gt::trials {
namespace {

/// What an image-diff tool would see: the largest and the mean error, and the mean FLIP.
using Scores = std::array<double, 3>;

/// Errors are over fade, albedo, normal, roughness and lit; FLIP is of lit. NaN is an infinite error.
Scores threshold_scores(const Image& reference, const Image& capture) {
    const std::span<const std::string_view> channels =
        std::span(built_in_channels).subspan(built_in_layers[3].first);
    Scores scores{};
    for (const std::string_view channel : channels) {
        const Plane& expected = reference.find(channel)->values;
        const Plane& captured = capture.find(channel)->values;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            const double error = std::isnan(captured[i]) ? std::numeric_limits<double>::infinity()
                                                         : abs(captured[i] - expected[i]);
            scores[0] = max(scores[0], error);
            scores[1] += error / static_cast<double>(expected.size() * channels.size());
        }
    }
    scores[2] = flip(find_layer(reference, "lit"), find_layer(capture, "lit"), reference.width).summary.mean;
    return scores;
}

struct Outcome {
    int failing = 0;
    std::vector<Scores> scores;  // One for each capture.

    void add(Bench& bench, const Scene& scene, const Image& reference, const Scene& drawn) {
        const Image capture = bench.gpu.capture(drawn);
        const CaptureVerdict verdict = judge(scene, reference, capture, bench.profile.tolerances).verdict;
        failing += verdict.outside > 0 ? 1 : 0;
        scores.push_back(threshold_scores(reference, capture));
    }
};

/// Captures caught by the bounds, then by each threshold.
using Caught = std::array<std::ptrdiff_t, 4>;

Caught count_caught(const Outcome& outcome, const Scores& thresholds) {
    Caught caught{outcome.failing};
    for (std::size_t k = 0; k < thresholds.size(); ++k) {
        caught[k + 1] =
            std::ranges::count_if(outcome.scores, [&](const Scores& s) { return s[k] > thresholds[k]; });
    }
    return caught;
}

void print_row(const std::string& name, std::size_t of, const Caught& caught) {
    fmt::print("| {} | {} | {} | {} | {} | {} |\n", name, of, caught[0], caught[1], caught[2], caught[3]);
}

Scene with_fault(Scene scene, Fault fault) {
    scene.faults.add(fault);
    return scene;
}

}  // namespace

bool tabulate_faults(Bench& bench) {
    Outcome correct;
    std::vector<Outcome> faulty(all_faults().size());
    for (const Scene& scene : bench.scenes) {
        const Image reference = render(scene).frame;
        correct.add(bench, scene, reference, scene);
        for (const Fault fault : all_faults()) {
            if (fault_applies(scene, fault))
                faulty[static_cast<std::size_t>(fault)].add(bench, scene, reference,
                                                            with_fault(scene, fault));
        }
    }

    // The best single threshold is the lowest that passes every correct capture.
    Scores thresholds{};
    for (const Scores& scores : correct.scores) {
        for (std::size_t k = 0; k < scores.size(); ++k) thresholds[k] = max(thresholds[k], scores[k]);
    }
    fmt::print("Thresholds: max error {:.3g}, mean error {:.3g}, FLIP {:.3g}\n\n", thresholds[0],
               thresholds[1], thresholds[2]);
    fmt::print(
        "| Fault | Captures | Bounds | Max error | Mean error | FLIP |\n| --- | --: | --: | --: | --: | --: "
        "|\n");
    print_row("none", correct.scores.size(), count_caught(correct, thresholds));
    std::size_t captures = 0;
    Caught of_captures{};
    Caught of_faults{};
    for (const Fault fault : all_faults()) {
        const Outcome& outcome = faulty[static_cast<std::size_t>(fault)];
        const Caught caught = count_caught(outcome, thresholds);
        print_row(fmt::format("`{}`", fault_name(fault)), outcome.scores.size(), caught);
        captures += outcome.scores.size();
        for (std::size_t k = 0; k < caught.size(); ++k) {
            of_captures[k] += caught[k];
            of_faults[k] += caught[k] > 0 ? 1 : 0;
        }
    }
    print_row("Faulty captures", captures, of_captures);
    print_row("Faults", faulty.size(), of_faults);
    return correct.failing == 0 && of_faults[0] == std::ssize(faulty);
}

bool find_first_failures(Bench& bench) {
    // Small frames first, and then whichever scene caught the last fault.
    std::ranges::stable_sort(bench.scenes, {},
                             [](const Scene& scene) { return scene.camera.width * scene.camera.height; });
    bool all = true;
    for (const Fault fault : all_faults()) {
        const auto found = std::ranges::find_if(bench.scenes, [&](const Scene& scene) {
            return fault_applies(scene, fault) &&
                   judge(scene, render(scene).frame, bench.gpu.capture(with_fault(scene, fault)),
                         bench.profile.tolerances)
                           .verdict.outside > 0;
        });
        all = all && found != bench.scenes.end();
        fmt::print("{}: {}\n", fault_name(fault),
                   found == bench.scenes.end() ? "PASSES EVERY SCENE" : "fails " + found->name);
        if (found != bench.scenes.end()) std::rotate(bench.scenes.begin(), found, found + 1);
    }
    return all;
}

}  // namespace gt::trials

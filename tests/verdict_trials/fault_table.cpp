#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "bench.hpp"
#include "compare/flip.hpp"
#include "image/frame.hpp"
#include "render/render.hpp"

namespace gt::trials {
namespace {

/// What an image-diff tool would see: the largest and the mean error, and the mean FLIP.
using Scores = std::array<double, 3>;

/// Errors are over fade, albedo, normal, roughness and lit; FLIP is of lit. NaN is an infinite error.
Scores threshold_scores(const Image& reference, const Image& capture) {
    const std::span<const std::string_view> channels =
        std::span(frame_channels).subspan(frame_layers[3].first);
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
    int scenes = 0;
    int failing = 0;
    std::int64_t outside = 0;
    Scores worst{};

    void add(Bench& bench, const Scene& scene, const Image& reference, const Scene& drawn) {
        const Image capture = bench.gpu.capture(drawn);
        const CaptureVerdict verdict = judge(scene, reference, capture, bench.profile.latitude).verdict;
        const Scores scores = threshold_scores(reference, capture);
        ++scenes;
        failing += verdict.outside > 0 ? 1 : 0;
        outside += verdict.outside;
        for (std::size_t k = 0; k < scores.size(); ++k) worst[k] = max(worst[k], scores[k]);
    }
};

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
    fmt::print(
        "| Fault | Scenes that fail | Pixels outside | Max error | Mean error | FLIP |\n| --- | --: | --: | "
        "--- | --- | --- |\n");
    fmt::print("| none | {} of {} | {} | {:.3g} | {:.3g} | {:.3g} |\n", correct.failing, correct.scenes,
               correct.outside, correct.worst[0], correct.worst[1], correct.worst[2]);
    int by_bounds = 0;
    std::array<int, 3> by_threshold{};
    for (const Fault fault : all_faults()) {
        const Outcome& outcome = faulty[static_cast<std::size_t>(fault)];
        by_bounds += outcome.failing > 0 ? 1 : 0;
        fmt::print("| `{}` | {} of {} | {} |", fault_name(fault), outcome.failing, outcome.scenes,
                   outcome.outside);
        for (std::size_t k = 0; k < by_threshold.size(); ++k) {
            const bool caught = outcome.worst[k] > correct.worst[k];
            by_threshold[k] += caught ? 1 : 0;
            fmt::print(" {} |", caught ? "caught" : "missed");
        }
        fmt::print("\n");
    }
    fmt::print("| Caught, of {} | {} | | {} | {} | {} |\n", faulty.size(), by_bounds, by_threshold[0],
               by_threshold[1], by_threshold[2]);
    return correct.failing == 0 && by_bounds == std::ssize(faulty);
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
                         bench.profile.latitude)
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

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "image/frame.hpp"
#include "judge/compare/flip.hpp"
#include "judge/judge.hpp"
#include "load/load_scene.hpp"
#include "mutate.hpp"
#include "render/render.hpp"
#include "support/dice.hpp"
#include "support/folders.hpp"
#include "trials.hpp"

namespace gt::trials {
namespace {

/// A capture as the bounds see it, and as an image-diff tool would: the largest and mean error, and FLIP.
struct Seen {
    bool fails = false;
    std::array<double, 3> scores{};
};

struct SceneMutants {
    std::string name;
    Seen correct;
    std::size_t drawn = 0;
    std::vector<Seen> plain;  // Those that move 1 % of the pixels by over 4/255.
};

/// Each pixel's largest, over the shader's outputs. NaN is an infinite error.
std::vector<double> output_errors(const Image& a, const Image& b) {
    std::vector<double> errors(a.pixels());
    for (std::size_t c = geometry_channels; c < a.channels.size(); ++c) {
        const Plane& other = b.find(a.channels[c].name)->values;
        for (std::size_t i = 0; i < errors.size(); ++i) {
            const double error = std::abs(a.channels[c].values[i] - other[i]);
            errors[i] = std::isnan(error) ? HUGE_VAL : std::max(errors[i], error);
        }
    }
    return errors;
}

Seen seen(const Image& reference, const Bounds& bounds, const Image& capture) {
    Seen result;
    for (std::size_t c = 0; c < capture.channels.size(); ++c) {
        for (std::size_t i = 0; i < capture.pixels() && !result.fails; ++i)
            result.fails = excess(capture.channels[c], i,
                                  {bounds.low.channels[c].values[i], bounds.high.channels[c].values[i]}) > 0;
    }
    for (const double error : output_errors(reference, capture)) {
        result.scores[0] = std::max(result.scores[0], error);
        result.scores[1] += error / static_cast<double>(capture.pixels());
    }
    result.scores[2] =
        flip(find_layer(reference, "lit"), find_layer(capture, "lit"), reference.width).summary.mean;
    return result;
}

SceneMutants mutate_scene(std::size_t count, const std::filesystem::path& file) {
    Device device;
    const LoadedScene loaded = load_scene(file);
    const Scene& scene = loaded.scene;
    const Image reference = render(scene).frame;
    const Bounds bounds = render_bounds(scene, device.profile.tolerances);
    const Image correct = device.gpu.capture(scene);
    SceneMutants result{scene.name, seen(reference, bounds, correct)};

    const ShaderModule& module =
        *(scene.terrain.shader.empty() ? scene.meshes.at(0).shader : scene.terrain.shader).back().pixel;
    const std::filesystem::path name = path_from_utf8(module.sources.at(0).name).filename();
    const std::string text =
        read_text(*std::ranges::find(loaded.files, name, &std::filesystem::path::filename));
    std::vector<Mutation> left = mutations_of(module, text);
    const test::TempFolder folder;
    for (Dice dice(1, 0); result.drawn < count && !left.empty(); left.pop_back()) {
        std::swap(left[static_cast<std::size_t>(dice.below(static_cast<int>(left.size())))], left.back());
        const Mutation& mutation = left.back();
        write_text(folder / name,
                   std::string(text).replace(mutation.at, mutation.before.size(), mutation.after));
        Image capture;
        try {
            capture = device.gpu.capture(load_scene(file, {.swap = ShaderSwap{folder / name}}).scene);
        } catch (const InputError&) {
            continue;
        }
        if (capture.channels.size() != correct.channels.size()) continue;  // It dropped a whole output.
        if (result.drawn++ % 4 == 0) {
            const std::string fault = sifting_fault(scene, device.profile.tolerances, bounds, capture);
            if (!fault.empty()) throw InputError(fault);
        }
        const auto moved = std::ranges::count_if(output_errors(correct, capture),
                                                 [](double error) { return error > 4.0 / 255; });
        if (100 * static_cast<std::size_t>(moved) < capture.pixels()) continue;
        if (result.plain.emplace_back(seen(reference, bounds, capture)).fails) continue;
        fmt::print("passes: {}:{}: {} to {}, moving {} pixels\n", to_utf8(name), mutation.line,
                   mutation.before, mutation.after, moved);
    }
    return result;
}

}  // namespace

bool try_mutants(std::size_t count, std::span<const std::filesystem::path> scenes) {
    std::vector<SceneMutants> results;
    std::array<double, 3>
        thresholds{};  // The best single one is the lowest that passes every correct capture.
    std::vector<std::future<SceneMutants>> running;
    for (const auto& file : scenes)
        running.push_back(std::async(std::launch::async, mutate_scene, count, file));
    for (auto& scene : running) {
        results.push_back(scene.get());
        for (std::size_t k = 0; k < thresholds.size(); ++k)
            thresholds[k] = std::max(thresholds[k], results.back().correct.scores[k]);
    }
    fmt::print("Thresholds: max error {:.3g}, mean error {:.3g}, FLIP {:.3g}\n\n", thresholds[0],
               thresholds[1], thresholds[2]);
    fmt::print(
        "| Scene | Mutants | Plain | Bounds | Max error | Mean error | FLIP |\n| --- | --: | --: | --: | --: "
        "| --: | --: |\n");
    SceneMutants all{"All"};
    for (const SceneMutants& result : results) {
        all.drawn += result.drawn;
        all.correct.fails = all.correct.fails || result.correct.fails;
        all.plain.insert(all.plain.end(), result.plain.begin(), result.plain.end());
    }
    results.push_back(all);
    for (const SceneMutants& result : results) {
        fmt::print("| {}{} | {} | {} | {} |", result.name, result.correct.fails ? " (FAILS UNCHANGED)" : "",
                   result.drawn, result.plain.size(), std::ranges::count(result.plain, true, &Seen::fails));
        for (std::size_t k = 0; k < thresholds.size(); ++k)
            fmt::print(" {} |", std::ranges::count_if(result.plain, [&](const Seen& s) {
                           return s.scores[k] > thresholds[k];
                       }));
        fmt::print("\n");
    }
    return !all.correct.fails && !all.plain.empty() &&
           100 * std::ranges::count(all.plain, true, &Seen::fails) >= 95 * std::ssize(all.plain);
}

}  // namespace gt::trials

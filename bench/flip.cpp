#include "judge/compare/flip.hpp"

#include <benchmark/benchmark.h>

#include <cmath>

#include "core/math/pcg3d.hpp"
#include "judge/compare/errors.hpp"

namespace gt {
namespace {

/// Waves with grain, at 1920 x 1080, from black to `peak`.
Image grainy_waves(std::uint32_t seed, float peak, Transfer transfer) {
    Image image{1920, 1080};
    for (const char* name : {"R", "G", "B"}) image.add(name).transfer = transfer;
    for (std::uint32_t i = 0; i < image.pixels(); ++i) {
        const auto grain = pcg3d({i, seed, 0});
        const std::uint32_t row = i / 1920;
        const float wave = 0.45F + 0.45F * std::sin(0.02F * static_cast<float>(i % 1920 + 3 * row));
        for (int c = 0; c < 3; ++c) {
            image.channels[c].values[i] = peak * (wave + static_cast<float>(grain[c] % 100) / 1000);
        }
    }
    return image;
}

template <class Compare>
void time_pair(benchmark::State& state, float peak, Transfer transfer, Compare compare) {
    const Image a = grainy_waves(1, peak, transfer);
    const Image b = grainy_waves(2, peak, transfer);
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(compare(find_layer(a, "lit"), find_layer(b, "lit")));
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(a.pixels()));
}

void flip_pair(benchmark::State& state, FlipOptions options) {
    const bool hdr = options.tone_mapper != ToneMapper::none;
    time_pair(
        state, hdr ? 20 : 1, hdr ? Transfer::linear : Transfer::srgb,
        [&](const ImageLayer& a, const ImageLayer& b) { return flip(a, b, 1920, options).summary.mean; });
}

void error_pair(benchmark::State& state) {
    time_pair(state, 1, Transfer::linear,
              [](const ImageLayer& a, const ImageLayer& b) { return measure_errors(a, b).summary.rmse; });
}

BENCHMARK_CAPTURE(flip_pair, ldr, FlipOptions{})
    ->Name("Flip/ldr/simd")
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(flip_pair, baseline, FlipOptions{.simd = false})
    ->Name("Flip/ldr/baseline")
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(flip_pair, hdr, FlipOptions{.tone_mapper = ToneMapper::aces})
    ->Name("Flip/hdr/simd")
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(error_pair)->Name("Diff/errors")->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gt

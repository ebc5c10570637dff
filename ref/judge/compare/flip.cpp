#include "judge/compare/flip.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/math/median.hpp"
#include "image/transfer.hpp"
#include "judge/compare/flip_tile.hpp"

namespace gt {
namespace {

/// The grey that the curve takes to 0.85.
double bright_level(ToneMapper mapper) {
    if (mapper == ToneMapper::aces) return 2.118872324;
    return mapper == ToneMapper::hable ? 3.127749278 : 17.0 / 3;
}

Plane finite_luminances(const ImageLayer& layer) {
    constexpr std::array<float, 3> weights{0.2126F, 0.7152F, 0.0722F};
    Plane luminances(layer.channels[0]->values.size(), 0.0F);
    for (std::size_t c = 0; c < 3; ++c) {
        Channel channel = *layer.channels[std::min(c, layer.channels.size() - 1)];
        make_linear(channel);
        for (std::size_t i = 0; i < luminances.size(); ++i)
            luminances[i] += weights[c] * std::max(channel.values[i], 0.0F);
    }
    std::erase_if(luminances, [](float v) { return !std::isfinite(v); });
    return luminances;
}

/// From the one that shows the brightest pixel to the one that shows the median. The definition divides by
/// zero if half the reference is black; we then take the median of the rest, or 0 to 8 stops if none is lit.
Exposures choose_exposures(const ImageLayer& reference, ToneMapper mapper) {
    Plane luminances = finite_luminances(reference);
    if (!luminances.empty() && upper_median(luminances) == 0) std::erase(luminances, 0.0F);
    if (luminances.empty()) return {0, 8, 8};
    const double start = std::log2(bright_level(mapper) / std::ranges::max(luminances));
    const double stop = std::log2(bright_level(mapper) / upper_median(luminances));
    return {start, stop, std::max(2, static_cast<int>(std::ceil(stop - start)))};
}

/// Sorting every error would take longer than finding them. Sums by leading bits show which few to sort.
FlipSummary summarise_flip(const Plane& errors, std::size_t counted) {
    const auto bin_of = [](float error) { return std::bit_cast<std::uint32_t>(error) >> 16U; };
    std::vector<double> running(std::size_t{1} << 16U);
    float max = 0;
    for (const float error : errors) {
        running[bin_of(error)] += error;
        max = std::max(max, error);
    }
    std::partial_sum(running.begin(), running.end(), running.begin());
    const double total = running.back();
    if (total == 0) return {};

    const auto quantile = [&](double share) {
        const auto bin =
            static_cast<std::uint32_t>(std::ranges::upper_bound(running, share * total) - running.begin());
        std::vector<float> in_bin;
        std::ranges::copy_if(errors, std::back_inserter(in_bin),
                             [&](float error) { return bin_of(error) == bin; });
        std::ranges::sort(in_bin);
        double sum = bin > 0 ? running[bin - 1] : 0;
        for (const float error : in_bin) {
            sum += error;
            if (sum > share * total) return error;
        }
        return in_bin.back();
    };
    std::array<float, 3> quartiles{};
    tbb::parallel_for(0, 3, [&](int i) { quartiles[i] = quantile((i + 1) / 4.0); });
    return {total / static_cast<double>(counted), quartiles[0], quartiles[1], quartiles[2], max};
}

}  // namespace

Flip flip(const ImageLayer& reference, const ImageLayer& test, int width, const FlipOptions& options,
          const Plane* ignore) {
    Flip out{Plane(reference.channels[0]->values.size()), {}, {}};
    const int height = static_cast<int>(out.errors.size() / width);
    const FlipFilters filters(options.pixels_per_degree);
    FlipInput input{reference, test, width, height, filters, options.tone_mapper, {1.0F}, options.simd};
    if (options.tone_mapper != ToneMapper::none) {
        const auto [start, stop, count] =
            out.exposures.emplace(choose_exposures(reference, options.tone_mapper));
        input.gains.clear();
        for (int k = 0; k < count; ++k) {
            input.gains.push_back(
                static_cast<float>(std::exp2(std::min(start + k * (stop - start) / (count - 1), 127.0))));
        }
    }

    constexpr int tile_width = 384;
    constexpr int tile_height = 128;
    const int columns = (width + tile_width - 1) / tile_width;
    tbb::parallel_for(0, columns * ((height + tile_height - 1) / tile_height), [&](int i) {
        const Pixel corner{i % columns * tile_width, i / columns * tile_height};
        flip_tile(input,
                  {corner, std::min(tile_width, width - corner.x), std::min(tile_height, height - corner.y)},
                  out.errors);
    });

    std::size_t counted = out.errors.size();
    for (std::size_t i = 0; ignore != nullptr && i < out.errors.size(); ++i) {
        if ((*ignore)[i] == 0) continue;
        out.errors[i] = 0;
        --counted;
    }
    out.summary = summarise_flip(out.errors, counted);
    return out;
}

}  // namespace gt

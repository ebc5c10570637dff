#include "load/faf/map_masks.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/test_map.hpp"

namespace gt::test {
namespace {

TEST(WeightsFromOpacities, BlendAnyColoursAsTheStackDoesAndNeverSumAboveOne) {
    constexpr unsigned seed = 6;
    std::mt19937 random(seed);
    const auto unit = [&] { return static_cast<double>(random() % 256) / 255; };
    const auto noise = [&] {
        return make_texture("mask",
                            painted(32, 32,
                                    [&](double, double) {
                                        return Texel{unit(), unit(), unit(), unit()};
                                    }),
                            false);
    };
    const MaskPair opacities{noise(), noise()};
    for (const bool half_range : {false, true}) {
        const MaskPair weights = weights_from_opacities(opacities, 7, half_range);
        for (int k = 0; k < 32 * 32; ++k) {
            const auto mask = [&](const MaskPair& pair, std::size_t j) {
                return texel_at(pair[j / 4]->texels, 0, k % 32, k / 32)[j % 4];
            };
            const double lower = unit();
            double stacked = lower;
            double blended = 0;
            double sum = 0;
            for (std::size_t j = 0; j < 7; ++j) {
                const double colour = unit();
                stacked = mix(stacked, colour,
                              half_range ? saturate(2 * mask(opacities, j) - 1) : mask(opacities, j));
                blended += mask(weights, j) * colour;
                sum += mask(weights, j);
            }
            ASSERT_LE(sum, 1 + 1e-12) << "seed " << seed;
            // Seven running sums are rounded, each by half a step at most.
            ASSERT_NEAR(blended + (1 - sum) * lower, stacked, 3.5 / 255) << "seed " << seed;
            ASSERT_EQ(mask(weights, 7), mask(opacities, 7));
        }
    }
}

}  // namespace
}  // namespace gt::test

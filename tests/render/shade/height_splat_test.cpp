#include "render/shade/height_splat.hpp"

#include <gmock/gmock.h>

#include <random>

#include "core/math/probe.hpp"
#include "render/shade/splat_lerp.hpp"

namespace gt {
namespace {

using testing::DoubleNear;
using testing::Pointwise;
using Values = std::vector<double>;

Values splat(const PerLayer<double>& masks, const PerLayer<double>& stratum_heights, double transition) {
    PerLayer<double> heights{0.5};
    for (const double height : stratum_heights) heights.push_back(height);
    const PerLayer<double> shares =
        height_splat(heights, mask_weights(masks), terrain400_splat(transition), NoProbe{}).shares();
    return {shares.begin(), shares.end()};
}

TEST(HeightSplat, GivesTheWorkedWeights) {
    EXPECT_THAT(splat({0.5}, {1}, 0.2), Pointwise(DoubleNear(1e-9), Values{0.009803922, 0.990196078}));
    EXPECT_THAT(splat({0.5}, {1}, 1.5), Pointwise(DoubleNear(1e-9), Values{0.455035971, 0.544964029}));
    EXPECT_THAT(splat({0.25, 0.25}, {0.8, 0.2}, 0.2),
                Pointwise(DoubleNear(1e-9), Values{0.724014337, 0.272401434, 0.003584229}));
    EXPECT_THAT(splat({1, 1}, {0.6, 0.4}, 0.2),
                Pointwise(DoubleNear(1e-9), Values{0, 0.664473684, 0.335526316}));
}

TEST(HeightSplat, TwentyThousandRandomCasesAreWeightsThatSumToOne) {
    constexpr unsigned seed = 400;
    std::mt19937 random(seed);
    const auto unit = [&] {
        return saturate(std::uniform_real_distribution(-0.4, 1.1)(random));
    };  // Often exactly 0 or 1.
    for (int i = 0; i < 20000; ++i) {
        PerLayer<double> masks;
        PerLayer<double> heights;
        const double scale = unit();
        for (int j = 0; j < 7; ++j) {
            masks.push_back(scale * unit());
            heights.push_back(unit());
        }
        const Values weights = splat(masks, heights, 2 * unit());
        double sum = 0;
        for (std::size_t j = 0; j < 8; ++j) {
            ASSERT_GE(weights[j], 0) << "seed " << seed << ", case " << i;  // NaN fails this too.
            ASSERT_TRUE(j == 0 || (weights[j] > 0) == (masks[j - 1] > 0));
            sum += weights[j];
        }
        ASSERT_NEAR(sum, 1, 1e-14);
    }
}

TEST(HeightSplat, TransitionHasAFloor) { EXPECT_EQ(splat({0.5}, {0.501}, 0), splat({0.5}, {0.501}, 0.001)); }

TEST(UnitySplat, BuriesALayerAlmostWholly) {
    const auto weights = unity_height_splat<double>({1, 0.5, 0.8, 0}, {0.5, 0.25, 0.25, 0}, 0.35, NoProbe{});
    // Scores 0.5, 0.125, 0.2 and 0 lead by 0.35, 0, 0.05 and 0.
    const double sum = 0.350001 * 0.5 + 0.000001 * 0.25 + 0.050001 * 0.25;
    EXPECT_THAT(Values(weights.begin(), weights.end()),
                Pointwise(DoubleNear(1e-12), Values{0.1750005 / sum, 0.00000025 / sum, 0.01250025 / sum, 0}));
    EXPECT_EQ(unity_height_splat<double>({1, 1, 1, 1}, {0, 0, 0, 0}, 0.1, NoProbe{})[0], 0);
}

TEST(SplatLerp, ComparesHeightWithItsOwnOpacity) {
    // h' = 0.66, h'' = 1.6 * 0.66 - 0.3 = 0.756, f = (0.756 + 0.25 - 1 + 0.1) / 0.2.
    EXPECT_NEAR(splat_lerp(0.7, 0.25, 0.2, 0.6), 0.53, 1e-12);
    EXPECT_EQ(splat_lerp(1.0, 0.0, 0.2, 0.6), 0);
    EXPECT_EQ(splat_lerp(0.0, 1.0, 0.2, 0.6), 1);
    EXPECT_NEAR(splat_lerp(0.5, 0.5, 0, 0.6), 0.5, 1e-12);
}

TEST(SplatLerp, SideProjectionsShareByTheCube) {
    EXPECT_DOUBLE_EQ(side_share(Vec3<double, Map>{-0.6, 0.74, 0.3}), 8.0 / 9);
    EXPECT_EQ(side_share(Vec3<double, Map>{0, 1, 0}), 0.5);
}

}  // namespace
}  // namespace gt

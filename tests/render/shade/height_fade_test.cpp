#include "render/shade/height_fade.hpp"

#include <gtest/gtest.h>

#include "render/shade/layer_blend.hpp"
#include "render/shade/noise.hpp"

namespace gt {
namespace {

double dithered(double mask, double noise) { return dither_fade(mask, noise_gate(mask), noise, 0.6); }

TEST(HeightFade, IsGroundUpToTheStartAndMeshPastTheRange) {
    EXPECT_EQ(height_fade(-300.0, 5, 200), 1);
    EXPECT_EQ(height_fade(5.0, 5, 200), 1);
    EXPECT_DOUBLE_EQ(height_fade(100.0, 5, 200), 0.525);  // The top of a 1 m rock.
    EXPECT_EQ(height_fade(205.0, 5, 200), 0);
}

TEST(DitherFade, LeavesBothEndsOfTheBandAlone) {
    for (const double noise : {-1.0, 0.3, 1.0}) {
        EXPECT_EQ(dithered(0, noise), 0);
        EXPECT_EQ(dithered(1, noise), 1);
    }
}

TEST(DitherFade, OvershootsAtTheDefaultStrength) {
    EXPECT_NEAR(dithered(17.0 / 24, 1), 1.204, 1e-3);
    EXPECT_NEAR(dithered(7.0 / 24, -1), -0.204, 1e-3);
}

TEST(Pcg3d, GivesThePublishedValues) {
    using Words = std::array<std::uint32_t, 3>;
    EXPECT_EQ(pcg3d({0, 0, 0}), (Words{2611992518, 2833812075, 1058359340}));
    EXPECT_EQ(pcg3d({1, 2, 3}), (Words{4204755366, 1223881804, 1500469937}));
    EXPECT_EQ(pcg3d({~0U, ~0U, ~0U}), (Words{2784268096, 2756918915, 1364953698}));
}

TEST(Noise, IsZeroOnTheLatticeWithTheHashAsItsSlope) {
    EXPECT_EQ(gradient_noise(Vec3d{-1, -1, -1}), 0);
    EXPECT_NEAR(gradient_noise(Vec3d{-1 + 1e-6, -1, -1}) / 1e-6, (2784268096 >> 16) / 32767.5 - 1, 1e-6);
}

TEST(Noise, IsContinuousAndAveragesZero) {
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < 4000; ++i) {
        const double v = gradient_noise(Vec3d{i * 0.731, i * -0.417, i * 1.113});
        sum += v;
        squares += v * v;
        EXPECT_NEAR(gradient_noise(Vec3d{i - 1e-9, 0.3, 0.6}), gradient_noise(Vec3d{i + 1e-9, 0.3, 0.6}),
                    1e-8);
    }
    const double deviation = sqrt(squares / 4000);
    EXPECT_GT(deviation, 0.1);
    EXPECT_NEAR(sum / 4000, 0, 4 * deviation / sqrt(4000.0));
}

TEST(LayerBlend, AHeightLayerNeverQuiteVanishes) {
    EXPECT_DOUBLE_EQ(height_layer_factor(0.4, 0.5), 0.3);
    EXPECT_EQ(height_layer_factor(0.0, 0.0), 1e-4);
    EXPECT_EQ(height_layer_factor(1.0, 0.5), 1);
}

}  // namespace
}  // namespace gt

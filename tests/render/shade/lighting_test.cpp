#include "render/shade/lighting.hpp"

#include <gtest/gtest.h>

#include "core/math/probe.hpp"
#include "render/shade/macrotexture.hpp"
#include "render/shade/water.hpp"

namespace gt {
namespace {

constexpr Vec3d overhead{0, 0, 1};
constexpr Surface<double, World> grey{{0.5, 0.5, 0.5}, overhead, 0.5};

TEST(GameLighting, HeadOn) {
    // F = 0.04, D = 4 / pi, k = 0.28125, g(1) = 1.
    const double specular = 4 * (1.001 / (1.001 * 0.71875 + 0.28125)) * 0.04 / (4 * 1.001 + 0.0001);
    const Sun sun{overhead, {0.8, 0.8, 0.8}, 1.5, {0.3, 0.3, 0.3}, {0.2, 0.2, 0.2}};
    const double lit = game_lighting(grey, Exposure<double>{overhead, 0.5, 0.6}, sun, NoProbe{}).x;
    EXPECT_NEAR(lit,
                (0.96 * 0.5 + specular) * 0.8 * 1.5 * 0.5 + 0.5 * (0.3 * 0.6 * 1.5 + (1 - 0.4 - 0.3) * 0.2),
                1e-12);
}

TEST(DefaultLit, HeadOn) {
    // D = 16 / pi, G = 1, F = 0.04 + 0.96 * 2^-12.53789 = 0.0401614.
    const Sun sun{overhead, {1, 1, 1}, std::numbers::pi, {0.2, 0.2, 0.2}};
    EXPECT_NEAR(default_lit(grey, Exposure<double>{.view = overhead, .occlusion = 0.5}, sun, NoProbe{}).x,
                0.5 + 4 * 0.0401614 + 0.05, 1e-6);
}

TEST(DefaultLit, ASurfaceFacingAwayGetsOnlyAmbient) {
    const Sun sun{-overhead, {1, 1, 1}, 3, {0.2, 0.2, 0.2}};
    EXPECT_DOUBLE_EQ(default_lit(grey, Exposure<double>{overhead}, sun, NoProbe{}).x, 0.1);
}

TEST(Macrotexture, HasThreeModes) {
    const Rgb<double> colour{0.8, 0.8, 0.8};
    const Rgb<double> macro{0.9, 0.9, 0.9};
    EXPECT_DOUBLE_EQ(apply_macrotexture(colour, macro, 0.5, 0).x, 0.8);
    EXPECT_DOUBLE_EQ(apply_macrotexture(colour, macro, 0.5, 1).x, 0.85);
    EXPECT_DOUBLE_EQ(apply_macrotexture(colour, macro, 0.5, 2).x, 1.12);  // Not clamped.
}

TEST(Water, TakesOneFormAtEachSideOfMultiplier2Point1) {
    const auto ramp = [](double t) { return std::array{t, 0.0, 0.0, 0.5}; };
    const Rgb<double> white{1, 1, 1};
    EXPECT_DOUBLE_EQ(apply_water(white, 0.25, 1.0, 1.0, 2.1, ramp).x, 0.625);
    const double absorbed = 1 - 1 / std::numbers::e;  // Straight down, the exponent is -4 * 0.25.
    EXPECT_NEAR(apply_water(white, 0.25, 1.0, 1.0, 2.2, ramp).x, square(1 - absorbed) + square(absorbed),
                1e-12);
    EXPECT_EQ(apply_water(white, 0.0, 1.0, 1.0, 2.1, ramp).x, 1);
}

TEST(Water, FromAfarDepthDecidesInPlaceOfHeight) {
    EXPECT_EQ(submersion(9.0, 0.01, 10, 15).underwater, 1);
    EXPECT_DOUBLE_EQ(submersion(9.0, 0.01, 10, 500).underwater, 0.2);
    EXPECT_EQ(submersion(11.0, 0.01, 10, 15).strength, 0);
}

TEST(Fog, IsLinearBetweenStartAndEnd) {
    EXPECT_EQ(fog_clearness(50.0, 100, 300), 1);
    EXPECT_EQ(fog_clearness(250.0, 100, 300), 0.25);
}

}  // namespace
}  // namespace gt

#include "render/shade/normals.hpp"

#include <gtest/gtest.h>

#include "core/math/angle.hpp"
#include "render/shade/biplanar.hpp"

namespace gt {
namespace {

using MapVector = Vec3<double, Map>;

TEST(CombineNormals, IsTheGamesMatrixAndNotARotation) {
    const MapVector n = combine_normals(MapVector{0.6, 0.8, 0}, MapVector{0.48, 0.64, 0.6});
    EXPECT_NEAR(n.x, 0.899707, 1e-6);
    EXPECT_NEAR(n.y, 0.8, 1e-12);  // A rotation gives 0.224.
    EXPECT_NEAR(n.z, 0.374634, 1e-6);
}

TEST(CombineNormals, FollowsTheMatrixForAnOverlongMapNormal) {
    // e = (0.9, 1, 0.8) / sqrt(2.45).
    const MapVector n = combine_normals(MapVector{0.6, 0.8, 0}, upright_normal(0.9, 0.8));
    EXPECT_NEAR(n.x, (1 - 1.62 / 2.45) * 0.6 + 1.8 / 2.45 * 0.8, 1e-12);
    EXPECT_NEAR(n.z, -1.44 / 2.45 * 0.6 + 1.6 / 2.45 * 0.8, 1e-12);
}

TEST(LandscapeFrame, IsTheWorldsOnFlatGroundAndTiltsWithASlope) {
    const Vec3<double, Tangent> detail{0.36, 0.48, 0.8};
    const auto flat = landscape_frame(Vec3<double, Ground>{0, 0, 1}).apply(detail);
    EXPECT_NEAR(length(flat - relabel<Ground>(detail)), 0, 1e-15);
    const auto sloped = landscape_frame(Vec3<double, Ground>{0.6, 0, 0.8}).apply(detail);
    EXPECT_NEAR(length(sloped - Vec3<double, Ground>{0.768, 0.48, 0.424}), 0, 1e-15);
}

TEST(Normals, OpposingNormalsFallBack) {
    const Vec3d up{0, 0, 1};
    EXPECT_EQ(normalize_or(mix(-up, up, 0.5), up).z, 1);
    EXPECT_NEAR(length(mix(Vec3d{1, 0, 0}, up, 0.5)), 0.7071, 1e-4);  // On a wall.
}

TEST(Normals, EightBitPagesLoseMoreOnSteepGround) {
    const auto worst = [](double tilt) {
        double most = 0;
        for (int step = 0; step < 3600; ++step) {
            const Vec3<double, Tangent> n{sin_degrees(tilt) * cos_degrees(step / 10.0),
                                          sin_degrees(tilt) * sin_degrees(step / 10.0), cos_degrees(tilt)};
            const auto back = decode_rg_normal(quantize(to_stored(n.x), 255, 0.5),
                                               quantize(to_stored(n.y), 255, 0.5), false);
            most = max(most, degrees_between(n, back));
        }
        return most;
    };
    EXPECT_NEAR(worst(0), 0.32, 0.01);
    EXPECT_NEAR(worst(60), 0.62, 0.03);
    EXPECT_NEAR(worst(80), 1.8, 0.2);
}

/// The major and median axes, as two letters.
std::string axes(double x, double y, double z) {
    const AxisRanks<double> ranks = rank_axes(MapVector{x, y, z});
    std::string result;
    for (int axis = 0; axis < 3; ++axis) {
        if (ranks.major[axis]) result.insert(result.begin(), "xyz"[axis]);
        if (!ranks.major[axis] && !ranks.minor[axis]) result.push_back("xyz"[axis]);
    }
    return result;
}

TEST(Biplanar, BreaksTiesAsQuilezDoes) {
    EXPECT_EQ(axes(2, 2, 1), "yx");
    EXPECT_EQ(axes(1, 2, 2), "zy");
    EXPECT_EQ(axes(2, 1, 2), "zx");
    EXPECT_EQ(axes(-2, 1, 1), "xy");
    EXPECT_EQ(axes(0, 1, 0), "yx");
    EXPECT_EQ(axes(1, 1, 2), "zx");
    EXPECT_EQ(axes(1, 1, 1), "zx");
}

TEST(Biplanar, MixesOnlyBetween35And55Degrees) {
    const auto on_slope = [](double degrees) {
        return biplanar_weights(MapVector{sin_degrees(degrees), cos_degrees(degrees), 0}, 8);
    };
    EXPECT_EQ(on_slope(35.2)[0], 0);
    EXPECT_GT(on_slope(35.3)[0], 0);
    EXPECT_GT(on_slope(54.7)[1], 0);
    EXPECT_EQ(on_slope(54.8)[1], 0);
}

TEST(Biplanar, HasWeightsOnTheDiagonalAndForAShortNormal) {
    const double third = sqrt(1.0 / 3);
    EXPECT_NEAR(biplanar_weights(MapVector{third, third, third}, 8)[2], 1.189e-4, 1e-7);
    EXPECT_EQ(biplanar_weights(MapVector{0.5, 0.4, 0.3}, 8), (std::array{1.0, 0.0, 0.0}));
}

}  // namespace
}  // namespace gt

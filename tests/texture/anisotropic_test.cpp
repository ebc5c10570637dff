#include <gtest/gtest.h>

#include "texture/sampler.hpp"

namespace gt {
namespace {

/// The weight of one texel of a 128 x 128 texture, read at the centre of level 0's texel (64, 64).
Interval<double> weight_of(int level, int x, int y, const Gradients<double>& g, const Tolerances& device,
                           double shift = 0) {
    Texels texels =
        make_texture("black", encode_texels(TexelFormat::rgba8, 128, 128, std::vector<Texel>(16384)), false)
            ->texels;
    const MipLevel& mip = texels.levels[level];
    texels.bytes[mip.offset + 4 * static_cast<std::size_t>(y * mip.width + x)] = 255;
    const TexturePtr lit = make_texture("lit", std::move(texels), false);
    const Footprint<Interval<double>> footprint({64.5 + shift, 64.5},
                                                {{g.ddx.x, g.ddx.y}, {g.ddy.x, g.ddy.y}}, device);
    return Sampler({lit.get(), &device}, {128, 128}, 16).sample(footprint, Channels<1>{0})[0];
}

constexpr Tolerances ideal_box{.anisotropy = {AnisotropicFilter::box}};
constexpr Tolerances ideal_ewa{.anisotropy = {AnisotropicFilter::ewa}};

// The expected weights are an H100's, which keeps eight bits of each.
void expect_weight(const Interval<double>& found, double measured) {
    EXPECT_NEAR(found.lo, measured, 1.0 / 256);
    EXPECT_NEAR(found.hi, measured, 1.0 / 256);
}

TEST(BoxFilter, TheOuterPairOfTapsTakesWhatTheInnerOnesLeave) {
    const Gradients<double> g{{2.99, 0}, {0, 0.5}};
    expect_weight(weight_of(0, 64, 64, g, ideal_box), 0.334);
    expect_weight(weight_of(0, 65, 64, g, ideal_box), 0.250);
    expect_weight(weight_of(0, 66, 64, g, ideal_box), 0.084);
    EXPECT_EQ(weight_of(0, 68, 64, g, ideal_box).hi, 0);
}

TEST(BoxFilter, UnderARatioOfTwoItsOnePairClosesIn) {
    expect_weight(weight_of(0, 65, 64, {{1.49, 0}, {0, 1}}, ideal_box), 0.164);
    expect_weight(weight_of(0, 64, 64, {{0.91, 0}, {0, 0.5}}, ideal_box), 1);
}

TEST(BoxFilter, TheCoarserLevelStepsByItsOwnTexels) {
    const Gradients<double> g{{5.65, 0}, {0, 1.4}};
    EXPECT_NEAR(middle(weight_of(0, 66, 64, g, ideal_box)), 0.117, 1.0 / 256);
    EXPECT_NEAR(middle(weight_of(1, 32, 32, g, ideal_box)), 0.172 * 0.75, 1.0 / 256);
}

TEST(BoxFilter, ItsDirectionComesFromACoarseTable) {
    const auto direction = [](double x, double y) {
        return BoxFootprint<double>({{x, y}, {0.0, 0.0}}).direction();
    };
    // The first points 0.072 down and the second 0.083.
    EXPECT_NEAR(direction(59.891, 4.3).y.hi, 0.110, 1.0 / 128);
    EXPECT_NEAR(direction(39.52, 3.28).y.hi, 0.047, 1.0 / 128);
    EXPECT_EQ(direction(8.5, 0.06).y.hi, 0);
}

TEST(EwaFilter, BlursEvenAMagnifiedTexture) {
    // Two texels lie within one of the place, at 1/4 and 3/4: their weights are as e^-1/8 to e^-9/8.
    expect_weight(weight_of(0, 64, 64, {}, ideal_ewa, 0.25), 1 / (1 + std::exp(-1.0)));
}

TEST(EwaFilter, ReadsOnlyTheLevelOfTheShorterDerivative) {
    const Gradients<double> g{{40, 0}, {0, 3.9}};
    EXPECT_GT(weight_of(1, 32, 32, g, ideal_ewa).lo, 0);
    EXPECT_EQ(weight_of(2, 16, 16, g, ideal_ewa).hi, 0);
}

TEST(UnknownFilter, AllowsForTheDecodingOfTheBrightestTexel) {
    const Tolerances device{.srgb_decode = 0.004, .anisotropy_share = 1};
    const TexturePtr texture =
        make_texture("pair", encode_texels(TexelFormat::rgba8, 2, 1, {{0}, {171 / 255.0}}), true);
    const Footprint<Interval<double>> footprint({1.5, 0.5}, {{0.9, 0.0}, {0.0, 0.3}}, device);
    EXPECT_NEAR(Sampler({texture.get(), &device}, {2, 1}, 8).sample(footprint, rgba)[0].hi,
                srgb_to_linear(171 / 255.0) + 0.004, 1e-12);
}

}  // namespace
}  // namespace gt

#include "texture/sampler.hpp"

#include <gtest/gtest.h>

#include <random>

#include "core/error.hpp"

namespace gt {
namespace {

using Range = Interval<double>;
constexpr Tolerances no_error{};
constexpr Channels<1> red{0};

TexturePtr reds(int width, int height, const std::vector<int>& codes, bool srgb = false,
                TexelFormat format = TexelFormat::rgba8) {
    std::vector<Texel> values;
    for (const int code : codes) values.push_back({code / 255.0, 0, 0, code / 255.0});
    return make_texture("reds", encode_texels(format, width, height, values), srgb);
}

double read(const TexturePtr& texture, Vec2d uv, double lod = 0, Address address = Address::wrap,
            Filter filter = Filter::trilinear) {
    return 255 * Sampler({texture.get(), &no_error, address, filter}, {1, 1}).sample_level(uv, lod, red)[0];
}

TEST(Sampler, BilinearWeighsByTheDistanceToTexelCentres) {
    const TexturePtr texture = reds(2, 2, {0, 100, 200, 40});
    EXPECT_DOUBLE_EQ(read(texture, {0.75, 0.25}), 100);
    EXPECT_DOUBLE_EQ(read(texture, {0.375, 0.5}), (25 + 160) / 2.0);
    EXPECT_DOUBLE_EQ(read(texture, {0.49, 0.51}, 0, Address::wrap, Filter::point), 200);
}

TEST(Sampler, WrapsAndClampsAtSizesThatAreNotPowersOfTwo) {
    const TexturePtr texture = reds(3, 1, {30, 60, 90});
    EXPECT_DOUBLE_EQ(read(texture, {0, 0.5}), 60);
    EXPECT_DOUBLE_EQ(read(texture, {0, 0.5}, 0, Address::clamp), 30);
    EXPECT_NEAR(read(texture, {-1000 + 5.0 / 6, 7}), 90, 1e-9);
    EXPECT_DOUBLE_EQ(read(texture, {50, 0.5}, 0, Address::clamp), 90);
}

TEST(Sampler, TrilinearMixesTwoLevelsAndBilinearPicksOne) {
    const TexturePtr texture = reds(2, 2, {0, 100, 200, 41});  // Level 1 is 85.25, stored as 85.
    EXPECT_DOUBLE_EQ(read(texture, {0.25, 0.25}, 0.4), 34);
    EXPECT_DOUBLE_EQ(read(texture, {0.25, 0.25}, 9), 85);
    EXPECT_DOUBLE_EQ(read(texture, {0.25, 0.25}, 0.4, Address::wrap, Filter::bilinear), 0);
    EXPECT_DOUBLE_EQ(read(texture, {0.25, 0.25}, 0.5, Address::wrap, Filter::bilinear), 85);
}

TEST(Sampler, LodIsTheLongerGradientInTexelsPlusTheBias) {
    const TexturePtr texture = reds(4, 2, {0, 0, 0, 0, 80, 80, 80, 80});
    const Sampler sampler({texture.get(), &no_error}, {8, 8});
    EXPECT_DOUBLE_EQ(sampler.lod(Footprint<double>({}, {{8, 0}, {0, 8}}, no_error)), 2);
    EXPECT_DOUBLE_EQ(sampler.lod(Footprint<double>({}, {{1, 0}, {0, 8}}, no_error)), 1);
    EXPECT_DOUBLE_EQ(255 * sampler.sample(Footprint<double>({1, 2}, {{2, 0}, {0, 0}}, no_error), red, 0.5)[0],
                     20);
}

TEST(Sampler, DecodesSrgbBeforeFilteringAndLeavesAlpha) {
    const TexturePtr texture = reds(2, 1, {0, 188}, true);
    const auto value = Sampler({texture.get(), &no_error}, {1, 1}).sample_level(Vec2d{0.5, 0.5}, 0.0, rgba);
    EXPECT_NEAR(value[0], 0.502886 / 2, 1e-6);
    EXPECT_DOUBLE_EQ(value[3], 94.0 / 255);
    EXPECT_NEAR(texel_at(reds(2, 1, {0, 255}, true)->texels, 1, 0, 0)[0], 188.0 / 255, 1e-12);  // Mips too.
}

TEST(Sampler, AnisotropyKeepsDetailAcrossTheFootprint) {
    std::vector<int> stripes(64);
    for (int i = 0; i < 64; ++i) stripes[i] = i % 2 * 200;
    const TexturePtr texture = reds(8, 8, stripes);
    const Footprint<double> along_a_stripe({1.5, 4}, {{1, 0}, {0, 4}}, no_error);
    EXPECT_DOUBLE_EQ(255 * Sampler({texture.get(), &no_error}, {8, 8}, 1).sample(along_a_stripe, red)[0],
                     100);
    EXPECT_DOUBLE_EQ(255 * Sampler({texture.get(), &no_error}, {8, 8}, 4).sample(along_a_stripe, red)[0],
                     200);
}

TEST(Sampler, ACoordinateThatIsNotFiniteStaysInsideTheTexture) {
    const TexturePtr texture = reds(2, 2, {10, 10, 10, 10});
    EXPECT_DOUBLE_EQ(read(texture, {1e300, -1e300}, std::nan("")), 10);
    EXPECT_TRUE(std::isnan(read(texture, {std::nan(""), 0})));
}

TEST(Texture, RefusesTexelsThatAreNotFinite) {
    EXPECT_THROW(
        make_texture("nan", encode_texels(TexelFormat::rgba32f, 1, 1, {{std::nan(""), 0, 0, 0}}), false),
        InputError);
}

TEST(SamplerBounds, AConstantRegionIsExactOnAnyDevice) {
    const Tolerances device{.texel_offset = 0.01, .filter_unorm8 = 2.0 / 255};
    const TexturePtr texture = reds(4, 1, {0, 0, 255, 255});
    const Sampler sampler({texture.get(), &device}, {1, 1});
    const auto at = [&](double u) { return sampler.sample_level(Vec2<Range>{u, 0.5}, Range(0.0), red)[0]; };
    EXPECT_EQ(at(0.25).hi, 0);
    EXPECT_EQ(at(0.75).lo, 1);
    EXPECT_NEAR(at(0.5).hi, 0.5 + 0.01 + 2.0 / 255, 1e-12);
}

TEST(SamplerBounds, ContainEveryPointSample) {
    constexpr unsigned seed = 11;
    std::mt19937 random(seed);
    const auto unit = [&] { return std::uniform_real_distribution(0.0, 1.0)(random); };
    std::vector<int> codes(std::size_t{12} * 20);
    for (int& code : codes) code = static_cast<int>(256 * unit());
    const Tolerances device{.lod_formula = LodFormula::either};

    for (int i = 0; i < 900; ++i) {
        const TexturePtr texture =
            reds(12, 20, codes, i % 5 == 0,
                 std::array{TexelFormat::rgba8, TexelFormat::rgba16, TexelFormat::bc3}[i / 100 % 3]);
        const Sampler sampler(
            {texture.get(), &device, static_cast<Address>(i % 2), static_cast<Filter>(i % 3)}, {1, 1});
        std::array<Range, 6> box;
        for (std::size_t k = 0; k < 6; ++k)
            box[k] = give_or_take(Range((unit() - 0.5) * (k < 2 ? 3 : 0.6)), 0.3 * power(unit(), 6));
        const auto sample = [&]<class Real>(const std::array<Real, 6>& x) {
            return sampler.sample(Footprint<Real>({x[0], x[1]}, {{x[2], x[3]}, {x[4], x[5]}}, device),
                                  red)[0];
        };
        const Range bounds = sample(box);
        for (int trial = 0; trial < 8; ++trial) {
            std::array<double, 6> point{};
            for (std::size_t k = 0; k < 6; ++k)
                point[k] = mix(box[k].lo, box[k].hi, saturate(3 * unit() - 1));
            ASSERT_NEAR(sample(point), middle(bounds), (bounds.hi - bounds.lo) / 2 + 1e-12)
                << "seed " << seed << ", case " << i;
        }
    }
}

}  // namespace
}  // namespace gt

#include "judge/compare/errors.hpp"

#include <algorithm>

#include "core/math/functions.hpp"
#include "core/math/pcg3d.hpp"
#include "image/normal_encoding.hpp"
#include "image/transfer.hpp"
#include "judge/compare/mistakes.hpp"
#include "judge/compare/regions.hpp"
#include "support/images.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

ImageLayer lit_of(const Image& image) { return find_layer(image, "lit"); }

Image row_of(const std::vector<std::array<double, 3>>& pixels) {
    return make_image(static_cast<int>(pixels.size()), 1, {"R", "G", "B"},
                      [&](int x, int, int c) { return pixels[x][c]; });
}

TEST(Errors, AreTheFiguresWorkedByHand) {
    const ErrorSummary errors = measure_errors(lit_of(row_of({{0, 0, 0}, {0, 0, 0}})),
                                               lit_of(row_of({{0.5, 0, -0.25}, {0, 0.125, 0}})), 0.125)
                                    .summary;
    EXPECT_EQ(errors.differing, 1);
    EXPECT_EQ(errors.max, 0.5);
    EXPECT_DOUBLE_EQ(errors.mean, 0.875 / 6);
    EXPECT_DOUBLE_EQ(errors.rmse, std::sqrt(21.0 / 64 / 6));
    EXPECT_NEAR(errors.psnr(), 12.621, 1e-3);
}

TEST(Errors, FiniteValuesFarApartAreNotTakenForInfinity) {
    const ErrorSummary errors =
        measure_errors(lit_of(row_of({{3e38, 0, 0}})), lit_of(row_of({{-3e38, 0, 0}}))).summary;
    EXPECT_EQ(errors.differing, 1);
    EXPECT_EQ(errors.not_finite, 0);
}

TEST(Angles, IgnoreLengthAndSeeATenThousandthOfADegree) {
    const Plane angles =
        angle_plane(lit_of(row_of({{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 0}, {0, 0, 0}})),
                    lit_of(row_of({{0, 0, 2}, {1, 0, 1}, {1.745329e-6, 0, 1}, {0, 0, 0}, {0, 1, 0}})));
    EXPECT_THAT(angles, ElementsAre(0, FloatNear(45, 1e-5F), FloatNear(1e-4F, 1e-9F), 0, 180));
}

TEST(Regions, JoinAtCornersAndFromBelow) {
    const Plane errors{1, 0, 1, 0, 0, 9,  //
                       1, 0, 2, 0, 0, 0,  //
                       0, 1, 0, 0, 1, 1};
    const std::vector<Region> regions = find_regions(errors, 6, 0, RegionOrder::largest, 10);
    ASSERT_EQ(regions.size(), 3);
    const Region& cup = regions[0];
    EXPECT_THAT((std::array{cup.corner.x, cup.corner.y, cup.width, cup.height, cup.worst.x, cup.worst.y}),
                ElementsAre(0, 0, 3, 3, 2, 1));
    EXPECT_EQ(cup.pixels, 5);
    EXPECT_EQ(find_regions(errors, 6, 0, RegionOrder::greatest_sum, 1).at(0).sum, 9);
    EXPECT_EQ(find_regions(errors, 6, 1, RegionOrder::largest, 10).size(), 2);
}

TEST(Regions, DoNotDependOnTheDirectionOfTheSweep) {
    const auto sizes = [](bool transposed) {
        const Image noise = make_image(150, 150, {"Y"}, [=](std::uint32_t x, std::uint32_t y, int) {
            return pcg3d({transposed ? y : x, transposed ? x : y, 1})[0] % 100 < 35 ? 1 : 0;
        });
        std::vector<std::int64_t> found;
        for (const Region& region :
             find_regions(noise.channels[0].values, 150, 0, RegionOrder::largest, 9999))
            found.push_back(region.pixels);
        return found;
    };
    EXPECT_GT(sizes(false).size(), 100);
    EXPECT_EQ(sizes(false), sizes(true));
}

std::string mistakes_between(const Image& a, const ValueAt& value) {
    const Image b = make_image(a.width, a.height, {"R", "G", "B"}, value);
    std::string found;
    for (const Mistake& mistake :
         explain_difference(lit_of(a), lit_of(b), error_plane(lit_of(a), lit_of(b)), a.width).mistakes) {
        found +=
            (found.empty() ? "" : " + ") + (mistake.name == "shifted" ? mistake.description : mistake.name);
    }
    return found;
}

double small_noise(std::uint32_t x, std::uint32_t y, std::uint32_t c) {
    return (pcg3d({x, y, c})[0] % 1000 / 500.0 - 1) / 255;
}

TEST(Mistakes, AreNamedThroughADevicesNoise) {
    const Image a = swirl_image(48, 40);
    const auto named = [&](const ValueAt& value) {
        return mistakes_between(a,
                                [&](int x, int y, int c) { return value(x, y, c) + small_noise(x, y, c); });
    };
    EXPECT_EQ(named([](int x, int y, int c) { return swirl(x, 39 - y, c); }), "flipped-vertically");
    EXPECT_EQ(named([](int x, int y, int c) { return swirl(47 - x, y, c); }), "flipped-horizontally");
    EXPECT_EQ(named([](int x, int y, int c) { return swirl(x, y, 2 - c); }), "red-blue-swapped");
    EXPECT_EQ(named([](int x, int y, int c) { return swirl(x, y, (c + 1) % 3); }), "channels-swapped");
    EXPECT_EQ(named([](int x, int y, int c) { return linear_to_srgb(swirl(x, y, c)); }), "gamma-encoded");
    EXPECT_EQ(named([](int x, int y, int c) { return std::pow(swirl(x, y, c), 1.5); }), "gamma-decoded");
    EXPECT_EQ(named([](int x, int y, int c) { return swirl(x - 2, y + 1, c); }),
              "is shifted 2 pixels right and 1 pixel up");
    EXPECT_EQ(named([](int x, int y, int c) { return swirl(x - 0.5, y - 0.5, c); }),
              "is shifted 0.5 pixel right and 0.5 pixel down");
    EXPECT_EQ(named([](int x, int y, int c) { return swirl(x, 39 - y, 2 - c); }),
              "flipped-vertically + red-blue-swapped");
}

TEST(Mistakes, AreNotMadeUpForOtherDifferences) {
    const Image a = swirl_image();
    EXPECT_EQ(
        mistakes_between(a, [](int x, int y, int c) { return swirl(x, y, c) + 20 * small_noise(x, y, c); }),
        "");
    EXPECT_EQ(mistakes_between(a, [](int x, int y, int c) { return 0.7 * swirl(x, y, c); }), "");
    EXPECT_EQ(mistakes_between(a, [](int x, int y, int c) { return x < 9 && y < 9 ? 0 : swirl(x, y, c); }),
              "");
    // A flip would put black where the dot was, but it would also put the dot elsewhere.
    const Image dot =
        make_image(400, 300, {"R", "G", "B"}, [](int x, int y, int) { return x == 7 && y == 9 ? 1 : 0; });
    EXPECT_EQ(mistakes_between(dot, [](int, int, int) { return 0; }), "");
}

TEST(UnitLengthTest, FindsEachEncodingInEightBitsUnderABlackSky) {
    using enum Transfer;
    const auto normal = [](int x, int y, int c) {
        const std::array<double, 3> v{swirl(x, y, 0) - 0.5, swirl(x, y, 1) - 0.5, 0.6};
        return v[c] / std::hypot(v[0], v[1], v[2]);
    };
    for (const Encoding& saved : {Encoding{},
                                  {{}, linear, 2, -1},
                                  {{}, srgb, 2, -1},
                                  {{}, gamma22, 2, -1},
                                  {{}, inverse_srgb, 2, -1}}) {
        const Image image = make_image(40, 40, {"R", "G", "B"}, [&](int x, int y, int c) {
            return y < 30 ? 0 : std::round(255 * encode_value(saved, normal(x, y, c))) / 255;
        });
        const Encoding found = test_unit_length(lit_of(image)).encoding.value_or(Encoding{.scale = 0});
        EXPECT_EQ(found.curve, saved.curve);
        EXPECT_EQ(found.scale, saved.scale);
    }
    EXPECT_FALSE(test_unit_length(lit_of(swirl_image())).encoding);
}

}  // namespace
}  // namespace gt::test

#include "judge/compare/flip.hpp"

#include "image/read.hpp"
#include "judge/compare/flip_filters.hpp"
#include "render/kernels.hpp"
#include "support/images.hpp"

namespace gt::test {
namespace {

/// From 8-bit sRGB codes.
Image picture_of(const ValueAt& code, int width = 32, int height = 32) {
    Image image =
        make_image(width, height, {"R", "G", "B"}, [&](int x, int y, int c) { return code(x, y, c) / 255; });
    for (Channel& channel : image.channels) channel.transfer = Transfer::srgb;
    return image;
}

Image flat_picture(double r, double g, double b) {
    return picture_of([=](int, int, int c) { return std::array{r, g, b}[c]; });
}

Flip flip_of(const Image& a, const Image& b, const FlipOptions& options = {}) {
    return flip(find_layer(a, "lit"), find_layer(b, "lit"), a.width, options);
}

TEST(Flip, FiltersHaveTheDefinitionsTaps) {
    const FlipFilters filters(FlipOptions{}.pixels_per_degree);
    EXPECT_NEAR(filters.wide_share, 0.761456961, 1e-7);
    EXPECT_NEAR(filters.luminance.taps[0], 0.385760197, 1e-7);
    EXPECT_NEAR(filters.red_green.taps[0], 0.363269060, 1e-7);
    EXPECT_NEAR(filters.blue_yellow_wide.taps[0], 0.132294369, 1e-7);
    EXPECT_NEAR(filters.blue_yellow_narrow.taps[0], 0.167263183, 1e-7);
    EXPECT_NEAR(filters.smooth.taps[0], 0.145257466, 1e-7);
    EXPECT_NEAR(filters.slope.taps[1], -0.125649028, 1e-7);
    EXPECT_NEAR(filters.curvature.taps[0], -0.298901543, 1e-7);
    EXPECT_EQ(filters.margin(), 10);
}

TEST(Flip, GivesTheValuesOfTheDefinitionInDoublePrecision) {
    const auto expect = [](const Image& a, const Image& b, double mean, double max) {
        const FlipSummary found = flip_of(a, b).summary;
        EXPECT_NEAR(found.mean, mean, 1e-5);
        EXPECT_NEAR(found.max, max, 1e-5);
    };
    const Image black = flat_picture(0, 0, 0);
    const Image grey = flat_picture(128, 128, 128);
    const auto edge_at = [](int edge) {
        return picture_of([=](int x, int, int) { return x >= edge ? 255 : 0; });
    };
    expect(black, flat_picture(255, 255, 255), 0.967380, 0.967380);
    expect(grey, flat_picture(129, 129, 129), 0.029855, 0.029855);
    expect(grey, flat_picture(140, 140, 140), 0.169108, 0.169108);
    expect(flat_picture(0, 255, 0), flat_picture(0, 0, 255), 1, 1);
    expect(flat_picture(255, 0, 0), flat_picture(0, 255, 0), 0.986662, 0.986662);
    expect(black, picture_of([](int x, int y, int) { return x == 16 && y == 16 ? 255 : 0; }), 0.013976,
           0.864906);
    expect(edge_at(16), edge_at(17), 0.103445, 0.772916);
    expect(grey, picture_of([](int, int y, int c) { return (y % 2 == 0) == (c < 2) ? 255 : 0; }), 0.639507,
           0.981059);
}

TEST(Flip, IsZeroForEqualImagesOfAnySize) {
    for (const int side : {1, 17}) {
        const Image image = swirl_image(side, side);
        EXPECT_EQ(flip_of(image, image).summary.max, 0);
        EXPECT_EQ(flip_of(image, image, {.tone_mapper = ToneMapper::aces}).summary.max, 0);
    }
}

TEST(Flip, DoesNotShowWhereTilesMeet) {
    const auto dot_at = [](int at_x, int at_y) {
        const Image dot =
            picture_of([=](int x, int y, int) { return x == at_x && y == at_y ? 255 : 0; }, 420, 160);
        return flip_of(picture_of([](int, int, int) { return 0; }, 420, 160), dot).summary.mean;
    };
    EXPECT_NEAR(dot_at(384, 128), dot_at(50, 50), 1e-12);
}

TEST(Flip, WidePathMatchesBaselineBitForBit) {
    if (available_kernels().size() == 1) GTEST_SKIP() << "this CPU or build has no wide path";
    const Image a = picture_of([](int x, int y, int c) { return 255 * swirl(x, y, c); }, 75, 30);
    const Image b = picture_of([](int x, int y, int c) { return 255 * swirl(x + 1, y, c); }, 75, 30);
    for (const ToneMapper mapper : {ToneMapper::none, ToneMapper::aces}) {
        EXPECT_TRUE(flip_of(a, b, {.tone_mapper = mapper}).errors ==
                    flip_of(a, b, {.tone_mapper = mapper, .simd = false}).errors);
    }
}

TEST(Flip, SeesAChangeToAMostlyBlackHdrImage) {
    const auto with_lamp = [](double level) {
        return make_image(32, 32, {"R", "G", "B"}, [=](int x, int, int) { return x < 4 ? level : 0; });
    };
    EXPECT_GT(flip_of(with_lamp(5), with_lamp(1), {.tone_mapper = ToneMapper::aces}).summary.max, 0.5);
    EXPECT_GT(flip_of(with_lamp(0), with_lamp(1), {.tone_mapper = ToneMapper::aces}).summary.max, 0.5);
}

TEST(Flip, MatchesNvidiasProgramOnPublicImages) {
    auto rows = expected_rows("flip");
    if (rows.empty()) GTEST_SKIP() << "no public data in ../shared";
    for (auto& row : rows) {
        SCOPED_TRACE(row["test"] + " " + row["tone_mapper"]);
        FlipOptions options{std::stod(row["ppd"])};
        for (std::size_t i = 0; i < tone_mapper_names.size(); ++i) {
            if (row["tone_mapper"] == tone_mapper_names[i]) options.tone_mapper = static_cast<ToneMapper>(i);
        }
        const auto folder = shared_folder() / "data" / "flip";
        const Flip found =
            flip_of(read_image(folder / row["reference"]), read_image(folder / row["test"]), options);
        EXPECT_NEAR(found.summary.mean, std::stod(row["mean"]), 1e-5);
        EXPECT_NEAR(found.summary.median, std::stod(row["weighted_median"]), 1e-4);
        EXPECT_NEAR(found.summary.first_quartile, std::stod(row["weighted_q1"]), 1e-4);
        EXPECT_NEAR(found.summary.max, std::stod(row["max"]), 1e-4);
        if (row["exposures"] == "-") continue;
        const Exposures exposures = found.exposures.value_or(Exposures{});
        EXPECT_NEAR(exposures.start, std::stod(row["start_exposure"]), 1e-4);
        EXPECT_NEAR(exposures.stop, std::stod(row["stop_exposure"]), 1e-4);
        EXPECT_EQ(exposures.count, std::stoi(row["exposures"]));
    }
}

}  // namespace
}  // namespace gt::test

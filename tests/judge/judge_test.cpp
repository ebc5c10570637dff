#include "judge/judge.hpp"

#include <oneapi/tbb/global_control.h>

#include <cmath>
#include <limits>

#include "image/frame.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"
#include "support/small_scenes.hpp"

namespace gt::test {
namespace {

class Judge : public testing::Test {
protected:
    void SetUp() override { use(small_plain); }

    void use(std::string_view toml) {
        scene = parse_scene(toml, "scene.toml").scene;
        reference = render(scene).frame;
        capture = reference;
    }
    void keep_only(std::string_view prefix) {
        std::erase_if(capture.channels,
                      [&](const Channel& channel) { return !channel.name.starts_with(prefix); });
    }
    float& at(std::string_view channel, int x, int y) {
        return capture.find(channel)->values[capture.index(x, y)];
    }
    CaptureVerdict verdict(const JudgeOptions& options = {}) const {
        return judge(scene, reference, capture, tolerances, options).verdict;
    }

    Scene scene;
    Image reference;
    Image capture;
    Tolerances tolerances = load_profile("llvmpipe").tolerances;
};

TEST_F(Judge, GivesTheSameVerdictWithNoFrameKept) {
    scene = parse_scene(small_hill, "scene.toml", {.overrides = {"camera.size=[150,70]"}}).scene;
    capture = reference = render(scene).frame;
    at("albedo.G", 140, 66) += 0.5F;
    at("roughness", 70, 60) += 0.5F;
    const CaptureVerdict whole = verdict();
    const Judgement streamed = judge(scene, {}, capture, tolerances, {.masks = false});

    EXPECT_EQ(streamed.verdict.outside, 2);
    EXPECT_THAT(streamed.verdict.worst.at(0).pixel, testing::FieldsAre(140, 66));
    EXPECT_EQ(streamed.verdict.pixels_under_test, whole.pixels_under_test);
    for (std::size_t k = 0; k < whole.layers.size(); ++k) {
        const LayerVerdict& layer = streamed.verdict.layers.at(k);
        EXPECT_EQ(layer.undecided, whole.layers[k].undecided);
        EXPECT_NEAR(layer.error.mean, layer.outside * 0.5 / (150 * 70), 1e-10) << layer.name();
        EXPECT_EQ(streamed.outside[k].empty(), layer.outside == 0);
    }
}

TEST_F(Judge, BoundsALargeFrameOnlyWhereItMustAndAtASample) {
    scene =
        load_scene(source_folder() / "examples/shaders/canyon.toml", {.overrides = {"camera.size=[160,90]"}})
            .scene;
    capture = reference = render(scene).frame;
    const JudgeOptions sifting{.masks = false, .sample = 1800};
    const CaptureVerdict correct = verdict(sifting);
    EXPECT_EQ(correct.verdict, Verdict::pass);
    EXPECT_NEAR(correct.sampled, 1800, 300);
    EXPECT_EQ(correct.pixels_under_test, verdict().pixels_under_test);

    // No sample can show that nothing at all is undecided.
    EXPECT_EQ(verdict({.max_undecided = 0, .masks = false, .sample = 1800}).sampled, 0);

    const Bounds bounds = render_bounds(scene, tolerances);
    const auto high = [&](int x) { return bounds.high.find("G")->values[capture.index(x, 80)]; };
    at("G", 20, 80) = high(20);
    at("G", 30, 80) = std::nextafter(high(30), 2.0F);
    at("G", 40, 80) = std::numeric_limits<float>::infinity();
    const CaptureVerdict wrong = verdict(sifting);
    EXPECT_EQ(wrong.outside, 2);
    EXPECT_GT(wrong.sampled, 0);
}

TEST_F(Judge, TheReferencePassesWithAllItsMargin) {
    use(small_hill);
    const CaptureVerdict result = verdict();
    EXPECT_EQ(result.verdict, Verdict::pass);
    EXPECT_EQ(result.outside, 0);
    EXPECT_EQ(result.margin, 1);
    EXPECT_EQ(result.layers.size(), built_in_layers.size());
}

TEST_F(Judge, OneValueOfAnyChannelFails) {
    for (const std::string_view channel : built_in_channels) {
        capture = reference;
        at(channel, 33, 7) += 1;
        const CaptureVerdict result = verdict();
        EXPECT_EQ(result.verdict, Verdict::fail) << channel;
        EXPECT_EQ(result.outside, 1) << channel;
        ASSERT_EQ(result.worst.size(), 1U) << channel;
        EXPECT_EQ(result.worst[0].channel, channel);
        EXPECT_GT(result.worst[0].captured, result.worst[0].high);
    }
}

TEST_F(Judge, TheBoundsThemselvesPassAndTheNextFloatFails) {
    use(small_hill);
    capture = render_bounds(scene, tolerances).high;
    keep_only("albedo");
    for (Channel& channel : capture.channels) {
        std::ranges::replace(channel.values, std::numeric_limits<float>::infinity(), 1e30F);
    }
    const CaptureVerdict on_the_bounds = verdict({.max_undecided = 1});
    EXPECT_EQ(on_the_bounds.verdict, Verdict::pass);
    EXPECT_EQ(on_the_bounds.margin, 0);
    at("albedo.G", 24, 20) = std::nextafter(at("albedo.G", 24, 20), 9.0F);
    EXPECT_EQ(verdict().outside, 1);
}

TEST_F(Judge, NanAndInfinityFailEvenWhereNothingIsKnown) {
    at("albedo.R", 1, 1) = std::numeric_limits<float>::quiet_NaN();
    at("albedo.B", 9, 1) = std::numeric_limits<float>::infinity();
    keep_only("albedo");
    EXPECT_EQ(verdict().layers[0].not_finite, 2);
    EXPECT_EQ(verdict().outside, 2);

    constexpr double infinity = std::numeric_limits<double>::infinity();
    EXPECT_GT(excess(*capture.find("albedo.R"), capture.index(1, 1), {0, infinity}), 0);
    EXPECT_GT(excess(*capture.find("albedo.R"), capture.index(1, 1), {-infinity, infinity}), 0);
    EXPECT_GT(excess(*capture.find("albedo.B"), capture.index(9, 1), {-infinity, infinity}), 0);
    EXPECT_EQ(excess(*capture.find("albedo.B"), capture.index(8, 1), {-infinity, infinity}), 0);
}

TEST_F(Judge, NamesTheFirstLayerItsLargestRegionAndThatRegionsWorstPixel) {
    at("R", 0, 0) += 9;
    at("albedo.R", 2, 2) += 0.7F;
    for (int y = 10; y < 13; ++y) {
        for (int x = 30; x < 34; ++x) at("albedo.G", x, y) += 0.1F;
    }
    at("albedo.G", 32, 11) += 0.1F;
    at("R", 32, 11) += 9;

    const Judgement judgement = judge(scene, reference, capture, tolerances);
    const CaptureVerdict& result = judgement.verdict;
    EXPECT_EQ(result.outside, 14);
    EXPECT_EQ(result.first_layer, "albedo");
    EXPECT_THAT(result.worst_region,
                testing::FieldsAre(testing::FieldsAre(30, 10), 4, 3, 12, testing::_, testing::_, testing::_));
    ASSERT_EQ(result.worst.size(), 2U);
    EXPECT_THAT(result.worst[0].pixel, testing::FieldsAre(32, 11));
    EXPECT_THAT(result.worst[1].pixel, testing::FieldsAre(2, 2));

    const Image outside = outside_image(judgement, capture.width, capture.height);
    EXPECT_EQ(std::ranges::count(outside.find("albedo")->values, 1.0F), 13);
    EXPECT_EQ(std::ranges::count(outside.find("lit")->values, 1.0F), 2);
}

TEST_F(Judge, AllowsForTheRoundingOfTheCapturesFormat) {
    keep_only("albedo");
    for (Channel& channel : capture.channels) {
        for (float& value : channel.values) value = std::round(value * 255) / 255;
    }
    EXPECT_EQ(verdict().verdict, Verdict::fail);
    for (Channel& channel : capture.channels) channel.precision = {Precision::Kind::unorm, 8};
    EXPECT_EQ(verdict().verdict, Verdict::pass);
    at("albedo.R", 3, 3) += 1.0F / 255;
    EXPECT_EQ(verdict().outside, 1);
}

TEST_F(Judge, BoundsThatSayNothingAreInconclusive) {
    use(small_hill);
    tolerances.filter_unorm8 = 0.3;
    const CaptureVerdict result = verdict();
    EXPECT_EQ(result.verdict, Verdict::inconclusive);
    EXPECT_EQ(result.outside, 0);
    EXPECT_GT(result.undecided, 0.25);
    EXPECT_EQ(verdict({.max_undecided = result.undecided_under_test}).verdict, Verdict::pass);

    at("object", 24, 20) = 7;
    EXPECT_EQ(verdict().verdict, Verdict::fail);
}

TEST_F(Judge, AFormatTooCoarseToSayIsInconclusive) {
    keep_only("albedo.G");
    capture.channels[0].precision = {Precision::Kind::unorm, 3};
    EXPECT_EQ(verdict().undecided, 1);
    capture.channels[0].precision = {Precision::Kind::unorm, 4};  // 0.6 / 15 is under 16 / 255.
    EXPECT_EQ(verdict().undecided, 0);
}

TEST_F(Judge, GivesTheErrorOfNormalsInDegrees) {
    keep_only("normal");
    reference.find("normal.X")->values.assign(reference.pixels(), 0);
    reference.find("normal.Y")->values.assign(reference.pixels(), 1);
    reference.find("normal.Z")->values.assign(reference.pixels(), 0);
    capture.find("normal.X")->values.assign(capture.pixels(), 0.5F);
    capture.find("normal.Y")->values.assign(capture.pixels(), std::sqrt(0.75F));
    capture.find("normal.Z")->values.assign(capture.pixels(), 0);
    const LayerError error = verdict().layers[0].error;
    EXPECT_NEAR(error.max, 30, 1e-3);
    EXPECT_NEAR(error.median, 30, 0.3);
}

TEST_F(Judge, TheThreadCountChangesNoFigure) {
    use(small_hill);
    scene.faults.add(Fault::mask_half_texel);
    capture = render(scene).frame;
    scene.faults = {};
    const CaptureVerdict many = verdict();
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    const CaptureVerdict one = verdict({.simd = false});
    EXPECT_GT(one.outside, 0);
    EXPECT_EQ(one.outside, many.outside);
    EXPECT_EQ(one.undecided, many.undecided);
    EXPECT_EQ(one.margin, many.margin);
}

TEST_F(Judge, RefusesTheWrongSizeAndNothingToJudge) {
    capture.width = 24;
    capture.height = 40;
    EXPECT_THAT([&] { verdict(); }, refuses("the capture is 24 x 40 and the scene's camera 40 x 24"));
    keep_only("no such channel");
    EXPECT_THAT([&] { verdict(); }, refuses("no layer to judge"));
}

}  // namespace
}  // namespace gt::test

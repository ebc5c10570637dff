#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <cmath>

#include "groundtruth/gtest.hpp"
#include "support/folders.hpp"
#include "support/small_scenes.hpp"

namespace groundtruth {
namespace {

using testing::HasSubstr;

auto throws_error(const std::string& words) { return testing::ThrowsMessage<Error>(HasSubstr(words)); }

/// As glReadPixels would give a layer of three channels: RGBA bytes, the lowest row first.
std::vector<std::uint8_t> read_back(const Frame& frame, const char* layer, float scale, float offset) {
    const std::vector<float> values = frame.layer(layer);
    std::vector<std::uint8_t> bytes;
    for (int y = frame.height() - 1; y >= 0; --y) {
        for (int x = 0; x < frame.width(); ++x) {
            for (int c = 0; c < 3; ++c) {
                bytes.push_back(
                    std::lround(255 * (scale * values[3 * (y * frame.width() + x) + c] + offset)));
            }
            bytes.push_back(255);
        }
    }
    return bytes;
}

TEST(Library, BuildsRendersAndTracesAScene) {
    SceneBuilder builder;
    builder.set("space", "faf").table("camera").set("size", {4, 2}).set_flag("top_down", true);
    builder.table("terrain").set("technique", "Terrain400").set("heightmap", 0).set("extent", {8, 4});
    const Scene scene = builder.add("terrain.layer").set("albedo", {0.25, 0.5, 0.75}).build();

    const std::vector<float> albedo = render(scene).layer("albedo");
    ASSERT_EQ(albedo.size(), 24U);
    EXPECT_THAT(std::vector(albedo.end() - 3, albedo.end()), testing::ElementsAre(0.25, 0.5, 0.75));
    EXPECT_THAT(trace(scene, 3, 1),
                testing::Contains(testing::FieldsAre("result", "albedo",
                                                     testing::ElementsAre(0.25, 0.5, 0.75), testing::_)));
    EXPECT_THAT([&] { trace(scene, 4, 0); }, testing::Throws<Error>());
}

TEST(Library, ABuildersTextStaysText) {
    SceneBuilder builder;
    builder.table("terrain").set("technique", "x\"\n[camera]").set_texts("masks", {"a\\b.png", "c.png"});
    EXPECT_THAT(builder.text(), HasSubstr(R"("technique" = "x\"\n[camera]")"));
    EXPECT_THAT(builder.text(), HasSubstr(R"("masks" = ["a\\b.png", "c.png"])"));
}

TEST(Library, ChecksBytesAsAGpuGivesThemBack) {
    const Scene scene = Scene::parse(gt::test::small_hill);
    const Frame reference = render(scene);
    Frame capture(scene.width(), scene.height());
    capture.set_layer("albedo", read_back(reference, "albedo", 1, 0), {.stride = 4, .bottom_up = true});
    capture.set_layer("normal", read_back(reference, "normal", 0.5, 0.5), {.stride = 4, .bottom_up = true});
    EXPECT_THAT(capture, PassesCheck(scene));
    EXPECT_EQ(check(scene, capture.set_device("llvmpipe")).profile, "llvmpipe");

    Frame upside_down = capture;
    upside_down.set_layer("albedo", read_back(reference, "albedo", 1, 0), {.stride = 4});
    EXPECT_EQ(check(scene, upside_down, {.diagnose = false}).first_layer, "albedo");
    EXPECT_THAT(capture, PassesCheck(scene));
}

TEST(Library, TheMatcherFailsWithTheVerdictAndTheDiagnosis) {
    const Scene scene = Scene::parse(gt::test::small_hill);
    const Frame capture = render(scene.with_fault("mask-half-range"));
    const Result result = check(scene, capture);
    EXPECT_EQ(result.verdict, Verdict::fail);
    EXPECT_THAT(result.causes, testing::ElementsAre("mask-half-range"));
    EXPECT_NONFATAL_FAILURE(EXPECT_THAT(capture, PassesCheck(scene)), "pixels outside their bounds");
    EXPECT_NONFATAL_FAILURE(EXPECT_THAT(capture, PassesCheck(scene)), result.diagnosis);
}

TEST(Library, AFrameSurvivesAFile) {
    const gt::test::TempFolder folder;
    const Frame frame = render(Scene::parse(gt::test::small_hill));
    frame.write(folder / "a.exr");
    EXPECT_EQ(Frame::read(folder / "a.exr").layer("normal"), frame.layer("normal"));
}

TEST(Library, BadInputIsAnError) {
    const Scene scene = Scene::parse(gt::test::small_plain);
    const std::vector<float> six(6);
    EXPECT_THAT([] { Scene::load("no such file.toml"); }, throws_error("no such file.toml"));
    EXPECT_THAT([&] { scene.with_fault("lod-bais"); }, throws_error("lod-bias"));
    EXPECT_THAT([] { Frame(0, 4); }, throws_error("each side must be 1 to"));
    EXPECT_THAT([&] { Frame(2, 2).set_layer("albedo", six); }, throws_error("need 12"));
    EXPECT_THAT([&] { Frame(2, 1).set_layer("colour", six); }, throws_error("no layer 'colour'"));
    EXPECT_THAT([&] { Frame(2, 1).set_layer("lit", six, {.offset = 1}); }, throws_error("cannot hold"));
    EXPECT_THAT([&] { check(scene, Frame(40, 24)); }, throws_error("no layer to judge"));
    EXPECT_THAT([&] { check(scene, Frame(2, 1).set_layer("lit", six)); },
                throws_error("the capture is 2 x 1"));
}

TEST(Kernels, GiveValuesWorkedByHand) {
    // Scores of 0.25 and 0.35, so (0.1 + 0.002) / 2 against (0.2 + 0.002) / 2.
    const auto weights = height_splat({0.5, 0.7}, mask_weights({0.5}), 0.2);
    EXPECT_NEAR(weights[1], 0.202 / 0.304, 1e-12);
    EXPECT_EQ(weights[2], 0);
    EXPECT_NEAR(unity_height_splat({0.5, 0.7}, {0.5, 0.5}, 0.2)[1], 2.0 / 3, 1e-5);
    EXPECT_DOUBLE_EQ(splat_lerp(0.5, 0.5, 0.25, 0), 0.5);
    EXPECT_EQ(biplanar_weights({std::sqrt(0.5), std::sqrt(0.5), 0}), (Vector{0.5, 0.5, 0}));
    EXPECT_DOUBLE_EQ(height_layer_factor(0.5, 0.25), 0.25);
    EXPECT_DOUBLE_EQ(height_fade(55, 5, 200), 0.75);
    EXPECT_DOUBLE_EQ(dither_fade(0.5, 0.5, 0.6), 0.8);
    EXPECT_EQ(dither_fade(0.5, 1, 0.6), 1);
    EXPECT_EQ(gradient_noise({1, 2, 3}), 0);
    EXPECT_NE(gradient_noise({1.3, 2.4, 3.5}), 0);
    EXPECT_EQ(blend_normals({0, 0, -1}, {0, 0, 1}, 0.5), (Vector{0, 0, 1}));
    EXPECT_THAT([] { height_fade(1, 0, 0); }, throws_error("fade_range is 0"));
}

TEST(Library, RendersAndChecksAShadersOwnLayers) {
    const Scene scene = Scene::load(gt::test::source_folder() / "tests/fixtures/format2/splat.toml");
    const Frame frame = render(scene);
    EXPECT_FALSE(frame.has_layer("albedo"));
    EXPECT_EQ(frame.layer("alpha").back(), 1);
    std::vector<float> shares = frame.layer("shares");
    ASSERT_EQ(shares.size(), 3U * 48 * 32);

    const CheckOptions options{.profile = "llvmpipe", .max_undecided = 1};
    Frame capture(48, 32);
    EXPECT_TRUE(check(scene, capture.set_output("shares", 3, shares), options).passed());
    shares[3 * (28 * 48 + 24)] += 2;
    EXPECT_EQ(check(scene, capture.set_output("shares", 3, shares), options).first_layer, "shares");

    const gt::test::TempFolder folder;
    capture.write(folder / "shot.exr");
    EXPECT_EQ(check(scene, Frame::read(folder / "shot.exr"), options).outside, 1);
    EXPECT_THAT([&] { capture.set_output("shares", 5, shares); }, throws_error("1 to 4 components"));
}

}  // namespace
}  // namespace groundtruth

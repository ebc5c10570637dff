#include "explain/diagnose/pixel_story.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/error.hpp"
#include "core/json.hpp"
#include "judge/profile.hpp"
#include "support/spoil_capture.hpp"
#include "test_scenes.hpp"

namespace gt::test {
namespace {

constexpr Pixel in_the_band{64, 50};

TEST(PixelStory, EndsInTheFramesOwnValues) {
    const Scene scene = rock_on_slope();
    const Image frame = drawn_with(scene);
    const PixelStory story = inspect_pixel(scene, in_the_band, frame, load_profile("nvidia").tolerances);
    EXPECT_EQ(story.subject, "mesh rock");
    EXPECT_EQ(story.first_difference, "");
    ASSERT_EQ(story.layers.size(), 8);
    for (const LayerComparison& layer : story.layers) {
        for (std::size_t k = 0; k < layer.expected.size(); ++k) {
            EXPECT_EQ(static_cast<float>(layer.expected[k]), layer.captured[k]) << layer.layer;
        }
    }
    for (const char* words :
         {"height_above_ground", "gate", "normal_length", "n_dot_l", "tangent space", "world space"}) {
        EXPECT_THAT(story_text(story), testing::HasSubstr(words));
    }
    EXPECT_EQ(inspect_pixel(scene, {0, 79}).subject, "terrain");
    EXPECT_EQ(inspect_pixel(scene, {0, 0}).subject, "sky");
}

TEST(PixelStory, MarksTheFirstLayerToDisagree) {
    const Scene scene = rock_on_slope();
    const Image capture = without_layers(drawn_with(scene, {Fault::landscape_normal_tangent}), {"fade"});
    const PixelStory story = inspect_pixel(scene, in_the_band, capture, load_profile("nvidia").tolerances);
    EXPECT_EQ(story.first_difference, "normal");
    EXPECT_THAT(story_text(story), testing::ContainsRegex("normal.X[^\n]*first to disagree"));

    const Json json = Json::parse(story_json(story));
    EXPECT_EQ(json["first_difference"], "normal");
    EXPECT_EQ(json["layers"][3]["layer"], "fade");
    EXPECT_FALSE(json["layers"][3].contains("captured"));
    EXPECT_EQ(json["layers"][4]["outside"], false);
    EXPECT_EQ(json["layers"][5]["outside"], true);
    EXPECT_EQ(json["stages"].back()["stage"], "result");
}

TEST(PixelStory, KeepsNanVisibleInJson) {
    const Scene scene = rock_on_slope();
    Image capture = drawn_with(scene);
    capture.find("roughness")->values[capture.index(in_the_band.x, in_the_band.y)] = NAN;
    const Json json = Json::parse(
        story_json(inspect_pixel(scene, in_the_band, capture, load_profile("nvidia").tolerances)));
    EXPECT_EQ(json["first_difference"], "roughness");
    EXPECT_EQ(json["layers"][6]["captured"][0], "nan");
}

TEST(PixelStory, RefusesAPixelOrCaptureThatIsNotOfTheFrame) {
    const Scene scene = rock_on_slope();
    EXPECT_THROW(inspect_pixel(scene, {128, 0}), InputError);
    EXPECT_THROW(inspect_pixel(scene, {0, -1}), InputError);
    EXPECT_THROW(inspect_pixel(scene, {0, 0}, drawn_with(three_layers()), {}), InputError);
}

}  // namespace
}  // namespace gt::test

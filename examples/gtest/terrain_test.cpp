#include <gmock/gmock.h>

#include <algorithm>
#include <groundtruth/gtest.hpp>
#include <vector>

namespace {

constexpr int side = 32;

/// Flat ground, half rock and half sand, the sand a little higher.
groundtruth::Scene rock_and_sand() {
    groundtruth::SceneBuilder scene;
    scene.set("space", "faf");
    scene.table("camera").set("size", {side, side}).set_flag("top_down", true);
    scene.table("terrain").set("technique", "Terrain400").set("heightmap", 0).set("extent", {32, 32});
    scene.set("transition", 0.2);
    scene.add("terrain.layer").set("albedo", {0.2, 0.2, 0.2, 0.5});
    scene.add("terrain.layer").set("albedo", {0.8, 0.8, 0.8, 0.7}).set("weight", 0.5);
    return scene.build();
}

/// Stands for the code under test: Terrain400's share of the upper of two layers.
float our_upper_share(float mask, float height, float transition) {
    const float lower_score = 0.5F * (1 - mask);
    const float upper_score = height * mask;
    const float best = std::max(lower_score, upper_score);
    const auto raised = [&](float score, float weight) {
        return (std::max(score + transition - best, 0.0F) + 0.01F * transition) * weight;
    };
    return raised(upper_score, mask) / (raised(lower_score, 1 - mask) + raised(upper_score, mask));
}

/// Stands for drawing with your engine and reading its albedo target back.
groundtruth::Frame draw(float transition) {
    const float grey = 0.2F + 0.6F * our_upper_share(0.5F, 0.7F, transition);
    const std::vector<float> rgba(std::size_t{4} * side * side, grey);
    return groundtruth::Frame(side, side).set_layer("albedo", rgba, {.stride = 4, .bottom_up = true});
}

TEST(OurBlend, AgreesWithTheKernel) {
    const auto weights = groundtruth::height_splat({0.5, 0.7}, groundtruth::mask_weights({0.5}), 0.2);
    EXPECT_NEAR(our_upper_share(0.5F, 0.7F, 0.2F), weights[1], 1e-6);
}

TEST(OurFrame, IsWithinItsBounds) { EXPECT_THAT(draw(0.2F), groundtruth::PassesCheck(rock_and_sand())); }

TEST(OurFrame, FailsWithTheWrongTransition) {
    EXPECT_THAT(draw(0.4F), testing::Not(groundtruth::PassesCheck(rock_and_sand())));
}

}  // namespace

#include "findings.hpp"
#include "support/test_map.hpp"

namespace gt::test {
namespace {

/// A pyramid 400 wide in the middle of flat ground 2000 wide.
class RvtLint : public LintTest {
public:
    RvtLint() {
        loaded = parse_scene(R"(
            volume = [{ origin = [0, 0, -100], size = [2000, 2000, 2000], tile_count = 16, tile_size = 64 }]
            [terrain]
            technique = "LandscapeLayerBlend"
            heightmap = 0
            extent = [2000, 2000]
            layer = [{}])",
                             "test.toml");
        const TexturePtr white = constant_texture({1, 1, 1, 1});
        scene.meshes.push_back({.name = "pyramid",
                                .base_color = white,
                                .normal = white,
                                .orm = white,
                                .blend = {.enabled = true, .noise_strength = 0.25}});
        set_pyramid(0, 300);
    }

    void set_pyramid(double base, double apex) {
        scene.meshes[0].geometry =
            std::make_shared<MeshGeometry>(MeshGeometry{{{{1000, 1000, apex}},
                                                         {{800, 800, base}},
                                                         {{1200, 800, base}},
                                                         {{1200, 1200, base}},
                                                         {{800, 1200, base}}},
                                                        {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}}});
    }

    /// Rises by 1 in 2 along x, through 0 under the pyramid.
    void slope_ground() {
        terrain.ground = {2, 2, {2000, 2000}, {-500, 500, -500, 500}};
        volume().origin.z = -500;
    }

    static void set_weight(Layer& layer, const std::function<double(double u)>& weight) {
        layer.weight = {make_texture(
            "weight", painted(512, 1, [&](double u, double) { return Texel{weight(u)}; }), false)};
    }

    Volume& volume() { return scene.volumes[0]; }
    Blend& blend() { return scene.meshes[0].blend; }
};

TEST_F(RvtLint, AWellMadeSetUpIsClean) {
    EXPECT_EQ(rules(), "");
    slope_ground();
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, MeasuresHowMuchOfAMeshIsOutsideEveryVolume) {
    volume().size.x = 1000;
    const LintFinding finding = only("mesh-outside-volume");
    EXPECT_NEAR(finding.size, 0.5, 0.005);
    EXPECT_TRUE(red_at(finding, 0.7, 0.5));
    EXPECT_FALSE(red_at(finding, 0.3, 0.5));

    scene.volumes.push_back(volume());  // Touching, not overlapping.
    scene.volumes[1].origin.x = 1000;
    EXPECT_EQ(rules(), "");
    scene.volumes.clear();
    EXPECT_DOUBLE_EQ(only("mesh-outside-volume").size, 1);
}

TEST_F(RvtLint, AVolumeTurnsAboutItsOrigin) {
    volume().yaw = 90;
    only("mesh-outside-volume");
    volume().origin.x = 2000;
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, AMeshThatDoesNotBlendIsLeftAlone) {
    scene.volumes.clear();
    blend() = {.enabled = false, .tint = {1, 0, 0}};
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, GroundUnderAVolumeMustLieInItsHeightRange) {
    slope_ground();
    volume().size.z = 750;
    const LintFinding finding = only("ground-outside-height-range");
    EXPECT_NEAR(finding.size, 250, 2);  // Half a step of the grid, at this slope.
    EXPECT_THAT(finding.message, HasSubstr("25.0%"));
    EXPECT_TRUE(red_at(finding, 0.8, 0.5));
    EXPECT_FALSE(red_at(finding, 0.5, 0.5));
    volume().size.x = 1400;  // Now that ground is not under it.
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, MeasuresTheOverlapOfTurnedVolumes) {
    scene.volumes.push_back({.origin = {2000, 500, -100}, .size = {400, 400, 2000}, .yaw = 45});
    const LintFinding finding = only("volumes-overlap");
    EXPECT_NEAR(finding.size, 0.5, 1e-12);
    EXPECT_TRUE(red_at(finding, 0.75, 0.4));
    scene.volumes[1].yaw = -90;
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, SixteenBitsOfHeightMustResolveFadeStart) {
    volume().size.z = 655350;  // Rounds by 5.
    EXPECT_EQ(rules(), "");
    volume().size.z *= 2;
    EXPECT_EQ(only("height-step-too-coarse").size, 10);
    volume().storage = PageStorage::exact;
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, ACoarseTexelMattersOnlyOnASlope) {
    volume().tile_count = 1;
    EXPECT_EQ(rules(), "");
    slope_ground();
    const LintFinding finding = only("texel-too-coarse");
    EXPECT_NEAR(finding.size, 2000.0 / 64 / 2, 1e-9);
    EXPECT_TRUE(red_at(finding, 0.7, 0.5));
    blend().fade_start = 16;
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, TheBorderMustHoldTheFilter) {
    volume().border = 0;
    EXPECT_EQ(only("border-too-small").size, 2);
    volume().border = 2;
    EXPECT_EQ(rules(), "");
    scene.anisotropy = 8;
    EXPECT_EQ(only("border-too-small").fix, "Set border = 4");
}

TEST_F(RvtLint, TheRecipesDefaultNoiseOvershoots) {
    blend().noise_strength = Blend{}.noise_strength;
    EXPECT_NEAR(only("noise-clips-fade").size, 0.204, 0.0005);
}

TEST_F(RvtLint, ATintBringsTheSeamBackUnderEitherReading) {
    blend().tint = {1, 0.75, 0.9};
    EXPECT_EQ(only("tint-seam").size, 0.25);
    blend().tint_ground_only = true;
    EXPECT_EQ(only("tint-seam").size, 0.25);
}

TEST_F(RvtLint, SteepFacesStreakOnlyInsideTheBand) {
    set_pyramid(0, 750);  // A stretch of 3.9.
    EXPECT_EQ(rules(), "");
    set_pyramid(0, 800);  // 4.1.
    const LintFinding finding = only("steep-faces-streak");
    EXPECT_DOUBLE_EQ(finding.size, 1);
    EXPECT_TRUE(red_at(finding, 0.85, 0.5));
    set_pyramid(210, 2000);
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, UnpaintedGroundIsBlackUntilAnAlphaLayerCoversIt) {
    set_weight(terrain.layers[0], [](double u) { return u < 0.25 ? 0 : 1; });
    const LintFinding finding = only("weights-sum-to-zero");
    EXPECT_EQ(finding.size, 0.25);
    EXPECT_TRUE(red_at(finding, 0.1, 0.5));

    terrain.layers.push_back(terrain.layers[0]);
    terrain.layers[1].blend = LayerBlend::alpha;
    set_weight(terrain.layers[1], [](double u) { return u < 0.25 ? 1 : 0; });
    EXPECT_EQ(rules(), "");
}

TEST_F(RvtLint, HeightLayersWithNoHeightLeaveBlackSpots) {
    terrain.layers[0].blend = LayerBlend::height;
    terrain.layers[0].weight = {constant_texture({0.5})};
    terrain.layers.push_back(terrain.layers[0]);
    EXPECT_EQ(rules(), "");
    terrain.layers[0].albedo = terrain.layers[1].albedo = constant_texture({1, 1, 1, 0});
    EXPECT_EQ(only("weights-sum-to-zero").size, 1);
}

}  // namespace
}  // namespace gt::test

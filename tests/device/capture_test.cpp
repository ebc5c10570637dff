#include <gmock/gmock.h>

#include "core/error.hpp"
#include "gpu_fixture.hpp"
#include "image/frame.hpp"

namespace gt::test {
namespace {

using Capture = OnGpu;

constexpr double float_error = 1e-5;  // A few dozen float32 operations on values near 1.

TEST_F(Capture, HoldsEveryFrameChannelAndNamesTheDevice) {
    const Image frame = gpu().capture(flat_terrain());
    ASSERT_EQ(frame.channels.size(), built_in_channels.size());
    for (std::size_t i = 0; i < built_in_channels.size(); ++i)
        EXPECT_EQ(frame.channels[i].name, built_in_channels[i]);
    EXPECT_THAT(frame.attributes.at(std::string(device_attribute)), testing::HasSubstr(", OpenGL "));
}

TEST_F(Capture, RowZeroIsTheTop) {
    const Image frame = gpu().capture(flat_terrain());
    EXPECT_NEAR(value_at(frame, "position.X", 3, 0), 3.5, float_error);
    EXPECT_NEAR(value_at(frame, "position.Z", 3, 0), 0.5, float_error);
    EXPECT_NEAR(value_at(frame, "depth", 3, 0), 10, float_error);
}

TEST_F(Capture, CentresOnTheTopAndLeftEdgesAreCoveredAndNoOthers) {
    if (gpu().name().starts_with("softpipe")) GTEST_SKIP() << "it covers the right edge, as OpenGL allows";
    Scene scene = flat_terrain();
    scene.terrain.ground.extent = {4, 4};
    scene.camera.d3d9_pixel_centre = true;  // Puts all four edges through pixel centres.
    const Image frame = gpu().capture(scene);
    for (int y = 0; y < 6; ++y) {
        for (int x = 0; x < 6; ++x)
            EXPECT_EQ(value_at(frame, "object", x, y), x < 4 && y < 4) << x << ',' << y;
    }
    EXPECT_NEAR(value_at(frame, "position.X", 2, 1), 2, float_error);
    EXPECT_FLOAT_EQ(value_at(frame, "B", 5, 5), 0.8F);  // The sky.
    EXPECT_EQ(value_at(frame, "depth", 5, 5), 0);
}

TEST_F(Capture, WeighsLayersAsWorkedByHand) {
    // Scores 0.25 and 0.5, t = 0.2: weights (0 + 0.002) / 2 and (0.2 + 0.002) / 2.
    Scene scene = flat_terrain();
    scene.terrain.masks[0] = constant_texture({0.5, 0, 0, 0});
    scene.terrain.transition = 0.2;
    const Image frame = gpu().capture(scene);
    EXPECT_NEAR(value_at(frame, "albedo.R", 8, 8), 0.002 / 0.204, float_error);
    EXPECT_NEAR(value_at(frame, "albedo.G", 8, 8), 0.202 / 0.204, float_error);
    EXPECT_NEAR(value_at(frame, "roughness", 8, 8), 0.51, float_error);
}

TEST_F(Capture, IgnoresTheMasksOfAbsentLayers) {
    Scene scene = flat_terrain();
    scene.terrain.masks[0] = constant_texture({0, 1, 1, 1});
    EXPECT_NEAR(value_at(gpu().capture(scene), "albedo.R", 8, 8), 1, float_error);
}

TEST_F(Capture, CombinesNormalsWithTheGamesMatrix) {
    // b = (0.48, 0.64, 0.6) and d = (0.6, 0.8, 0) give (0.899707, 0.8, 0.374634); a rotation gives y = 0.224.
    Scene scene = flat_terrain();
    scene.terrain.map_normal = constant_texture({0, 0.8, 0, 0.74});
    scene.terrain.layers[0].normal = constant_texture({0.8, 0.5, 0.9, 1});
    scene.terrain.exact_normal_buffers = true;
    const Image frame = gpu().capture(scene);
    const Vec3d expected = normalize(Vec3d{0.899707, 0.8, 0.374634});
    EXPECT_NEAR(value_at(frame, "normal.X", 8, 8), expected.x, float_error);
    EXPECT_NEAR(value_at(frame, "normal.Y", 8, 8), expected.y, float_error);
    EXPECT_NEAR(value_at(frame, "normal.Z", 8, 8), expected.z, float_error);
}

TEST_F(Capture, EightBitBuffersHaveNoCodeForZero) {
    EXPECT_GT(abs(value_at(gpu().capture(flat_terrain()), "normal.X", 8, 8)), 0.9 / 255);
}

TEST_F(Capture, FadesAMeshByItsHeightAboveTheGround) {
    const Image frame = gpu().capture(wall_on_landscape());
    EXPECT_EQ(value_at(frame, "object", 8, 0), first_mesh_object);
    EXPECT_EQ(value_at(frame, "fade", 8, 0), 0);
    EXPECT_NEAR(value_at(frame, "fade", 8, 15), 1, float_error);
    EXPECT_NEAR(value_at(frame, "fade", 8, 10), 0.5, float_error);  // 55 up: halfway from 5 to 105.
    EXPECT_NEAR(value_at(frame, "albedo.G", 8, 10), 0.25, float_error);
    EXPECT_NEAR(value_at(frame, "roughness", 8, 10), 0.65, float_error);
    EXPECT_NEAR(value_at(frame, "normal.Z", 8, 10), sqrt(0.5), float_error);
}

TEST_F(Capture, DrawsOnlyThePagesAskedForAndTheirAncestors) {
    Scene scene = wall_on_landscape();
    const auto pages = [&] {
        PreparedScene prepared = gpu().prepare(scene);
        prepared.draw();
        return prepared.pages_drawn();
    };
    EXPECT_EQ(pages(), 3);  // The wall crosses two of the four finest.
    scene.volumes[0].pool = 2;
    EXPECT_EQ(pages(), 1);  // A level enters whole or not at all.
    scene.meshes[0].blend.enabled = false;
    EXPECT_EQ(pages(), 0);
}

TEST_F(Capture, APixelUsesTheFirstVolumeOverIt) {
    Scene scene = wall_on_landscape();
    scene.volumes[0].size.y = 120;
    Volume empty = scene.volumes[0];  // Its floor is above the ground, so its pages stay black.
    empty.origin.z = 1;
    empty.size.y = 40;
    scene.volumes.insert(scene.volumes.begin(), empty);
    const Image frame = gpu().capture(scene);
    EXPECT_EQ(value_at(frame, "albedo.G", 2, 15), 0);
    EXPECT_EQ(value_at(frame, "fade", 2, 15), 1);
    EXPECT_NEAR(value_at(frame, "albedo.G", 8, 15), 0.5, float_error);
    EXPECT_EQ(value_at(frame, "albedo.R", 14, 15), 1);  // In neither.
}

TEST_F(Capture, HoldsMorePagesThanTheDeviceHasLayers) {
    Scene scene = wall_on_landscape();
    scene.camera.width = 16384;
    scene.volumes[0].tile_count = 2048;
    scene.volumes[0].pool = 16384;
    scene.terrain.ground.heights = {0, 0, 40, 40};  // Rises along the wall, so that each page differs.
    PreparedScene prepared = gpu().prepare(scene);
    prepared.draw();
    EXPECT_EQ(prepared.pages_drawn(), 4095);
    const Image frame = prepared.read();
    for (int x = 100; x < 16384; x += 1000) {
        const double ground = 40 * (x + 0.5) / 16384;
        EXPECT_NEAR(value_at(frame, "fade", x, 10), 0.5 + ground / 100, 1e-4)
            << x;  // 1/256 of a snapped step.
    }
}

TEST_F(Capture, APreparedSceneDrawsTheSameAfterAnother) {
    PreparedScene wall = gpu().prepare(wall_on_landscape());
    wall.draw();
    const Image first = wall.read();
    Gpu second;
    second.capture(flat_terrain());
    wall.draw();
    EXPECT_EQ(largest_difference(first, wall.read()), 0);
}

TEST_F(Capture, RefusesAFrameWiderThanTheDeviceTakes) {
    Scene scene = flat_terrain();
    scene.camera.width = 1 << 20;
    EXPECT_THROW(gpu().prepare(scene), InputError);
}

}  // namespace
}  // namespace gt::test

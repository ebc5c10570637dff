#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include "core/error.hpp"
#include "image/frame.hpp"
#include "render/handmade.hpp"
#include "support/instruction_sets.hpp"

namespace gt::test {
namespace {

using WideFrame = OnInstructionSet;
INSTANTIATE_TEST_SUITE_P(Sets, WideFrame, wide_instruction_sets(), instruction_set_name);

TEST_P(WideFrame, MatchesScalarBitForBit) {
    for (const Technique& technique : techniques) {
        Scene scene = with_rock(hills(technique.name));
        scene.terrain.water = Water{20, -100, {}, waves(50, 16, {0, 0.2, 0.3, 0}, {0.2, 0.5, 0.7, 1})};
        scene.light.intensity = technique.macrotexture_mode == 1 ? 2.2 : 1.5;
        scene.anisotropy = technique.macrotexture_mode == 2 ? 4 : 1;
        const std::uint64_t scalar = render(scene, {.simd = false, .hash = true}).exact_hash;
        EXPECT_EQ(render(scene, {.widest_kernels = GetParam(), .hash = true}).exact_hash, scalar)
            << technique.name;
    }
}

TEST(Frame, OneThreadGivesTheSameBits) {
    const Scene scene = with_rock(hills("Terrain402T"));
    const std::uint64_t many = render(scene, {.hash = true}).exact_hash;
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_EQ(render(scene, {.hash = true}).exact_hash, many);
}

TEST(Frame, HashSeesAChangeTooSmallForFloats) {
    Scene scene = hills("Terrain400");
    const std::uint64_t before = render(scene, {.hash = true}).exact_hash;
    scene.terrain.transition += 1e-13;
    EXPECT_NE(render(scene, {.hash = true}).exact_hash, before);
}

TEST(Frame, TTechniqueEqualsThePlainOneOnFlatGround) {
    EXPECT_EQ(render(hills("Terrain401T", 0), {.hash = true}).exact_hash,
              render(hills("Terrain401", 0), {.hash = true}).exact_hash);
    EXPECT_GT(differing_pixels(render(hills("Terrain401T")).frame, render(hills("Terrain401")).frame), 100);
}

TEST(Frame, ChosenPixelsAndTracesAgreeWithTheFrame) {
    const Scene scene = with_rock(hills("Terrain402T"));
    const Image frame = render(scene).frame;
    const std::vector<Pixel> pixels{{48, 30}, {0, 0}, {95, 53}, {70, 25}, {48, 30}};
    const Image row = render(scene, {.pixels = pixels}).frame;
    for (int i = 0; i < row.width; ++i) {
        const auto trace = trace_pixel(scene, pixels[i]);
        for (const BuiltInLayer& layer : built_in_layers) {
            for (std::size_t c = 0; c < layer.count; ++c) {
                const float expected = at(frame, layer.channels()[c], pixels[i].x, pixels[i].y);
                EXPECT_EQ(at(row, layer.channels()[c], i, 0), expected);
                EXPECT_EQ(static_cast<float>(traced(trace, layer.name)[c]), expected);
            }
        }
    }
    EXPECT_THROW(trace_pixel(scene, {96, 0}), InputError);
}

TEST(Frame, WeightsSumToOneOnTheTerrain) {
    for (const char* technique : {"Terrain400", "Terrain200", "LandscapeLayerBlend"}) {
        const Image frame = render(hills(technique), {.probes = {"weight"}}).frame;
        for (int x = 0; x < 96; x += 5) {
            double sum = 0;
            for (int j = 0; j < 8; ++j) sum += at(frame, "weight." + std::to_string(j), x, 40);
            EXPECT_NEAR(sum, at(frame, "object", x, 40), 1e-6) << technique;
        }
    }
}

TEST(Frame, PositionLiesOnThePixelsRay) {
    const Scene scene = hills("Terrain400");
    const Camera& camera = scene.camera;
    const auto trace = trace_pixel(scene, {20, 40});
    const auto p = traced(trace, "position");
    const Vec3d d = Vec3d{p[0], p[1], p[2]} - camera.position;
    const double depth = dot(d, camera.forward);
    EXPECT_NEAR(traced(trace, "depth")[0], depth, 1e-9);
    EXPECT_NEAR(48 * (1 + dot(d, camera.right) / depth / 0.64), 20.5,
                0.5 / 256);  // Snapping moves a vertex this far.
    EXPECT_NEAR(27 * (1 - dot(d, camera.up) / depth / 0.36), 40.5, 0.5 / 256);
    EXPECT_NEAR(p[1], scene.terrain.ground.height_at({p[0], p[2]}), 1e-9);
}

TEST(Frame, Direct3D9SeesAtEachPixelWhatLiesAtItsCorner) {
    Scene scene = hills("LandscapeLayerBlend", 0);
    scene.camera = {10, 10, {500, 500, 50}, {1, 0, 0}, {0, -1, 0}, {0, 0, -1}, true, {500, 500}, 1};
    EXPECT_FLOAT_EQ(at(render(scene).frame, "position.X", 3, 2), 350);
    scene.camera.d3d9_pixel_centre = true;
    const Image frame = render(scene).frame;
    EXPECT_FLOAT_EQ(at(frame, "position.X", 3, 2), 300);
    EXPECT_FLOAT_EQ(at(frame, "position.Y", 3, 2), 200);
}

TEST(Frame, ACameraInsideTheGroundSeesOnlySky) {
    Scene scene = hills("Terrain400", 0);
    aim(scene, {500, 500, -10}, {500, 900, 100});
    scene.camera.width = scene.camera.height = 1;
    EXPECT_EQ(at(render(scene).frame, "object", 0, 0), sky_object);
}

TEST(Frame, PointAndBilinearFiltersDifferFromTrilinear) {
    Scene scene = hills("Terrain400");
    const Image trilinear = render(scene).frame;
    for (const Filter filter : {Filter::point, Filter::bilinear}) {
        scene.filter = filter;
        EXPECT_GT(differing_pixels(render(scene).frame, trilinear), 1000);
    }
}

}  // namespace
}  // namespace gt::test

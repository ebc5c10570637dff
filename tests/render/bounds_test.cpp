#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "render/handmade.hpp"
#include "support/instruction_sets.hpp"

namespace gt::test {
namespace {

/// A device that snaps, and has next to no other error.
constexpr Tolerances near_exact{.snap_pixels = 0.6 / 256,
                                .float_ulps = 4,
                                .lod_below = 0.01,
                                .lod_above = 0.01,
                                .texel_offset = 1.0 / 256,
                                .anisotropy_share = 0.5};

void expect_bounds_contain_the_reference(const RenderOptions& options, bool every_technique) {
    for (const Technique& technique : techniques) {
        if (!every_technique && technique.macrotexture_mode != 2) continue;
        Scene scene = with_rock(hills(technique.name));
        scene.volumes[0].storage = static_cast<PageStorage>(technique.macrotexture_mode);
        scene.volumes[0].pool = technique.projected ? 12 : 1024;
        scene.terrain.water = Water{20, -100, {}, waves(50, 16, {0, 0.2, 0.3, 0}, {0.2, 0.5, 0.7, 1})};
        scene.light.intensity = technique.half_range ? 2.2 : 1.5;
        scene.light.fog = Fog{{0.5, 0.5, 0.6}, 500, 2000};
        scene.filter =
            technique.half_range ? static_cast<Filter>(technique.macrotexture_mode) : Filter::trilinear;
        scene.anisotropy = technique.name == "Terrain401" ? 8 : 1;
        const Image frame = render(scene).frame;
        const Bounds bounds = render_bounds(scene, near_exact, options);
        EXPECT_EQ(pixels_outside(frame, bounds), 0) << technique.name;
        // Infinite bounds hold anything. Only slivers and horizons may have them.
        for (const Channel& high : bounds.high.channels) {
            const auto unbounded = std::ranges::count_if(high.values, [](float v) { return std::isinf(v); });
            EXPECT_LT(unbounded, std::ssize(high.values) / 20) << technique.name << ' ' << high.name;
        }
    }
}

TEST(Bounds, ContainTheReferenceItself) { expect_bounds_contain_the_reference({}, true); }

TEST(Bounds, ContainItWithoutSimd) { expect_bounds_contain_the_reference({.simd = false}, false); }

using WideBounds = OnInstructionSet;
INSTANTIATE_TEST_SUITE_P(Sets, WideBounds, wide_instruction_sets(), instruction_set_name);

TEST_P(WideBounds, ContainTheReference) {
    expect_bounds_contain_the_reference({.widest_kernels = GetParam()}, false);
}

TEST(Bounds, ContainAFrameWhoseVerticesSnapElsewhere) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> unit(-1, 1);
    for (int i = 0; i < 12; ++i) {
        Scene scene = with_rock(hills(i % 2 == 0 ? "Terrain400T" : "LandscapeLayerBlend"));
        aim(scene, {500 + 400 * unit(random), 100 * unit(random), 270 + 100 * unit(random)}, {500, 500, 100});
        const Bounds bounds = render_bounds(scene, near_exact);
        // A zoom that moves the frame's edge by 0.1 / 256 pixel: with the new snapping, within the device's
        // 0.6.
        scene.camera.half_extent.x *= 1 + 0.1 / 256 / 48;
        EXPECT_EQ(pixels_outside(render(scene).frame, bounds), 0) << i;
    }
}

TEST(Bounds, EachFaultLeavesThemAndKeepsToItsOwn) {
    for (const Fault fault : all_faults()) {
        Scene scene = with_rock(hills("Terrain402T"));
        scene.terrain.transition = fault == Fault::transition_not_clamped ? 0.00001 : 0.2;
        if (fault == Fault::transition_not_clamped) {  // Two layers that all but tie.
            scene.terrain.masks = {constant(0.5, 0, 0, 0), constant(0, 0, 0, 0.5)};
            scene.terrain.layers[1].albedo = constant(1, 1, 1, 0.501);
        }
        const Bounds right = render_bounds(scene, near_exact);
        scene.faults.add(fault);
        const Image faulty = render(scene).frame;
        EXPECT_GT(pixels_outside(faulty, right), 0) << fault_name(fault);
        EXPECT_EQ(pixels_outside(faulty, render_bounds(scene, near_exact)), 0) << fault_name(fault);
    }
}

TEST(Bounds, UnknownNoiseCoversAnotherNoiseButNotAnotherRange) {
    Scene scene = with_rock(hills("LandscapeLayerBlend", 0));
    scene.meshes[0].blend.noise_unknown = true;
    const Bounds bounds = render_bounds(scene, near_exact);
    scene.meshes[0].blend.noise_tile = 0.031;
    EXPECT_EQ(pixels_outside(render(scene).frame, bounds), 0);
    scene.meshes[0].blend.fade_range = 260;
    EXPECT_GT(pixels_outside(render(scene).frame, bounds), 0);
}

TEST(Bounds, AnEdgeBetweenTwoTrianglesDoesNotLetTheSkyIn) {
    Scene scene = hills("LandscapeLayerBlend", 0);  // Every pixel centre of this view lies on a diagonal.
    scene.camera = {16, 16, {500, 500, 50}, {1, 0, 0}, {0, -1, 0}, {0, 0, -1}, true, {500, 500}, 1};
    EXPECT_EQ(at(render_bounds(scene, near_exact).low, "object", 5, 9), 1);
    scene.camera.d3d9_pixel_centre = true;  // Now on a vertex, and in column 0 on the terrain's rim.
    const Bounds bounds = render_bounds(scene, near_exact);
    EXPECT_EQ(at(bounds.low, "object", 5, 9), 1);
    EXPECT_EQ(at(bounds.low, "object", 0, 9), 0);
    EXPECT_EQ(at(bounds.high, "object", 0, 9), 1);
}

TEST(Bounds, StreamedTilesEqualTheWhole) {
    const Scene scene = with_rock(hills("Terrain400"));
    const Bounds whole = render_bounds(scene, near_exact);
    std::mutex mutex;
    int equal = 0;
    stream_bounds(scene, near_exact, {}, [&](Pixel corner, const Bounds& tile) {
        const std::scoped_lock lock(mutex);
        for (int y = 0; y < tile.low.height; ++y) {
            for (int x = 0; x < tile.low.width; ++x)
                equal += at(tile.high, "G", x, y) == at(whole.high, "G", corner.x + x, corner.y + y) ? 1 : 0;
        }
    });
    EXPECT_EQ(equal, 96 * 54);
}

}  // namespace
}  // namespace gt::test

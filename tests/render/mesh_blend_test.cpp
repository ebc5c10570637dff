#include <gtest/gtest.h>

#include "render/handmade.hpp"

namespace gt::test {
namespace {

Scene rock_scene() { return with_rock(hills("LandscapeLayerBlend")); }

double largest_difference(const Image& a, const Image& b, std::string_view channel) {
    double largest = 0;
    for (std::size_t i = 0; i < a.pixels(); ++i)
        largest = max(largest, abs(a.find(channel)->values[i] - b.find(channel)->values[i]));
    return largest;
}

TEST(MeshBlend, BlendOffRequestsNoPage) {
    Scene scene = rock_scene();
    EXPECT_GT(render(scene).pages_requested, 0);
    scene.meshes[0].blend.enabled = false;
    EXPECT_EQ(render(scene).pages_requested, 0);
}

TEST(MeshBlend, NoVolumeGivesThePureUntintedMesh) {
    Scene off = rock_scene();
    off.meshes[0].blend.tint = {0.5, 0.5, 0.5};
    Scene missed = off;
    off.meshes[0].blend.enabled = false;
    missed.volumes[0].origin.x = 2000;
    EXPECT_EQ(differing_pixels(render(off).frame, render(missed).frame), 0);
}

TEST(MeshBlend, FadeFollowsTheHeightAboveGround) {
    Scene scene = with_rock(hills("LandscapeLayerBlend", 0));
    scene.meshes[0].blend.noise_strength = 0;
    const Image frame = render(scene).frame;
    int in_band = 0;
    for (int y = 0; y < 54; ++y) {
        if (at(frame, "object", 48, y) != 2) continue;
        const double expected = 1 - saturate((at(frame, "position.Z", 48, y) - 5.0) / 200);
        EXPECT_NEAR(at(frame, "fade", 48, y), expected,
                    600.0 / 65535 / 200);  // One step of the stored height.
        in_band += expected > 0 && expected < 1 ? 1 : 0;
    }
    EXPECT_GT(in_band, 5);
}

/// The same texels cut into pages in two ways must filter alike; without borders they do not.
TEST(MeshBlend, NoSeamAtPageBorders) {
    Scene small = rock_scene();
    small.volumes[0].storage = PageStorage::exact;
    small.volumes[0].tile_count = 4;
    small.volumes[0].tile_size = 8;
    small.camera.width *= 4;  // Near enough for level 0, the only one that a single page has.
    small.camera.height *= 4;
    Scene whole = small;
    whole.volumes[0].tile_count = 1;
    whole.volumes[0].tile_size = 32;
    const Image expected = render(whole).frame;
    const Rendered paged = render(small);
    EXPECT_GE(paged.pages_requested, 4);
    EXPECT_LT(largest_difference(paged.frame, expected, "albedo.R"), 1e-6);
    small.volumes[0].border = 0;
    EXPECT_GT(largest_difference(render(small).frame, expected, "albedo.R"), 0.01);
}

TEST(MeshBlend, AFullPoolFallsBackToACoarserLevel) {
    Scene scene = rock_scene();
    const Pixel foot{48, 24};
    const auto roomy = trace_pixel(scene, foot);
    ASSERT_EQ(traced(roomy, "object")[0], 2);
    EXPECT_EQ(traced(roomy, "page_level"), traced(roomy, "wanted_level"));
    scene.volumes[0].pool = 5;  // The top page and its four children.
    EXPECT_EQ(traced(trace_pixel(scene, foot), "page_level")[0], 3);
    EXPECT_LE(render(scene).pages_requested, 5);
    scene.volumes[0].pool = 1;
    EXPECT_EQ(traced(trace_pixel(scene, foot), "page_level")[0], 4);
}

TEST(MeshBlend, GroundOutsideTheHeightRangeIsNotDrawnUnlessClamped) {
    Scene scene = with_rock(hills("LandscapeLayerBlend", 0));
    scene.volumes[0].origin.z = 50;
    EXPECT_EQ(traced(trace_pixel(scene, {48, 30}), "decoded_colour"), (std::vector<double>{0, 0, 0}));
    EXPECT_EQ(traced(trace_pixel(scene, {48, 30}), "decoded_normal_xy"), (std::vector<double>{-1, -1}));
    scene.volumes[0].clamp_height = true;
    const auto trace = trace_pixel(scene, {48, 30});
    EXPECT_GT(traced(trace, "decoded_colour")[0], 0);
    EXPECT_EQ(traced(trace, "ground_height")[0], 50);
}

TEST(MeshBlend, CoarserStorageStraysFurther) {
    Scene scene = rock_scene();
    const auto with = [&](PageStorage storage) {
        scene.volumes[0].storage = storage;
        return render(scene).frame;
    };
    const Image exact = with(PageStorage::exact);
    const double bytes = largest_difference(with(PageStorage::unorm8), exact, "albedo.R");
    EXPECT_GT(bytes, 0);
    EXPECT_LT(bytes, 0.5 * 2.28 / 255);  // Half a code at the sRGB curve's steepest.
    EXPECT_GT(largest_difference(with(PageStorage::bc), exact, "albedo.R"), bytes);
}

TEST(MeshBlend, FlatGroundHidesTangentSpacePages) {
    for (const double relief : {0.0, 150.0}) {
        Scene scene = with_rock(hills("LandscapeLayerBlend", relief));
        scene.volumes[0].storage = PageStorage::exact;
        const Image right = render(scene).frame;
        scene.faults.add(Fault::landscape_normal_tangent);
        EXPECT_EQ(largest_difference(render(scene).frame, right, "normal.X") > 1e-6, relief > 0);
    }
}

}  // namespace
}  // namespace gt::test

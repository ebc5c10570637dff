#include "render/raster/cover.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "render/raster/clip.hpp"

namespace gt {
namespace {

using Corners = std::array<Vec3d, 3>;

/// World x and y are pixels; z is depth.
constexpr Camera flat{32, 32, {16, 16, 0}, {1, 0, 0}, {0, -1, 0}, {0, 0, 1}, true, {16, 16}, 0.5};
constexpr Camera deep{32, 32, {0, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 0, 1}, false, {1, 1}, 0.01};

Cover draw(const Camera& camera, const std::vector<Corners>& triangles, bool two_sided = true,
           const Tolerances* device = nullptr) {
    const Projection projection(camera, device);
    Cover cover;
    for (std::uint32_t id = 0; id < triangles.size(); ++id) {
        const auto& [a, b, c] = triangles[id];
        set_up_triangle(projection, projection.project(a), projection.project(b), projection.project(c), id,
                        two_sided ? Cull::none : Cull::back,
                        [&](const ScreenTriangle& part) { cover.triangles.push_back(part); });
    }
    const Tile tile({0, 0, 32, 32});
    if (device == nullptr) {
        cover_exactly(tile, cover);
    } else {
        cover_possibly(tile, projection, cover);
    }
    return cover;
}

/// The ids of the triangles seen at a pixel, and -1 for the sky.
std::multiset<int> seen(const Cover& cover, int x, int y) {
    std::multiset<int> ids;
    for (const auto* list : {&cover.fragments, &cover.unbounded, &cover.sky}) {
        for (const Fragment& f : *list) {
            if (f.x == x && f.y == y)
                ids.insert(list == &cover.sky ? -1 : static_cast<int>(cover.triangles[f.triangle].id));
        }
    }
    return ids;
}

void expect_each_pixel_once(const Camera& camera, const std::vector<Corners>& triangles) {
    std::vector<int> times(1024);
    for (const Corners& triangle : triangles) {
        for (const Fragment& f : draw(camera, {triangle}).fragments) ++times[f.y * 32 + f.x];
    }
    EXPECT_EQ(std::ranges::count(times, 1), 1024);
}

TEST(Raster, TopAndLeftEdgesOwnTheirPixelCentres) {
    const Cover cover = draw(flat, {{{{0.5, 0.5, 1}, {5.5, 0.5, 1}, {5.5, 5.5, 1}}},
                                    {{{0.5, 0.5, 1}, {5.5, 5.5, 1}, {0.5, 5.5, 1}}}});
    EXPECT_EQ(cover.fragments.size(), 25U);
    EXPECT_EQ(seen(cover, 0, 0), std::multiset{0});
    EXPECT_EQ(seen(cover, 3, 3), std::multiset{0});  // The diagonal is the first triangle's left edge.
    EXPECT_EQ(seen(cover, 0, 4), std::multiset{1});
    EXPECT_EQ(seen(cover, 5, 2), std::multiset{-1});
}

TEST(Raster, VerticesSnapToEightBits) {
    const auto covers_column_3 = [](double left) {
        return seen(draw(flat, {{{{left, 0, 1}, {30, 0, 1}, {left, 30, 1}}}}), 3, 3).contains(0);
    };
    EXPECT_TRUE(covers_column_3(3.5 + 0.49 / 256));
    EXPECT_FALSE(covers_column_3(3.5 + 0.51 / 256));
}

TEST(Raster, SharedEdgeCoversEachPixelOnce) {
    std::mt19937 random(3);
    for (int i = 0; i < 40; ++i) {
        const auto half_pixels = [&](int low, int high) {
            return std::uniform_int_distribution(2 * low, 2 * high)(random) / 2.0;
        };
        const Vec3d hub{half_pixels(2, 30), half_pixels(2, 30), 1};
        const std::array<Vec3d, 4> rim{{{half_pixels(-9, -1), -9, 1},
                                        {41, half_pixels(-9, -1), 1},
                                        {half_pixels(33, 41), 41, 1},
                                        {-9, half_pixels(33, 41), 1}}};
        expect_each_pixel_once(
            flat,
            {{hub, rim[0], rim[1]}, {hub, rim[1], rim[2]}, {hub, rim[2], rim[3]}, {hub, rim[3], rim[0]}});
    }
}

/// From inside a closed solid, every face crosses the near plane or the guard band.
TEST(Raster, SharedEdgeCoversEachPixelOnceWhenClipped) {
    std::mt19937 random(4);
    for (int i = 0; i < 40; ++i) {
        std::array<Vec3d, 4> v{{{50, 50, 50}, {50, -50, -50}, {-50, 50, -50}, {-50, -50, 50}}};
        for (Vec3d& corner : v)
            corner = each(corner,
                          [&](double x) { return x + std::uniform_real_distribution(-12.0, 12.0)(random); });
        expect_each_pixel_once(
            deep, {{v[0], v[1], v[2]}, {v[0], v[1], v[3]}, {v[0], v[2], v[3]}, {v[1], v[2], v[3]}});
    }
}

TEST(Raster, TheNearPlaneCutsATriangle) {
    const Cover cover = draw(flat, {{{{0, 0, 0}, {32, 0, 1}, {0, 64, 0}}}});
    EXPECT_EQ(seen(cover, 15, 2), std::multiset{-1});
    EXPECT_EQ(seen(cover, 16, 2), std::multiset{0});
}

TEST(Raster, TheNearerWinsAndATieGoesToTheFirst) {
    const auto at_depth = [](double z) { return Corners{{{0, 0, z}, {30, 0, z}, {0, 30, z}}}; };
    EXPECT_EQ(seen(draw(flat, {at_depth(3), at_depth(2), at_depth(2), at_depth(4)}), 5, 5), std::multiset{1});
}

TEST(Raster, BackFacesAreCulledUnderEitherHandedness) {
    const Corners front{{{0, 0, 1}, {0, 30, 1}, {30, 0, 1}}};  // Its normal is -z, towards the camera.
    const Corners back{front[0], front[2], front[1]};
    Camera mirrored = flat;
    mirrored.right = -flat.right;
    for (const Camera& camera : {flat, mirrored}) {
        EXPECT_FALSE(draw(camera, {front}, false).fragments.empty());
        EXPECT_TRUE(draw(camera, {back}, false).fragments.empty());
    }
}

TEST(Raster, ATriangleWithNoAreaDrawsNothing) {
    EXPECT_TRUE(draw(flat, {{{{0.5, 0.5, 1}, {9.5, 9.5, 1}, {4.5, 4.5, 1}}}}).fragments.empty());
}

TEST(Rivals, BothSidesOfAnEdgeAndOfAnIntersectionCount) {
    const Tolerances device{.snap_pixels = 0.6 / 256, .float_ulps = 4};
    const double edge = 10.5 + 1.0 / 256;
    const Corners left{{{edge, -40, 2}, {edge, 80, 2}, {-80, 0, 2}}};
    const Corners right{{{edge, -40, 2}, {80, 0, 2}, {edge, 80, 2}}};
    const Corners behind{{{-50, -50, 9}, {150, -50, 9}, {-50, 150, 9}}};
    EXPECT_EQ(seen(draw(flat, {left}, true, &device), 10, 5), (std::multiset{-1, 0}));
    EXPECT_EQ(seen(draw(flat, {left, behind}, true, &device), 10, 5), (std::multiset{0, 1}));
    EXPECT_EQ(seen(draw(flat, {left, behind}, true, &device), 9, 5), std::multiset{0});
    EXPECT_EQ(seen(draw(flat, {behind, left, right}, true, &device), 10, 5),
              (std::multiset{1, 2}));  // No crack.

    const Corners through{{{-4.5, -50, 8}, {55.5, -50, 12}, {-4.5, 150, 8}}};  // At depth 9 in column 10.
    const Cover crossing = draw(flat, {behind, through}, true, &device);
    EXPECT_EQ(seen(crossing, 10, 5), (std::multiset{0, 1}));
    EXPECT_EQ(seen(crossing, 9, 5), std::multiset{1});
}

TEST(Rivals, GroundThatCrossesTheNearPlaneFarFromTheOriginKeepsItsBounds) {
    const Tolerances device{.snap_pixels = 0.6 / 256, .float_ulps = 4};
    Camera camera = deep;
    camera.position.x = 2e6;
    camera.near_plane = 1;
    const Cover cover =
        draw(camera, {{{{2e6 - 900, 100, 900}, {2e6 + 900, 100, 900}, {2e6, 100, -900}}}}, true, &device);
    EXPECT_GT(cover.fragments.size(), 300U);
    EXPECT_LT(cover.unbounded.size(), 100U);  // Three rows at the most, which lie near the horizon.
}

TEST(Rivals, ASliverIsUnboundedWhicheverWayItFaces) {
    const Tolerances device{.snap_pixels = 0.6 / 256, .float_ulps = 4};
    const Cover cover = draw(flat, {{{{0, 5.5, 1}, {20, 5.5, 1}, {10, 5.504, 1}}}}, false, &device);
    EXPECT_TRUE(cover.fragments.empty());
    EXPECT_EQ(seen(cover, 8, 5), (std::multiset{-1, 0}));
}

TEST(Rivals, ASliverMayShowThroughWhatHidesIt) {
    const Tolerances device{.snap_pixels = 0.6 / 256, .float_ulps = 4};
    const Corners wall{{{-50, -50, 1}, {150, -50, 1}, {-50, 150, 1}}};
    const Corners sliver{{{0, 5.5, 9}, {20, 5.5, 9}, {10, 5.504, 9.1}}};
    for (const Cover& cover :
         {draw(flat, {wall, sliver}, true, &device), draw(flat, {sliver, wall}, true, &device)}) {
        EXPECT_EQ(seen(cover, 8, 5), (std::multiset{0, 1}));
        EXPECT_EQ(seen(cover, 8, 6).size(), 1U);
    }
}

}  // namespace
}  // namespace gt

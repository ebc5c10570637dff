#include <gtest/gtest.h>

#include "render/rvt/page_reader.hpp"
#include "render/rvt/residency.hpp"

namespace gt {
namespace {

TEST(PageGrid, GivesTheWorkedSizes) {
    const PageGrid grid({.size = {100800, 30000, 1}});
    EXPECT_NEAR(100800 / grid.resolution(0).x, 1.538, 1e-3);
    EXPECT_EQ(grid.rows(0), 128);  // 76.2, up to a power of two.
    EXPECT_EQ(grid.top_level(), 8);
    EXPECT_EQ(grid.rows(8), 1);
    EXPECT_EQ(PageGrid({.size = {1, 1, 1}, .tile_size = 128}).page_side(), 136);
}

TEST(PageGrid, YawTurnsTheVolumeAboutItsOrigin) {
    const Vec2d uv =
        PageGrid({.origin = {10, 20, 0}, .size = {100, 50, 1}, .yaw = 90}).uv(Vec3<double, Ground>{0, 45, 7});
    EXPECT_DOUBLE_EQ(uv.x, 0.25);
    EXPECT_DOUBLE_EQ(uv.y, 0.2);
}

TEST(PageStorage, HeightStepsBy0Point78CentimetresIn512Metres) {
    WrittenBlock<double> written;
    written[0] = {.drawn = true, .height = 0.40};
    written[1] = {.drawn = true, .height = 0.38};
    const auto stored = store_heights(written, {.size = {1, 1, 51200}}, {}, {});
    EXPECT_NEAR(stored[0][0] * 51200, 0.781, 1e-3);
    EXPECT_EQ(stored[1][0], 0);
}

TEST(PageStorage, ColourIsRoundedOnTheSrgbSide) {
    WrittenBlock<double> written;
    written[0] = {.drawn = true, .surface = {0.5, 2, 0.001, 0, -1, 0.3}};
    const auto stored = store_surfaces(written, {.size = {1, 1, 1}}, {}, {})[0];
    EXPECT_DOUBLE_EQ(stored[0], srgb_to_linear(188.0 / 255));
    EXPECT_DOUBLE_EQ(stored[1], 1);
    EXPECT_DOUBLE_EQ(stored[2], 3.0 / 255 / 12.92);
    EXPECT_DOUBLE_EQ(stored[3], 128.0 / 255);  // Zero has no code.
    EXPECT_EQ(stored[4], 0);
}

TEST(PageGrid, ARoundedAspectHalvesTheShortSideFromTheRootOfTwo) {
    const auto rows = [](double aspect, bool rounded) {
        return PageGrid({.size = {aspect, 1, 1}, .tile_count = 16, .rounded_grid = rounded}).rows(0);
    };
    EXPECT_EQ(rows(1.41, true), 16);
    EXPECT_EQ(rows(1.42, true), 8);
    EXPECT_EQ(rows(1.99, false), 16);
    EXPECT_EQ(rows(100, true), 1);
}

TEST(PageStorage, YcocgIsLinearAndZeroCanHaveTheCode127) {
    WrittenBlock<double> written;
    written[0] = {.drawn = true, .surface = {1, 0.4, 0.2, 0, 1, 0.3, -0.1}};
    const auto stored = store_surfaces(
        written, {.size = {1, 1, 1}, .content = PageContent::ycocg, .normal_zero = 127}, {}, {})[0];
    EXPECT_NEAR(stored[0] * 255, 127.5, 0.501);        // (1 + 0.8 + 0.2) / 4
    EXPECT_DOUBLE_EQ(stored[1], (128.0 + 102) / 255);  // (1 - 0.2) / 2
    EXPECT_NEAR(stored[2] * 255, 128 - 25.5, 0.501);   // (0.8 - 1 - 0.2) / 4
    EXPECT_DOUBLE_EQ(stored[3], 127.0 / 255);
    EXPECT_DOUBLE_EQ(stored[4], 254.0 / 255);
    EXPECT_EQ(stored[6], 0);
}

TEST(Residency, WholeLevelsEnterThePoolCoarsestFirst) {
    const auto finest_with = [](int pool) {
        const PageGrid grid({.size = {1, 1, 1}, .tile_count = 4, .pool = pool});
        PageRequests requests(grid);
        for (const int column : {0, 1, 3})
            requests.request({0, column, 0});  // With two parents and the top: 6 pages.
        return requests.finest_resident_level();
    };
    EXPECT_EQ(finest_with(6), 0);
    EXPECT_EQ(finest_with(5), 1);
    EXPECT_EQ(finest_with(3), 1);
    EXPECT_EQ(finest_with(2), 2);
}

TEST(VirtualTexture, DrawsABlockOnceAndAtItsOwnLevel) {
    std::vector<double> texel_sizes;
    const Volume volume{
        .size = {640, 640, 100}, .tile_count = 4, .tile_size = 16, .storage = PageStorage::exact};
    VirtualTexture<double> texture(volume, Space::unreal, {}, {},
                                   [&](const Camera& page, Pixel, bool, WrittenBlock<double>& block) {
                                       texel_sizes.push_back(2 * page.half_extent.x / page.width);
                                       block.fill({.drawn = true, .height = 25});
                                   });
    PageReader reader(texture);
    EXPECT_EQ(reader.height({{0.01, 0.01}, 0.4}), 25);
    EXPECT_EQ(reader.height({{0.02, 0.02}, -3}), 25);
    EXPECT_EQ(reader.height({{0.01, 0.01}, 0.5}), 25);
    EXPECT_EQ(texel_sizes, (std::vector<double>{10, 20}));
    EXPECT_EQ(texture.pages_drawn(), 2);
}

}  // namespace
}  // namespace gt

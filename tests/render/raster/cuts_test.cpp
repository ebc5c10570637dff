#include "render/raster/cuts.hpp"

#include <gtest/gtest.h>

namespace gt::test {
namespace {

ScreenTriangle triangle_in_pixels(std::array<Vec2d, 3> corners) {
    ScreenTriangle triangle;
    for (std::size_t k = 0; k < 3; ++k)
        triangle.vertices[k] = {static_cast<int>(corners[k].x * subpixels),
                                static_cast<int>(corners[k].y * subpixels)};
    return triangle;
}

Projection frame_of_200() {
    Camera camera;
    camera.width = camera.height = 200;
    return Projection(camera);
}

TEST(Cuts, ACornerJustOutsideTheFrameLeavesASliverAlongAnEdge) {
    std::vector<Cut> thin;
    const double drift =
        drift_of(triangle_in_pixels({{{100, 50}, {200.02, 150}, {100, 150}}}), frame_of_200(), &thin);
    const auto is_thin = [&](Vec2d point) {
        return std::ranges::any_of(thin, [&](const Cut& cut) { return cut.holds(point, 0.005); });
    };
    EXPECT_LT(drift, 1e-4);
    EXPECT_TRUE(is_thin({150.005, 100}));
    EXPECT_FALSE(is_thin({149, 100}));
}

TEST(Cuts, ATriangleOverTheWholeFrameHasNone) {
    std::vector<Cut> thin;
    EXPECT_LT(drift_of(triangle_in_pixels({{{0, 0}, {400, 0}, {0, 400}}}), frame_of_200(), &thin), 1e-4);
    EXPECT_TRUE(thin.empty());
}

TEST(Cuts, AThinTriangleDriftsAsItsWidthShrinks) {
    const auto drift = [](double width) {
        return drift_of(triangle_in_pixels({{{0, 0}, {100, 100 - width}, {100, 100}}}), frame_of_200());
    };
    EXPECT_DOUBLE_EQ(drift(0.25), 4 * drift(1));
}

}  // namespace
}  // namespace gt::test

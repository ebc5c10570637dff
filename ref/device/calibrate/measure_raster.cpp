#include "device/calibrate/measure.hpp"

namespace gt::gl {
namespace {

Float4 corner(double x, double y, double w = 1) {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(w), 0};
}

/// A triangle with one edge near the centre of a pixel, square to an axis.
struct EdgeProbe {
    std::size_t pixel;
    double inside;  // How far the centre is within the edge; negative if outside.
};

}  // namespace

double measure_coverage(Bench& bench) {
    constexpr int width = 1024;
    constexpr int height = 256;
    constexpr int cell = 4;
    std::vector<Float4> corners;
    std::vector<EdgeProbe> edges;
    for (int y = cell / 2; y < height; y += cell) {
        for (int x = cell / 2; x < width; x += cell) {
            const double side = bench.random() < 0.5 ? -1 : 1;
            const bool upright = bench.random() < 0.5;
            const double gap = exp2(bench.random(-11, -3));  // Vulkan allows as few as 4 sub-pixel bits.
            const double inside = bench.random() < 0.5 ? gap : -gap;
            for (const Vec2d p : {Vec2d{-inside, -1}, Vec2d{-inside, 1}, Vec2d{1, 0}}) {
                corners.push_back(upright ? corner(x + 0.5 + side * p.x, y + 0.5 + p.y)
                                          : corner(x + 0.5 + p.y, y + 0.5 + side * p.x));
            }
            const Float4& rounded = corners[corners.size() - 2];
            edges.push_back({static_cast<std::size_t>(y * width + x),
                             side * (upright ? x + 0.5 - rounded[0] : y + 0.5 - rounded[1])});
        }
    }
    const std::vector<Float4> pixels = bench.rasterize(corners, width, height);
    double worst = 0;
    for (const EdgeProbe& edge : edges) {
        if ((pixels[edge.pixel][3] > 0) != (edge.inside > 0)) worst = max(worst, abs(edge.inside));
    }
    return worst;
}

double measure_interpolation(Bench& bench) {
    // Small, so that float32's share of the error, which float_ulps allows for, is small too.
    constexpr int side = 128;
    double worst = 0;
    for (const double radius : {2.0, 8.0, 32.0, 256.0}) {
        for (int repeat = 0; repeat < 4; ++repeat) {
            std::vector<Float4> corners;
            for (int n = 0; n < static_cast<int>(1024 / radius); ++n) {
                const Vec2d centre{bench.random(0, side), bench.random(0, side)};
                for (const double third : {0.0, 120.0, 240.0}) {
                    const double angle = third + bench.random(0, 90);
                    corners.push_back(corner(centre.x + radius * cos_degrees(angle),
                                             centre.y + radius * sin_degrees(angle), bench.random(1, 2)));
                }
            }
            const std::vector<Float4> pixels = bench.rasterize(corners, side, side);
            for (int n = 0; n < side * side; ++n) {
                const auto [x, y, unused, covered] = pixels[static_cast<std::size_t>(n)];
                const int column = n % side;
                const int row = n / side;
                if (covered > 0) worst = max(worst, max(abs(x - (column + 0.5)), abs(y - (row + 0.5))));
            }
        }
    }
    return worst;
}

}  // namespace gt::gl

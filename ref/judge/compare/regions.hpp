#pragma once

#include <cstdint>
#include <vector>

#include "image/image.hpp"

namespace gt {

/// Pixels that touch by an edge or a corner, and the box round them.
struct Region {
    Pixel corner;
    int width = 0;
    int height = 0;
    std::int64_t pixels = 0;
    Pixel worst;  // The first, in reading order, to hold `max`.
    double max = 0;
    double sum = 0;
};

enum class RegionOrder { largest, greatest_sum };

/// The first `count` regions, in that order, of the pixels whose error is above `tolerance`.
std::vector<Region> find_regions(const Plane& errors, int width, double tolerance, RegionOrder order,
                                 std::size_t count);

}  // namespace gt

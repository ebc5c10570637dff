#pragma once

#include <span>

#include "image/image.hpp"
#include "render/raster/cover.hpp"

namespace gt {

/// Where a frame's pixel lies in an image that holds a rectangle of the frame.
struct Window {
    Pixel corner;
    int stride = 0;

    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y - corner.y) * static_cast<std::size_t>(stride) +
               static_cast<std::size_t>(x - corner.x);
    }

    /// Calls visit(first, count, index) for each run of fragments that lie side by side.
    template <class Visit>
    void for_each_run(std::span<const Fragment> fragments, const Visit& visit) const {
        for (std::size_t first = 0, end = 0; first < fragments.size(); first = end) {
            end = first + 1;
            while (end < fragments.size() && fragments[end].x == fragments[end - 1].x + 1 &&
                   fragments[end].y == fragments[first].y)
                ++end;
            visit(first, end - first, index(fragments[first].x, fragments[first].y));
        }
    }
};

/// Copies the listed pixels from a tile's own image to their places in a row.
inline void pick_pixels(const Image& tile, const Window& window, std::span<const Pixel> pixels,
                        std::span<const std::size_t> places, Image& row) {
    for (std::size_t c = 0; c < row.channels.size(); ++c) {
        for (const std::size_t i : places)
            row.channels[c].values[i] = tile.channels[c].values[window.index(pixels[i].x, pixels[i].y)];
    }
}

}  // namespace gt

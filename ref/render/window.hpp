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

    /// Calls put(channel, i, index) for each channel of each fragment.
    template <class Put>
    void scatter(std::span<const Fragment> fragments, std::size_t channels, const Put& put) const {
        std::array<std::uint32_t, 128> at;
        for (std::size_t first = 0; first < fragments.size(); first += at.size()) {
            const std::size_t count = std::min(at.size(), fragments.size() - first);
            for (std::size_t i = 0; i < count; ++i)
                at[i] = static_cast<std::uint32_t>(index(fragments[first + i].x, fragments[first + i].y));
            for (std::size_t c = 0; c < channels; ++c) {
                for (std::size_t i = 0; i < count; ++i) put(c, first + i, at[i]);
            }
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

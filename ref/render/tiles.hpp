#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <mutex>

#include "render/bins.hpp"
#include "render/kernels.hpp"
#include "render/render.hpp"

/// What frames and bounds share: running tiles on threads, and placing their pixels in images.
namespace gt {

inline const Kernels& chosen_kernels(const RenderOptions& options) {
    const auto kernels = available_kernels();
    return *kernels[options.simd ? std::min(options.widest_kernels, kernels.size() - 1) : 0];
}

inline Image blank_frame(int width, int height) {
    Image image{width, height};
    for (const std::string_view name : frame_channels) image.add(std::string(name));
    return image;
}

inline Image blank_frame(const Camera& camera, const RenderOptions& options) {
    return options.pixels.empty() ? blank_frame(camera.width, camera.height)
                                  : blank_frame(static_cast<int>(options.pixels.size()), 1);
}

inline std::array<double, frame_channels.size()> sky_values(const Light& light) {
    std::array<double, frame_channels.size()> values{};
    for (int c = 0; c < 3; ++c) values[frame_layers.back().first + c] = light.sky[c];
    return values;
}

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

/// Calls draw(tile, places) for each tile with a wanted pixel; `places` are that tile's indices in
/// options.pixels.
template <class Draw>
void for_each_tile(const Bins& bins, const RenderOptions& options, const Draw& draw) {
    std::vector<std::vector<std::size_t>> places(bins.size());
    for (std::size_t i = 0; i < options.pixels.size(); ++i)
        places[bins.index_of(options.pixels[i])].push_back(i);

    std::mutex reporting;
    std::size_t done = 0;
    tbb::parallel_for(std::size_t{0}, bins.size(), [&](std::size_t tile) {
        if (options.pixels.empty() || !places[tile].empty())
            draw(tile, std::span<const std::size_t>(places[tile]));
        if (options.progress) {
            const std::scoped_lock lock(reporting);
            options.progress(static_cast<double>(++done) / static_cast<double>(bins.size()));
        }
    });
}

/// Copies the listed pixels from a tile's own image to their places in a row.
inline void pick_pixels(const Image& tile, const Window& window, std::span<const Pixel> pixels,
                        std::span<const std::size_t> places, Image& row) {
    for (std::size_t c = 0; c < row.channels.size(); ++c) {
        for (const std::size_t i : places)
            row.channels[c].values[i] = tile.channels[c].values[window.index(pixels[i].x, pixels[i].y)];
    }
}

}  // namespace gt

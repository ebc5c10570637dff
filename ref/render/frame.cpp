#include <bit>
#include <cassert>

#include "render/pipeline.hpp"
#include "render/probe_channels.hpp"
#include "render/tiles.hpp"

namespace gt {
namespace {

/// SplitMix64's finaliser.
std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31U);
}

/// The frame's hash is the sum of its pixels', so the order of tiles does not matter.
template <class Values>
std::uint64_t pixel_hash(const Fragment& pixel, const Values& value) {
    std::uint64_t hash =
        scramble(static_cast<std::uint64_t>(pixel.y) << 32U | static_cast<std::uint64_t>(pixel.x));
    for (std::size_t c = 0; c < frame_channels.size(); ++c) {
        const double v = value(c) + 0.0;  // Makes -0 into 0.
        hash = scramble(hash + (std::isnan(v) ? 1 : std::bit_cast<std::uint64_t>(v)));
    }
    return hash;
}

/// Gives the tile's hash, if one is asked for.
std::uint64_t draw_frame_tile(Pipeline<double>& pipeline, std::size_t tile, bool hashed, const Window& window,
                              Image& image) {
    std::uint64_t hash = 0;
    const Cover& cover = pipeline.cover(tile);
    const auto sky = sky_values(pipeline.geometry().scene().light);
    window.for_each_run(cover.sky, [&](std::size_t first, std::size_t count, std::size_t at) {
        for (std::size_t c = 0; c < sky.size(); ++c)
            std::fill_n(&image.channels[c].values[at], count, static_cast<float>(sky[c]));
        for (std::size_t i = 0; hashed && i < count; ++i)
            hash += pixel_hash(cover.sky[first + i], [&](std::size_t c) { return sky[c]; });
    });
    pipeline.shade(cover.fragments, [&](std::span<const Fragment> fragments, const Shaded& shaded) {
        window.for_each_run(fragments, [&](std::size_t first, std::size_t count, std::size_t at) {
            for (std::size_t c = 0; c < frame_channels.size(); ++c) {
                std::transform(&shaded.low[c][first], &shaded.low[c][first] + count,
                               &image.channels[c].values[at],
                               [](double v) { return static_cast<float>(v + 0.0); });
            }
        });
        for (std::size_t i = 0; hashed && i < fragments.size(); ++i)
            hash += pixel_hash(fragments[i], [&](std::size_t c) { return shaded.low[c][i]; });
    });
    return hash;
}

}  // namespace

Rendered render(const Scene& scene, const RenderOptions& options) {
    return render(scene, options, blank_frame(scene.camera, options));
}

Rendered render(const Scene& scene, const RenderOptions& options, Image frame) {
    Pipeline<double> pipeline(scene, {}, chosen_kernels(options), options.pixels);
    assert(frame.channels.size() == frame_channels.size());
    std::atomic<std::uint64_t> hash = 0;
    for_each_tile(pipeline.bins(), options, [&](std::size_t tile, std::span<const std::size_t> places) {
        if (places.empty()) {
            hash += draw_frame_tile(pipeline, tile, options.hash, {{0, 0}, frame.width}, frame);
            return;
        }
        thread_local Image own = blank_frame(tile_side, tile_side);
        const Rect& rect = pipeline.bins().tile(tile).rect;
        const Window window{{rect.left, rect.top}, tile_side};
        hash += draw_frame_tile(pipeline, tile, options.hash, window, own);
        pick_pixels(own, window, options.pixels, places, frame);
    });
    if (!options.probes.empty()) add_probe_channels(scene, options, frame);
    return {std::move(frame), hash, pipeline.pages_drawn()};
}

}  // namespace gt

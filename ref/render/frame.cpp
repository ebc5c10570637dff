#include <algorithm>
#include <atomic>
#include <bit>

#include "core/split_mix.hpp"
#include "render/draw/recorded.hpp"
#include "render/frame_image.hpp"
#include "render/pipeline.hpp"
#include "render/probe_channels.hpp"
#include "render/tiles.hpp"
#include "render/window.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

/// The frame's hash is the sum of its pixels', so the order of tiles does not matter.
template <class Values>
std::uint64_t pixel_hash(const Fragment& pixel, std::size_t channels, const Values& value) {
    std::uint64_t hash =
        split_mix(static_cast<std::uint64_t>(pixel.y) << 32U | static_cast<std::uint64_t>(pixel.x));
    for (std::size_t c = 0; c < channels; ++c) {
        const double v = value(c) + 0.0;  // Makes -0 into 0.
        hash = split_mix(hash + (std::isnan(v) ? 1 : std::bit_cast<std::uint64_t>(v)));
    }
    return hash;
}

/// The spare channels come last. Goldens of format 2 have none, so a golden hashes them apart.
std::size_t hashed_channels(const FrameLayout& layout) {
    return layout.channels().size() - std::ranges::count_if(layout.channels(), is_spare_channel);
}

/// Gives the tile's hash, over its first `hashed` channels.
std::uint64_t draw_frame_tile(Pipeline<double>& pipeline, std::size_t tile, std::size_t hashed,
                              const Window& window, Image& image) {
    std::uint64_t hash = 0;
    const Cover& cover = pipeline.cover(tile);
    const Backdrop sky(pipeline.layout(), pipeline.geometry().scene());
    window.for_each_run(cover.sky, [&](std::size_t first, std::size_t count, std::size_t at) {
        for (std::size_t c = 0; c < sky.channels(); ++c) {
            for (std::size_t i = 0; i < count; ++i)
                image.channels[c].values[at + i] = static_cast<float>(sky.at(c, cover.sky[first + i]));
        }
        for (std::size_t i = 0; hashed > 0 && i < count; ++i)
            hash += pixel_hash(cover.sky[first + i], hashed,
                               [&](std::size_t c) { return sky.at(c, cover.sky[first + i]); });
    });
    pipeline.shade(cover.fragments, [&](std::span<const Fragment> fragments, const Shaded& shaded) {
        window.for_each_run(fragments, [&](std::size_t first, std::size_t count, std::size_t at) {
            for (std::size_t c = 0; c < sky.channels(); ++c) {
                std::transform(&shaded.low[c][first], &shaded.low[c][first] + count,
                               &image.channels[c].values[at],
                               [](double v) { return static_cast<float>(v + 0.0); });
            }
        });
        for (std::size_t i = 0; hashed > 0 && i < fragments.size(); ++i)
            hash += pixel_hash(fragments[i], hashed, [&](std::size_t c) { return shaded.low[c][i]; });
    });
    return hash;
}

}  // namespace

FrameTiles::FrameTiles(const Scene& scene, const RenderOptions& options)
    : pipeline_(std::make_shared<Pipeline<double>>(scene, Tolerances{}, options)) {}

const Image& FrameTiles::at(Pixel pixel) const {
    thread_local Image own;
    const std::size_t tile = pipeline_->bins().index_of(pixel);
    const Rect rect = pipeline_->bins().tile(tile).rect;
    fit_frame(own, pipeline_->layout(), rect.width(), rect.height());
    draw_frame_tile(*pipeline_, tile, 0, {{rect.left, rect.top}, rect.width()}, own);
    return own;
}

Rendered render(const Scene& scene, const RenderOptions& options) { return render(scene, options, Image{}); }

Rendered render(const Scene& scene, const RenderOptions& options, Image frame) {
    Pipeline<double> pipeline(scene, {}, options);
    fit_frame(frame, pipeline.layout(), scene.camera, options);
    const std::size_t hashed = options.hash ? hashed_channels(frame_layout(scene)) : 0;
    std::atomic<std::uint64_t> hash = 0;
    for_each_tile(pipeline.bins(), options, [&](std::size_t tile, std::span<const std::size_t> places) {
        if (places.empty()) {
            hash += draw_frame_tile(pipeline, tile, hashed, {{0, 0}, frame.width}, frame);
            return;
        }
        thread_local Image own;
        fit_frame(own, pipeline.layout(), tile_side, tile_side);
        const Rect& rect = pipeline.bins().tile(tile).rect;
        const Window window{{rect.left, rect.top}, tile_side};
        hash += draw_frame_tile(pipeline, tile, hashed, window, own);
        pick_pixels(own, window, options.pixels, places, frame);
    });
    if (!options.probes.empty()) add_probe_channels(scene, options, frame);
    return {std::move(frame), hash, pipeline.pages_drawn()};
}

}  // namespace gt

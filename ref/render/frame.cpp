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

void put_rows(const Window& window, std::span<const Fragment> fragments, std::span<const Shaded::Row> rows,
              Image& image) {
    window.scatter(fragments, image.channels.size(), [&](std::size_t c, std::size_t i, std::size_t at) {
        image.channels[c].values[at] = static_cast<float>(rows[c][i] + 0.0);
    });
}

/// Gives the tile's hash, over its first `hashed` channels.
std::uint64_t draw_frame_tile(Pipeline<double>& pipeline, std::size_t tile, std::size_t hashed,
                              const Window& window, Image& image, Bounds* inner = nullptr) {
    std::uint64_t hash = 0;
    const Cover& cover = pipeline.cover(tile);
    const Backdrop sky(pipeline.layout(), pipeline.geometry().scene());
    const auto put_sky = [&](Image& into) {
        window.scatter(cover.sky, sky.channels(), [&](std::size_t c, std::size_t i, std::size_t at) {
            into.channels[c].values[at] = static_cast<float>(sky.at(c, cover.sky[i]));
        });
    };
    put_sky(image);
    if (inner != nullptr) {
        put_sky(inner->low);
        put_sky(inner->high);
    }
    for (std::size_t i = 0; hashed > 0 && i < cover.sky.size(); ++i)
        hash += pixel_hash(cover.sky[i], hashed, [&](std::size_t c) { return sky.at(c, cover.sky[i]); });
    pipeline.shade(cover.fragments, [&](std::span<const Fragment> fragments, const Shaded& shaded) {
        put_rows(window, fragments, shaded.low, image);
        if (inner != nullptr) {
            put_rows(window, fragments, shaded.inner != nullptr ? shaded.inner->low : shaded.low, inner->low);
            put_rows(window, fragments, shaded.inner != nullptr ? shaded.inner->high : shaded.low,
                     inner->high);
        }
        for (std::size_t i = 0; hashed > 0 && i < fragments.size(); ++i)
            hash += pixel_hash(fragments[i], hashed, [&](std::size_t c) { return shaded.low[c][i]; });
    });
    return hash;
}

}  // namespace

bool has_inner_ranges(const Scene& scene, const Tolerances& device) {
    // These two filters are not the reference's, whose value need not lie within their bounds.
    if (uses_anisotropy(scene) || device.lod_formula == LodFormula::ellipse) return false;
    return !pages_are_read(scene) &&
           std::ranges::none_of(draws_of(scene), [](const Draw& draw) { return draw.passes.empty(); });
}

FrameTiles::FrameTiles(const Scene& scene, const RenderOptions& options, const Tolerances* inner)
    : pipeline_(std::make_shared<Pipeline<double>>(scene, inner != nullptr ? *inner : Tolerances{}, options,
                                                   Onlookers{.inner = inner != nullptr})) {}

const Image& FrameTiles::at(Pixel pixel, Bounds* inner) const {
    thread_local Image own;
    const std::size_t tile = pipeline_->bins().index_of(pixel);
    const Rect rect = pipeline_->bins().tile(tile).rect;
    fit_frame(own, pipeline_->layout(), rect.width(), rect.height());
    if (inner != nullptr) {
        for (Image* side : {&inner->low, &inner->high})
            fit_frame(*side, pipeline_->layout(), rect.width(), rect.height());
    }
    draw_frame_tile(*pipeline_, tile, 0, {{rect.left, rect.top}, rect.width()}, own, inner);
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

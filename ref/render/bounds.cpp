#include <limits>

#include "core/parallel.hpp"
#include "render/draw/recorded.hpp"
#include "render/frame_image.hpp"
#include "render/pipeline.hpp"
#include "render/tiles.hpp"
#include "render/window.hpp"

namespace gt {
namespace {

using BoundsPipeline = Pipeline<Interval<double>>;

/// Each pixel's bounds are the hull of those of all that it might show.
void draw_bounds_tile(BoundsPipeline& pipeline, std::size_t tile, const Tile& wanted, const Window& window,
                      Bounds& bounds) {
    const Rect& rect = wanted.rect;
    const Scene& scene = pipeline.geometry().scene();
    const Backdrop sky(pipeline.layout(), scene);
    std::vector<float*> low(sky.channels());
    std::vector<float*> high(sky.channels());
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const float empty = pipeline.lost() ? -infinity : infinity;
    for (std::size_t c = 0; c < sky.channels(); ++c) {
        low[c] = bounds.low.channels[c].values.data();
        high[c] = bounds.high.channels[c].values.data();
        for (int y = rect.top; y < rect.bottom; ++y) {
            std::fill_n(low[c] + window.index(rect.left, y), rect.width(), empty);
            std::fill_n(high[c] + window.index(rect.left, y), rect.width(), -empty);
        }
    }
    // Rounding to float keeps order, so a float within the doubles' bounds is within these.
    const auto include = [&](std::size_t c, std::size_t at, double least, double most) {
        const auto a = static_cast<float>(least);
        const auto b = static_cast<float>(most);
        low[c][at] = low[c][at] < a ? low[c][at] : a;
        high[c][at] = high[c][at] > b ? high[c][at] : b;
    };

    const Cover& cover = pipeline.cover(tile, wanted);
    window.scatter(cover.sky, sky.channels(), [&](std::size_t c, std::size_t i, std::size_t at) {
        const double value = sky.at(c, cover.sky[i]);
        include(c, at, value, value);
    });
    for (const Fragment& fragment : cover.unbounded) {
        const std::size_t at = window.index(fragment.x, fragment.y);
        const int owner = pipeline.geometry().owner(cover.triangles[fragment.triangle].id);
        const int object = pipeline.geometry().draw(owner).object;
        include(0, at, object, object);
        for (std::size_t c = 1; c < sky.channels(); ++c) include(c, at, -infinity, infinity);
    }
    pipeline.shade(cover.fragments, [&](std::span<const Fragment> fragments, const Shaded& shaded) {
        window.scatter(fragments, sky.channels(), [&](std::size_t c, std::size_t i, std::size_t at) {
            include(c, at, shaded.low[c][i], shaded.high[c][i]);
        });
    });
}

/// A tile's bounds in this thread's own images, valid until its next call.
const Bounds& draw_bounds_apart(BoundsPipeline& pipeline, std::size_t tile, const Tile& wanted) {
    thread_local Bounds own;
    const Rect& rect = wanted.rect;
    for (Image* side : {&own.low, &own.high})
        fit_frame(*side, pipeline.layout(), rect.width(), rect.height());
    draw_bounds_tile(pipeline, tile, wanted, {{rect.left, rect.top}, rect.width()}, own);
    return own;
}

}  // namespace

Bounds render_bounds(const Scene& scene, const Tolerances& tolerances, const RenderOptions& options) {
    BoundsPipeline pipeline(scene, tolerances, options);
    Bounds bounds;
    for (Image* side : {&bounds.low, &bounds.high})
        fit_frame(*side, pipeline.layout(), scene.camera, options);
    for_each_tile(pipeline.bins(), options, [&](std::size_t tile, std::span<const std::size_t> places) {
        if (places.empty()) {
            draw_bounds_tile(pipeline, tile, pipeline.bins().tile(tile), {{0, 0}, scene.camera.width},
                             bounds);
            return;
        }
        const Bounds& own = draw_bounds_apart(pipeline, tile, pipeline.bins().tile(tile));
        const Rect& rect = pipeline.bins().tile(tile).rect;
        const Window window{{rect.left, rect.top}, rect.width()};
        pick_pixels(own.low, window, options.pixels, places, bounds.low);
        pick_pixels(own.high, window, options.pixels, places, bounds.high);
    });
    return bounds;
}

void stream_bounds(const Scene& scene, const Tolerances& tolerances, const RenderOptions& options,
                   const std::function<void(Pixel corner, const Bounds& tile)>& visit,
                   const ChoosePixels& choose) {
    RenderOptions whole = options;
    whole.pixels = {};
    BoundsPipeline pipeline(scene, tolerances, whole);
    for_each_tile(pipeline.bins(), whole, [&](std::size_t tile, std::span<const std::size_t> /*places*/) {
        const Rect& rect = pipeline.bins().tile(tile).rect;
        // The tiles are this thread's own, so it must not take up another while it waits in a loop.
        run_isolated([&] {
            Tile wanted(rect, !choose);
            for (const int i : choose ? choose({rect.left, rect.top}) : std::span<const int>())
                wanted.want(rect.left + i % rect.width(), rect.top + i / rect.width());
            visit({rect.left, rect.top}, draw_bounds_apart(pipeline, tile, wanted));
        });
    });
}

}  // namespace gt

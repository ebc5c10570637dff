#pragma once

#include "render/draw/recorded.hpp"
#include "render/pipeline.hpp"
#include "render/raster/cover_order.hpp"

/// The members of Pipeline for draws that blend, or for another reason need each pixel's fragments in order.
namespace gt {

/// Draws over `work.composited`.
template <class Value>
void Pipeline<Value>::composite(const Drawing& drawing, std::size_t tile, const Tile& area, Workspace& work) {
    const DrawTarget& target = *geometry_.scene().target;
    work.held.assign(static_cast<std::size_t>(work.rect.width()) * work.rect.height(), {});
    for_each_wanted(area, [&](int x, int y, std::size_t at) {
        const auto pixel = static_cast<std::size_t>(y) * projection_.camera().width + x;
        work.held[at].tests = {target.depth_at(pixel), target.stencil_at(pixel)};
    });

    std::vector<ScreenTriangle>& triangles = work.cover.triangles;
    const auto owner_of = [&](const ScreenTriangle& triangle) { return geometry_.owner(triangle.id); };
    drawing.geometry.set_up(drawing.bins->triangles(tile), projection_, triangles);
    std::ranges::stable_partition(
        triangles, [&](const ScreenTriangle& t) { return drawing.mergings[owner_of(t) + 1].replaces_all; });

    std::vector<PageReader<Value>> readers(textures_.begin(), textures_.end());
    Compositor compositor(area, projection_, is_interval<Value> ? &materials_.device : nullptr,
                          work.composited, work.held);
    for (std::uint32_t first = 0, end = 0; first < triangles.size(); first = end) {
        const int owner = owner_of(triangles[first]);
        while (end < triangles.size() && owner_of(triangles[end]) == owner) ++end;
        Compositor::Shader shader;
        shader.shade = [&](std::span<const Fragment> fragments, const Sink& sink) {
            std::vector<Fragment> named;
            run(drawing, {.weights = weights_channel_, .readers = readers}, fragments, projection_, work,
                [&](std::span<const Fragment> batch, const Shaded& shaded) {
                    named.assign(batch.begin(), batch.end());
                    for (Fragment& fragment : named) fragment.triangle = work.triangle_of(fragment);
                    sink(named, shaded);
                });
        };
        if (const ShaderDraw* draw = drawing.draw_of(owner); draw != nullptr && draw->may_discard()) {
            shader.find_discarded = [&, draw](std::span<const Fragment> fragments, const auto& visit) {
                work.sort_by_owner(drawing, fragments, projection_);
                draw->find_discarded(work.patch(drawing, projection_), work.sorted,
                                     [&](const Fragment& f, bool surely) {
                                         visit({f.x, f.y, work.triangle_of(f)}, surely);
                                     });
            };
        }
        compositor.draw(std::span(triangles).first(end), first, drawing.mergings[owner + 1], shader);
    }
}

template <class Value>
void Pipeline<Value>::cover_in_order(std::size_t tile, const Tile& area, Workspace& work) {
    const Backdrop backdrop(layout_, geometry_.scene());
    const std::size_t channels = backdrop.channels();
    const auto fragment_at = [](int x, int y, std::uint32_t triangle = 0) {
        return Fragment{static_cast<std::int16_t>(x), static_cast<std::int16_t>(y), triangle};
    };
    work.rect = area.rect;
    work.composited.resize(channels * area.rect.width() * area.rect.height());
    for_each_wanted(area, [&](int x, int y, std::size_t at) {
        for (std::size_t c = 0; c < channels; ++c)
            work.composited[at * channels + c] = backdrop.at(c, fragment_at(x, y));
    });
    composite(shaders_.frame(), tile, area, work);

    Cover& cover = work.cover;
    cover.fragments.clear();
    cover.sky.clear();
    cover.unbounded.clear();
    const auto channel_of = [&](std::string_view name) {
        return static_cast<std::size_t>(std::ranges::find(layout_.channels(), name) -
                                        layout_.channels().begin());
    };
    const std::size_t depth = channel_of(DrawTarget::depth_channel);
    const std::size_t stencil = channel_of(DrawTarget::stencil_channel);
    for_each_wanted(area, [&](int x, int y, std::size_t at) {
        const Compositor::Held& held = work.held[at];
        (held.triangle ? cover.fragments : cover.sky).push_back(fragment_at(x, y, held.triangle.value_or(0)));
        if (depth < channels) work.composited[at * channels + depth] = held.tests.depth;
        if (stencil < channels) work.composited[at * channels + stencil] = held.tests.stencil;
    });
}

template <class Value>
void Pipeline<Value>::give_composited(std::span<const Fragment> fragments, Workspace& work,
                                      const Sink& sink) const {
    const std::size_t channels = layout_.channels().size();
    Shaded& shaded = work.shaded;
    shaded.inner = nullptr;
    shaded.low.resize(std::max(channels, shaded.low.size()));
    shaded.high.resize(shaded.low.size());
    for (std::size_t first = 0; first < fragments.size(); first += batch_size) {
        const auto batch = fragments.subspan(first, std::min(batch_size, fragments.size() - first));
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const Interval<double>* values =
                &work.composited[channels * work.pixel_of(batch[i].x, batch[i].y)];
            for (std::size_t c = 0; c < channels; ++c) {
                shaded.low[c][i] = values[c].lo;
                shaded.high[c][i] = values[c].hi;
            }
        }
        sink(batch, shaded);
    }
}

/// An earlier pass's target has four channels, which follow the geometry's.
template <class Value>
void Pipeline<Value>::paint_in_order(const Drawing& drawing, std::size_t tile,
                                     std::span<Interval<double>> values, Workspace& work) {
    constexpr std::size_t channels = geometry_channels + 4;
    const std::size_t pixels = values.size() / 4;
    work.rect = drawing.bins->tile(tile).rect;
    work.composited.assign(channels * pixels, 0);
    for (std::size_t at = 0; at < pixels; ++at)
        std::copy_n(&values[4 * at], 4, &work.composited[channels * at + geometry_channels]);
    composite(drawing, tile, drawing.bins->tile(tile), work);
    for (std::size_t at = 0; at < pixels; ++at)
        std::copy_n(&work.composited[channels * at + geometry_channels], 4, &values[4 * at]);
}

}  // namespace gt

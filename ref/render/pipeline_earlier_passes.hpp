#pragma once

#include <limits>

#include "render/pipeline.hpp"

/// The members of Pipeline that draw earlier passes and the ground buffers.
namespace gt {

template <class Value>
void Pipeline<Value>::trace_earlier_passes(int owner, Pixel pixel, Recorder& recorder) {
    for (const Drawing* drawing : shaders_.earlier_passes(owner)) {
        const std::size_t index = drawing->bins->index_of(pixel);
        Tile tile(drawing->bins->tile(index).rect, false);
        tile.want(pixel.x, pixel.y);
        Workspace work;
        work.find_cover(*drawing, drawing->bins->triangles(index), projection_, tile);
        run(*drawing, {.recorder = &recorder}, work.cover.fragments, projection_, work,
            [](auto, const auto&) {});
    }
}

template <class Value>
void Pipeline<Value>::paint_tile(const Drawing& drawing, std::size_t tile, std::size_t first,
                                 std::span<Interval<double>> values) {
    Workspace work;  // The frame's is in use, and so is that of each pass that waits for this one.
    if (!drawing.mergings.empty()) return paint_in_order(drawing, tile, values, work);
    const Rect& rect = drawing.bins->tile(tile).rect;
    work.find_cover(drawing, drawing.bins->triangles(tile), projection_, drawing.bins->tile(tile));
    std::vector<bool> set(static_cast<std::size_t>(rect.width()) * rect.height());
    const std::size_t channels = values.size() / set.size();
    const auto index = [&](const Fragment& f) {
        return static_cast<std::size_t>(f.y - rect.top) * rect.width() + f.x - rect.left;
    };
    const auto write = [&](const Fragment& fragment, const auto& value_of) {
        const std::size_t at = index(fragment);
        for (std::size_t c = 0; c < channels; ++c) {
            Interval<double>& value = values[at * channels + c];
            value = set[at] ? hull(value, value_of(first + c)) : value_of(first + c);
        }
        set[at] = true;
    };
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const Fragment& fragment : work.cover.sky) set[index(fragment)] = true;
    for (const Fragment& fragment : work.cover.unbounded)
        write(fragment, [&](std::size_t) { return Interval(-infinity, infinity); });
    std::vector<PageReader<Value>> readers(textures_.begin(), textures_.end());
    run(drawing, {.pass = drawing.pass, .readers = readers}, work.cover.fragments, projection_, work,
        [&](std::span<const Fragment> fragments, const Shaded& shaded) {
            for (std::size_t i = 0; i < fragments.size(); ++i)
                write(fragments[i], [&](std::size_t c) {
                    return Interval(shaded.low[c][i], (is_interval<Value> ? shaded.high : shaded.low)[c][i]);
                });
        });
}

}  // namespace gt

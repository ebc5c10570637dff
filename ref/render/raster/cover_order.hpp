#pragma once

#include "render/raster/cover.hpp"

namespace gt {

/// Which of the triangles over a pixel shows. With no depth test, the last drawn does.
enum class Winner { nearest, last };

/// Calls visit(x, y, index in the tile) for each wanted pixel, down strips four pixels wide. A pack of them
/// is then a block, which needs fewer layers, levels and lines of the cache than a row would.
template <class Visit>
void for_each_wanted(const Tile& tile, const Visit& visit) {
    constexpr int strip_width = 4;
    constexpr int strip_height = 32;
    const Rect& rect = tile.rect;
    for (int top = rect.top; top < rect.bottom; top += strip_height) {
        for (int left = rect.left; left < rect.right; left += strip_width) {
            const Rect strip = intersect({left, top, left + strip_width, top + strip_height}, rect);
            for (int y = strip.top; y < strip.bottom; ++y) {
                for (int x = strip.left; x < strip.right; ++x) {
                    if (tile.wants(x, y)) visit(x, y, (y - rect.top) * rect.width() + x - rect.left);
                }
            }
        }
    }
}

void cover_exactly(const Tile& tile, Winner winner, Cover& cover);
void cover_possibly(const Tile& tile, const Projection& projection, Winner winner, Cover& cover);

}  // namespace gt

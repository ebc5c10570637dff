#include "render/draw/screen_buffer.hpp"

#include <algorithm>

namespace gt {

ScreenBuffer::ScreenBuffer(const Bins& bins, Pixel size, std::size_t channels, bool wide, Painter painter)
    : bins_(bins),
      size_(size),
      channels_(channels),
      wide_(wide),
      painter_(std::move(painter)),
      tiles_(bins.size()),
      whole_tiles_(bins.size()) {}

const std::array<float, 2>* ScreenBuffer::stored(Pixel pixel) const {
    const std::size_t index = bins_.index_of(pixel);
    const Rect& rect = bins_.tile(index).rect;
    const bool whole = !bins_.tile(index).wants(pixel.x, pixel.y);
    Stored& tile = (whole ? whole_tiles_ : tiles_)[index];
    if (!tile.drawn.load(std::memory_order_acquire)) {
        const std::scoped_lock lock(tile.drawing);
        if (tile.values.empty()) {
            std::vector<Range> values(channels_ * rect.width() * rect.height(), 0.0);
            painter_(index, whole, values);
            tile.values.resize(values.size());
            std::ranges::transform(values, tile.values.begin(), [](const Range& value) {
                return std::array{static_cast<float>(value.lo), static_cast<float>(value.hi)};
            });
        }
        tile.drawn.store(true, std::memory_order_release);
    }
    return &tile.values[channels_ * ((pixel.y - rect.top) * rect.width() + pixel.x - rect.left)];
}

ScreenBuffer::Range ScreenBuffer::value(Pixel pixel, std::size_t channel) const {
    const auto [low, high] = stored(pixel)[channel];
    return {low, high};
}

const TexelSource* ScreenBuffer::as_texture(std::size_t first, bool rows_run_up) {
    return &views_.emplace_back(*this, first, rows_run_up);
}

std::array<ScreenBuffer::Range, 4> ScreenBuffer::View::texel(int x, int y) const {
    const std::array<float, 2>* const values =
        buffer_.stored({x, rows_run_up_ ? buffer_.size_.y - 1 - y : y}) + first_;
    std::array<Range, 4> texel;
    for (std::size_t c = 0; c < 4; ++c) texel[c] = {values[c][0], values[c][1]};
    return texel;
}

}  // namespace gt

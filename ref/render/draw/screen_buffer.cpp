#include "render/draw/screen_buffer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gt {
namespace {

/// The distance between halves of this size.
double half_step(double x) { return std::ldexp(1.0, std::max(std::ilogb(max(abs(x), 1e-9)), -14) - 10); }

}  // namespace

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

ScreenBuffer::Range as_written(const ScreenBuffer::Range& value, TargetStorage storage,
                               const Tolerances* device) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr double largest_half = 65504;
    if (storage == TargetStorage::single) return value;
    if (storage == TargetStorage::unorm8)
        return device != nullptr ? quantize(value, 255, device->unorm_write_codes)
                                 : quantize(value.lo, 255, 0);
    if (!(abs(value).hi <= largest_half))
        return device != nullptr ? ScreenBuffer::Range(-infinity, infinity) : value.lo * infinity;
    if (device == nullptr) return std::nearbyint(value.lo / half_step(value.lo)) * half_step(value.lo);
    return {floor(value.lo / half_step(value.lo)) * half_step(value.lo),
            -floor(-value.hi / half_step(value.hi)) * half_step(value.hi)};
}

}  // namespace gt

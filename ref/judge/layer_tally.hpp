#pragma once

#include <cstdint>
#include <vector>

#include "image/frame.hpp"
#include "judge/layer_error.hpp"
#include "judge/under_test.hpp"
#include "render/render.hpp"

namespace gt {

/// One rectangle of a frame. All are of its size.
struct JudgedTile {
    Pixel corner;
    const Image& reference;
    const Bounds& bounds;
    const Image& capture;
    bool allows_undefined_nan = false;  // As JudgeOptions has it.
};

/// Holds one layer of a capture against its bounds, a tile at a time, and keeps count.
class LayerTally {
public:
    explicit LayerTally(FrameLayer layer) : layer_(std::move(layer)) {}

    /// Gives each pixel's excess, which is its worst channel's, and whether it is undecided.
    void add(const JudgedTile& tile, std::vector<double>& excesses, PixelMask& undecided);

    void merge(const LayerTally& other);
    LayerVerdict verdict() const;

private:
    FrameLayer layer_;
    std::int64_t pixels_ = 0;
    std::int64_t outside_ = 0;
    std::int64_t not_finite_ = 0;
    std::int64_t undecided_ = 0;
    Histogram half_widths_;
    Histogram room_used_;
    ErrorTally errors_;
};

/// The layer's worst channel at a pixel, whose bounds are at `in_bounds`.
Offender worst_channel(const FrameLayer& layer, const Image& capture, Pixel pixel, const Bounds& bounds,
                       std::size_t in_bounds);

}  // namespace gt

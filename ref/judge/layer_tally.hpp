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
    const Bounds& bounds;  // Of the listed pixels.
    const Image& capture;
    std::span<const int> bounded;       // The others are known to be inside their bounds.
    std::span<const int> sample;        // Those of them that stand for all, in figures of the bounds.
    bool allows_undefined_nan = false;  // As JudgeOptions has it.
};

/// Holds one layer of a capture against its bounds, a tile at a time, and keeps count.
class LayerTally {
public:
    explicit LayerTally(FrameLayer layer) : layer_(std::move(layer)) {}

    /// Gives each pixel's excess, which is its worst channel's, and which of the sample are undecided.
    void add(const JudgedTile& tile, std::vector<double>& excesses, PixelMask& undecided);

    void merge(const LayerTally& other);
    LayerVerdict verdict() const;

private:
    FrameLayer layer_;
    std::int64_t sampled_ = 0;
    std::int64_t outside_ = 0;
    std::int64_t not_finite_ = 0;
    std::int64_t undecided_ = 0;
    Histogram half_widths_;
    Histogram room_used_;
    ErrorTally errors_;
};

/// Marks the pixels at which the layer is not within `inner`.
void mark_unsettled(const FrameLayer& layer, const Image& capture, const Bounds& inner, PixelMask& unsettled);

/// The layer's worst channel at a pixel, whose bounds are at `in_bounds`.
Offender worst_channel(const FrameLayer& layer, const Image& capture, Pixel pixel, const Bounds& bounds,
                       std::size_t in_bounds);

}  // namespace gt

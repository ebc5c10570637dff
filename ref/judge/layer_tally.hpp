#pragma once

#include <cstdint>
#include <vector>

#include "image/frame.hpp"
#include "image/true_range.hpp"
#include "judge/histogram.hpp"
#include "judge/verdict.hpp"
#include "render/render.hpp"

namespace gt {

/// Holds one layer of a capture against its bounds, pixel by pixel, and keeps count.
class LayerTally {
public:
    LayerTally(const FrameLayer& layer, const Image& reference, const Image& capture);

    struct Finding {
        double excess = 0;  // Of the pixel's worst channel.
        bool undecided = false;
    };

    /// Pixel `index` of the frame is pixel `in_bounds` of `bounds`.
    Finding add(std::size_t index, const Bounds& bounds, std::size_t in_bounds);

    /// That worst channel, without counting it.
    Offender offender(std::size_t index, const Bounds& bounds, std::size_t in_bounds) const;

    void merge(const LayerTally& other);

    /// All but its `error`.
    LayerVerdict verdict() const;

private:
    struct Source {
        std::size_t channel;  // In the frame.
        const Channel* captured;
        const Plane* expected;
    };

    std::vector<Source> sources_;
    const Plane* objects_;
    LayerKind kind_;
    double widest_;  // The half-width above which a pixel is undecided.

    std::int64_t outside_ = 0;
    std::int64_t not_finite_ = 0;
    std::int64_t undecided_ = 0;
    Histogram half_widths_;
    Histogram room_used_;
};

}  // namespace gt

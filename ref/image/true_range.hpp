#pragma once

#include "image/image.hpp"

namespace gt {

struct ValueRange {
    double low = 0;
    double high = 0;
};

/// The values that the shader may have written, given the finite one that a capture holds at `index`.
/// It allows for each rounding in the channel's history or, with no history, for its precision. The end
/// codes of an integer format may have been clamped, so the range is open on that side. Floats are exact.
ValueRange true_range(const Channel& captured, std::size_t index);

}  // namespace gt

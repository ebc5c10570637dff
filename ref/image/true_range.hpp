#pragma once

#include "image/image.hpp"

namespace gt {

struct ValueRange {
    double low = 0;
    double high = 0;
};

/// Whether it holds the very floats that the shader wrote.
bool is_exact(const Channel& captured);

/// The values that the shader may have written, given the finite one that a capture holds at `index`.
/// It allows for each rounding in the channel's history or, with no history, for its precision. The end
/// codes of an integer format may have been clamped, so the range is open on that side.
ValueRange true_range(const Channel& captured, std::size_t index);

}  // namespace gt

#pragma once

#include <optional>

#include "image/layers.hpp"

namespace gt {

struct UnitLengthTest {
    std::optional<Encoding> encoding;  // None if no encoding gives unit vectors.
    double length_error = 0;           // The median of |length - 1| under the best encoding.
};

/// Finds the encoding under which a three-channel layer's vectors have length 1: n itself, or (n + 1) / 2
/// with or without a curve. Empty sky is left out.
UnitLengthTest test_unit_length(const ImageLayer& layer);

}  // namespace gt

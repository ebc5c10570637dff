#pragma once

#include <optional>
#include <string_view>

#include "image/layers.hpp"

namespace gt {

/// How an image holds a normal n.
enum class NormalEncoding {
    plain,         // n
    biased,        // (n + 1) / 2
    biased_srgb,   // The sRGB curve of that: the tool that saved it took it for a colour.
    biased_gamma,  // That to the power 1 / 2.2.
    biased_undone  // That with an sRGB curve taken off that was never put on.
};

std::string_view describe(NormalEncoding encoding);

double decode_normal_value(NormalEncoding encoding, double stored);

struct UnitLengthTest {
    std::optional<NormalEncoding> encoding;  // None if no encoding gives unit vectors.
    double length_error = 0;                 // The median of |length - 1| under the best encoding.
};

/// Finds the encoding under which a three-channel layer's vectors have length 1. Empty sky is left out.
UnitLengthTest test_unit_length(const ImageLayer& layer);

}  // namespace gt

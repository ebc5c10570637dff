#pragma once

#include <string_view>

#include "image/image.hpp"

/// The sRGB curve on whole planes, in single precision: for pictures and comparisons, never for a frame.
namespace gt {

/// These do nothing to a channel that already carries the wanted curve.
void make_linear(Channel& channel);
void make_srgb(Channel& channel);

constexpr std::string_view transfer_name(Transfer transfer) {
    return transfer == Transfer::srgb ? "srgb" : "linear";
}

/// The distance between the stored values on either side of `value`.
double step_at(Precision precision, double value);

}  // namespace gt

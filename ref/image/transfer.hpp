#pragma once

#include <string_view>

#include "image/image.hpp"

/// Curves for pictures, captures and comparisons.
namespace gt {

/// These do nothing to a channel that already carries the wanted curve.
void make_linear(Channel& channel);
void make_srgb(Channel& channel);

constexpr std::string_view transfer_name(Transfer transfer) {
    return transfer == Transfer::srgb ? "srgb" : "linear";
}

/// Stored to meant, and back, with no rounding or clamping.
double decode_value(const Encoding& encoding, double stored);
double encode_value(const Encoding& encoding, double value);

/// The distance between the stored values on either side of `value`.
double step_at(Precision precision, double value);

}  // namespace gt

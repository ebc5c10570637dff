#pragma once

#include "shader/program/operations.hpp"
#include "texture/tolerances.hpp"

namespace gt::shader {

/// The most that one float32 operation changes its result, whichever way the device rounds.
inline constexpr double float_step = 0x1p-23;

/// How a device computes in one precision.
struct NumberFormat {
    double step = float_step;     // The most that one rounding changes a number from 1 to 2.
    double underflow = 0x1p-126;  // The most that one changes a denormal (D3D11.3 3.1.3.2, 7.20.2.2.1).
    double overflow = 0x1p128;
    double splitter = float_splitter;
    double angle_error = 0;  // The share of an angle that is lost in taking whole turns from it.
    bool half = false;
    FunctionTolerances functions;  // Its steps are this format's.
};

/// With `range_only`, a half has its range and a float's digits.
inline NumberFormat format_of(Precision precision, const FunctionTolerances& device, bool range_only) {
    NumberFormat format{.functions = device};
    if (precision == Precision::single) return format;
    format.half = true;
    format.underflow = 0x1p-14;
    format.overflow = 65520;
    if (range_only) return format;

    const bool nearest = device.halves_round_to_nearest && precision == Precision::half;
    format.step = nearest ? 0x1p-11 : 0x1p-10;
    format.splitter = half_splitter;
    if (nearest) format.underflow = 0x1p-25;
    if (!nearest) format.angle_error = 2 * format.step;  // A rounded 1 / 2 pi, and its product.
    // An inverse root may be a root and a quotient, and a fourth power three products. Devices that are not
    // known to round each such step once get what Vulkan allows a 16-bit float.
    FunctionTolerances& functions = format.functions;
    functions.divide_steps = nearest ? 2.01 : 4.5;
    functions.exp2_steps = 3;
    functions.log2_error += nearest ? 0 : 0x1p-7;
    functions.sin_cos_error += nearest ? format.step : 0x1p-7;
    // A polynomial in five roundings, taken from a rounded pi / 2 or pi: each is of a number under 2.
    functions.inverse_trig_error += 10 * format.step;
    return format;
}

/// The greatest power of two that is no greater than a size (Rump, Ogita and Oishi 2008, algorithm 3.5).
template <class P>
P first_place(const P& size) {
    const P scaled = size * (0x1p52 + 1);
    return scaled - scaled * (1 - 0x1p-53);
}

}  // namespace gt::shader

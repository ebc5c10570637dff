#include "image/transfer.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/math/functions.hpp"

namespace gt {
namespace {

double apply_curve(Transfer curve, bool undo, double c) {
    if (curve == Transfer::linear) return c;
    if (curve == Transfer::gamma22)
        return std::isnan(c) ? c : std::copysign(power(std::abs(c), undo ? 2.2 : 1 / 2.2), c);
    return undo == (curve == Transfer::srgb) ? srgb_to_linear(c) : linear_to_srgb(c);
}

void bend_channel(Channel& channel, Transfer wanted, double (*bend)(const double&)) {
    if (std::exchange(channel.transfer, wanted) == wanted) return;
    Plane& values = channel.values;
    tbb::parallel_for(std::size_t{0}, values.size(),
                      [&](std::size_t i) { values[i] = static_cast<float>(bend(values[i])); });
}

}  // namespace

void make_linear(Channel& channel) { bend_channel(channel, Transfer::linear, srgb_to_linear<double>); }
void make_srgb(Channel& channel) { bend_channel(channel, Transfer::srgb, linear_to_srgb<double>); }

double decode_value(const Encoding& encoding, double stored) {
    return encoding.scale * apply_curve(encoding.curve, true, stored) + encoding.offset;
}

double encode_value(const Encoding& encoding, double value) {
    return apply_curve(encoding.curve, false, (value - encoding.offset) / encoding.scale);
}

double step_at(Precision precision, double value) {
    if (precision.kind == Precision::Kind::unorm) return 1.0 / ((1 << precision.bits) - 1);
    if (precision.kind == Precision::Kind::snorm) return 1.0 / ((1 << (precision.bits - 1)) - 1);
    const int lowest_exponent = precision.bits > 10 ? -126 : -14;  // Below it, values are evenly spaced.
    const int exponent = std::clamp(std::ilogb(value), lowest_exponent, 127);
    return std::ldexp(1.0, exponent - precision.bits);
}

}  // namespace gt

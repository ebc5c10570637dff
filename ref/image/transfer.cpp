#include "image/transfer.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace gt {
namespace {

// D3D11.3 3.2.3.7 and 3.2.3.8.
double without_srgb(double c) { return c > 0.04045 ? std::pow((c + 0.055) / 1.055, 2.4) : c / 12.92; }
double with_srgb(double c) { return c > 0.0031308 ? 1.055 * std::pow(c, 1 / 2.4) - 0.055 : c * 12.92; }

double apply_curve(Encoding::Curve curve, bool undo, double c) {
    if (curve == Encoding::Curve::none) return c;
    if (curve == Encoding::Curve::gamma22)
        return std::copysign(std::pow(std::abs(c), undo ? 2.2 : 1 / 2.2), c);
    return undo == (curve == Encoding::Curve::srgb) ? without_srgb(c) : with_srgb(c);
}

void bend_channel(Channel& channel, Transfer wanted, double (*bend)(double)) {
    if (std::exchange(channel.transfer, wanted) == wanted) return;
    Plane& values = channel.values;
    tbb::parallel_for(std::size_t{0}, values.size(),
                      [&](std::size_t i) { values[i] = static_cast<float>(bend(values[i])); });
}

}  // namespace

void make_linear(Channel& channel) { bend_channel(channel, Transfer::linear, without_srgb); }
void make_srgb(Channel& channel) { bend_channel(channel, Transfer::srgb, with_srgb); }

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

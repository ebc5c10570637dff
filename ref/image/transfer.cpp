#include "image/transfer.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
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

void bend_channel(Channel& channel, Transfer wanted, void (*bend)(std::span<float>)) {
    if (std::exchange(channel.transfer, wanted) == wanted) return;
    float* values = channel.values.data();
    tbb::parallel_for(tbb::blocked_range<float*>(values, values + channel.values.size(), 1 << 14),
                      [&](const auto& range) {
                          bend({range.begin(), range.end()});
                      });
}

}  // namespace

void decode_srgb(std::span<float> values) {
    static const auto bytes = [] {
        std::array<std::array<float, 2>, 256> table{};
        for (int code = 0; code < 256; ++code) {
            table[code] = {static_cast<float>(code) / 255, static_cast<float>(without_srgb(code / 255.0))};
        }
        return table;
    }();
    for (float& c : values) {
        const auto& [stored, linear] = bytes[c > 0 && c <= 1 ? static_cast<int>(c * 255.5F) : 0];
        c = stored == c ? linear : static_cast<float>(without_srgb(c));  // Most values are 8-bit codes.
    }
}

void encode_srgb(std::span<float> values) {
    for (float& c : values) c = static_cast<float>(with_srgb(c));
}

void make_linear(Channel& channel) { bend_channel(channel, Transfer::linear, decode_srgb); }
void make_srgb(Channel& channel) { bend_channel(channel, Transfer::srgb, encode_srgb); }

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

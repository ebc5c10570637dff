#include "image/transfer.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "math/functions.hpp"

namespace gt {
namespace {

template <class Function>
void map_plane(Plane& values, Function function) {
    tbb::parallel_for(
        tbb::blocked_range<float*>(values.data(), values.data() + values.size(), 1 << 14),
        [&](const auto& range) { std::transform(range.begin(), range.end(), range.begin(), function); });
}

}  // namespace

void make_linear(Channel& channel) {
    if (channel.transfer == Transfer::linear) return;
    channel.transfer = Transfer::linear;
    static const auto bytes = [] {
        std::array<std::array<float, 2>, 256> table{};
        for (int code = 0; code < 256; ++code) {
            table[code] = {static_cast<float>(code) / 255, static_cast<float>(srgb_to_linear(code / 255.0))};
        }
        return table;
    }();
    map_plane(channel.values, [](float c) {
        if (c >= 0 && c <= 1) {  // Most values are 8-bit codes.
            const auto& [stored, linear] = bytes[static_cast<int>(c * 255.5F)];
            if (stored == c) return linear;
        }
        return c > 0.04045F ? static_cast<float>(std::pow((c + 0.055) / 1.055, 2.4)) : c / 12.92F;
    });
}

void make_srgb(Channel& channel) {
    if (channel.transfer == Transfer::srgb) return;
    channel.transfer = Transfer::srgb;
    map_plane(channel.values, [](float c) {
        return c > 0.0031308F ? static_cast<float>(1.055 * std::pow(c, 1 / 2.4F) - 0.055) : c * 12.92F;
    });
}

double step_at(Precision precision, double value) {
    if (precision.kind == Precision::Kind::unorm) return 1.0 / ((1 << precision.bits) - 1);
    if (precision.kind == Precision::Kind::snorm) return 1.0 / ((1 << (precision.bits - 1)) - 1);
    const int lowest_exponent = precision.bits > 10 ? -126 : -14;  // Below it, values are evenly spaced.
    const int exponent = std::clamp(std::ilogb(value), lowest_exponent, 127);
    return std::ldexp(1.0, exponent - precision.bits);
}

}  // namespace gt

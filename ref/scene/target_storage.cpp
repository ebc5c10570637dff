#include "scene/target_storage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "image/transfer.hpp"

namespace gt {

Encoding encoding_of(TargetStorage storage, std::size_t channel) {
    using enum Precision::Kind;
    const bool alpha = channel == 3;
    const std::array<Precision, storage_names.size()> precisions{{{floating, 23},
                                                                  {floating, 10},
                                                                  {unorm, 8},
                                                                  {unorm, 8},
                                                                  {unorm, alpha ? 2 : 10},
                                                                  {unorm, 16},
                                                                  {floating, channel == 2 ? 5 : 6},
                                                                  {snorm, 8},
                                                                  {snorm, 16},
                                                                  {unorm, channel == 1 ? 6 : 5}}};
    return {precisions.at(static_cast<std::size_t>(storage)),
            storage == TargetStorage::srgb8 && !alpha ? Transfer::srgb : Transfer::linear};
}

std::array<double, 2> range_of(const Precision& precision) {
    if (precision.kind != Precision::Kind::floating)
        return {precision.kind == Precision::Kind::snorm ? -1. : 0., 1};
    const double largest = precision.bits > 10 ? std::numeric_limits<float>::max()
                                               : 65536 - std::ldexp(1.0, 15 - precision.bits);
    return {precision.bits < 10 ? 0 : -largest, largest};  // Floats narrower than a half have no sign.
}

double nearest_stored(double value, const Encoding& encoding) {
    const Precision& precision = encoding.precision;
    const auto [least, most] = range_of(precision);
    if (precision.kind != Precision::Kind::floating) {
        const double top = std::round(1 / step_at(precision, 0));
        const double clamped = std::isnan(value) ? 0 : std::clamp(value, least, most);  // D3D11.3 3.2.3.6
        return decode_value(encoding, std::floor(encode_value(encoding, clamped) * top + 0.5) / top);
    }
    if (precision.bits > 10) return value;
    if (least == 0 && value < 0) return 0;
    if (!(std::abs(value) <= most)) return value * std::numeric_limits<double>::infinity();
    return std::nearbyint(value / step_at(precision, value)) * step_at(precision, value);
}

}  // namespace gt

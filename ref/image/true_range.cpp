#include "image/true_range.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "image/transfer.hpp"

namespace gt {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Conversion to an integer format may be 0.6 of a step off (D3D11.3 3.2.3.6, 3.2.3.8). Conversion to a
/// narrower float may round towards zero, a whole step (3.2.2).
double rounding_of(Precision precision, double stored) {
    return step_at(precision, stored) * (precision.kind == Precision::Kind::floating ? 1 : 0.6);
}

/// What a format turns everything beyond into.
ValueRange limits_of(Precision precision) {
    if (precision.kind == Precision::Kind::unorm) return {0, 1};
    if (precision.kind == Precision::Kind::snorm) return {-1, 1};
    if (precision.bits > 10) return {-unbounded, unbounded};
    const double largest = 65536 - std::ldexp(1.0, 15 - precision.bits);
    return {precision.bits == 10 ? -largest : 0, largest};  // Floats narrower than a half have no sign.
}

ValueRange before_encoding(const Encoding& encoding, ValueRange range) {
    const auto [low, high] =
        std::minmax({encode_value(encoding, range.low), encode_value(encoding, range.high)});
    const ValueRange limits = limits_of(encoding.precision);
    const double from = low <= limits.low ? -unbounded : low - rounding_of(encoding.precision, low);
    const double to = high >= limits.high ? unbounded : high + rounding_of(encoding.precision, high);
    const auto [least, most] = std::minmax({decode_value(encoding, from), decode_value(encoding, to)});
    return {least, most};
}

}  // namespace

bool is_exact(const Channel& captured) {
    return captured.history.empty() && captured.precision.kind == Precision::Kind::floating &&
           captured.precision.bits >= 23;
}

ValueRange true_range(const Channel& captured, std::size_t index) {
    const double value = captured.values[index];
    if (is_exact(captured)) return {value, value};
    if (captured.history.empty()) return before_encoding({captured.precision}, {value, value});
    const double decoding_error = step_at({}, value);  // The decoded value was itself rounded to a float.
    ValueRange range{value - decoding_error, value + decoding_error};
    for (const Encoding& encoding : captured.history) range = before_encoding(encoding, range);
    return range;
}

}  // namespace gt

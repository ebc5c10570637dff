#include "exchange/capture/target_format.hpp"

#include <cmath>
#include <set>

#include "image/transfer.hpp"
#include "image/true_range.hpp"

namespace gt {
namespace {

/// A value counts only if it had at most one chance in four to fit, so this many are no accident.
constexpr std::size_t telling_values = 24;

bool fits_target(std::span<const Channel> channels, std::size_t format, bool direction) {
    std::set<float> telling;
    for (std::size_t c = 0; c < channels.size(); ++c) {
        const Encoding target = target_encoding(format, c, direction);
        for (std::size_t i = 0; i < channels[c].values.size(); ++i) {
            const float value = channels[c].values[i];
            if (value == 0 || !std::isfinite(value)) continue;  // The sky, and what no format explains.
            const ValueRange truth = true_range(channels[c], i);
            if (!std::isfinite(truth.high - truth.low)) continue;
            const double stored = encode_value(target, value);
            const double step = step_at(target.precision, stored);
            const double code = std::round(stored / step) * step;
            const double slack = (truth.high - truth.low) / 2 + 4 * step_at({}, direction ? 1 : value);
            const bool in_range =
                target.precision.kind == Precision::Kind::floating || (code >= 0 && code < 1 + step / 2);
            if (!in_range || !(std::abs(decode_value(target, code) - value) <= slack)) return false;
            if (telling.size() < telling_values && decode_value(target, code + step) - value > 8 * slack)
                telling.insert(value);
        }
    }
    return telling.size() == telling_values;
}

}  // namespace

Encoding target_encoding(std::size_t format, std::size_t channel, bool direction) {
    using enum Precision::Kind;
    const std::array<Encoding, target_formats.size()> encodings{
        {{{unorm, 8}},
         {{unorm, 8}, channel < 3 ? Transfer::srgb : Transfer::linear},
         {{floating, channel == 2 ? 5 : 6}},
         {{unorm, 10}},
         {{floating, 10}},
         {{unorm, 16}},
         {}}};
    Encoding encoding = encodings.at(format);
    if (direction && (encoding.precision.kind == unorm || encoding.precision.bits < 10)) {
        encoding.scale = 2;
        encoding.offset = -1;
    }
    return encoding;
}

std::string_view narrower_target(std::span<const Channel> channels, bool direction) {
    for (std::size_t format = 0; format + 1 < target_formats.size(); ++format) {
        // Skipping what the file itself would fit spares a pass over every value.
        const Precision own = channels[0].precision;
        if (step_at(target_encoding(format, 0, direction).precision, 0.5) <= step_at(own, 0.5)) continue;
        if (fits_target(channels, format, direction)) return target_formats[format];
    }
    return {};
}

}  // namespace gt

#include "render/draw/blend.hpp"

#include <cmath>
#include <limits>

#include "core/math/functions.hpp"
#include "image/transfer.hpp"

namespace gt {
namespace {

Interval<double> any_number() {
    return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
}

bool is_fixed_point(const Encoding& encoding) { return encoding.precision.kind != Precision::Kind::floating; }

bool is_bounded(const Interval<double>& value) { return std::isfinite(value.hi - value.lo); }

/// A fixed-point target clamps what is blended into it, and takes NaN for 0 (Vulkan, "Blend Operations").
Interval<double> clamped_for(const Interval<double>& value, const Encoding& encoding) {
    if (!is_fixed_point(encoding)) return value;
    const auto [least, most] = range_of(encoding.precision);
    return std::isnan(value.lo) ? Interval(0.0) : clamp(value, least, most);
}

}  // namespace

Interval<double> as_written(const Interval<double>& value, const Encoding& encoding,
                            const Tolerances* device) {
    if (device == nullptr) return nearest_stored(value.lo, encoding);
    const Precision& precision = encoding.precision;
    const auto [least, most] = range_of(precision);
    if (is_fixed_point(encoding)) {
        // OpenGL and Vulkan allow either neighbouring code. Profiles measure 8 bits, and llvmpipe does worse
        // with 10.
        const bool curved = encoding.curve == Transfer::srgb;
        const double codes = precision.bits != 8 ? 1 - 1e-9
                             : curved            ? device->srgb_write_codes
                                                 : device->unorm_write_codes;
        const double top = std::round(1 / step_at(precision, 0));
        const Interval<double> inside = clamped_for(value, encoding);
        const double low = -floor(codes - encode_value(encoding, inside.lo) * top) / top;
        const double high = floor(encode_value(encoding, inside.hi) * top + codes) / top;
        return {decode_value(encoding, max(low, least)), decode_value(encoding, min(high, most))};
    }
    if (precision.bits > 10) return value;
    const Interval<double> kept = least == 0 ? max(value, Interval(0.0)) : value;
    if (!(abs(kept).hi <= most)) return any_number();
    // A device may round a narrow float towards 0 (D3D11.3 3.2.2).
    const double low_step = step_at(precision, kept.lo);
    const double high_step = step_at(precision, kept.hi);
    return {floor(kept.lo / low_step) * low_step, -floor(-kept.hi / high_step) * high_step};
}

Blender::Blender(const RenderState& state, std::size_t location, TargetStorage storage,
                 const Tolerances* device)
    : state_(state.outputs.at(location)),
      srgb_write_(state.srgb_write),
      has_alpha_(has_alpha(storage)),
      device_(device) {
    for (std::size_t c = 0; c < 4; ++c) {
        encodings_[c] = encoding_of(storage, c);
        constant_[c] = clamped_for(state.blend_constant[c], encodings_[c]);
    }
}

/// Blending need be no more precise than its target (Vulkan, "Blend Operations"), so a device may round each
/// operand and product as the target would. An sRGB target is blended in linear light, with more bits.
Blender::Range Blender::rounded_or_not(const Range& value, std::size_t channel) const {
    if (device_ == nullptr || !is_bounded(value)) return value;
    const Encoding& encoding = encodings_[channel];
    if (encoding.curve == Transfer::srgb) return give_or_take(value, device_->srgb_decode);
    if (encoding.precision.bits > 16) return give_or_take(value, 2 * float_unit * abs(value).hi);
    return hull(value, as_written(value, encoding, device_));
}

Blender::Range Blender::factor(BlendFactor which, const Operands& in, std::size_t channel) const {
    if (which == BlendFactor::zero || which == BlendFactor::one) return which == BlendFactor::one ? 1 : 0;
    if (which == BlendFactor::source_alpha_saturate) {
        return channel == 3 ? Range(1) : rounded_or_not(min(in.source[3], Range(1) - in.held[3]), channel);
    }
    // The rest come in fours: an operand's channel and one minus that, then the same of its alpha.
    const auto index = static_cast<std::size_t>(which) - static_cast<std::size_t>(BlendFactor::source);
    const ColourRange& operand = *std::array{&in.source, &in.held, &constant_, &in.second}.at(index / 4);
    const Range value = rounded_or_not(operand[index % 4 < 2 ? channel : 3], channel);
    if (index % 2 == 0) return value;
    return is_fixed_point(encodings_[channel]) ? Range(1) - value : rounded_or_not(Range(1) - value, channel);
}

Blender::Range Blender::combine(const BlendEquation& equation, const Operands& in,
                                std::size_t channel) const {
    const Range source = rounded_or_not(in.source[channel], channel);
    const Range held = rounded_or_not(in.held[channel], channel);
    if (equation.operation == BlendOperation::min) return min(source, held);
    if (equation.operation == BlendOperation::max) return max(source, held);

    const auto product = [&](const Range& value, BlendFactor which) {
        if (which == BlendFactor::one) return value;
        const Range weight = factor(which, in, channel);
        if (device_ == nullptr) return Range(which == BlendFactor::zero ? 0 : value.lo * weight.lo);
        return is_bounded(value) && is_bounded(weight) ? rounded_or_not(value * weight, channel)
                                                       : any_number();
    };
    const Range a = product(source, equation.source);
    const Range b = product(held, equation.destination);
    if (equation.operation == BlendOperation::subtract) return a - b;
    return equation.operation == BlendOperation::add ? a + b : b - a;
}

ColourRange Blender::operator()(ColourRange source, ColourRange second, ColourRange held) const {
    for (std::size_t c = 0; c < 4; ++c) {
        if (srgb_write_ && c < 3) {
            source[c] = linear_to_srgb(clamped_for(source[c], encoding_of(TargetStorage::unorm8, c)));
            if (device_ != nullptr) source[c] = give_or_take(source[c], device_->srgb_write_codes / 255);
        }
        source[c] = clamped_for(source[c], encodings_[c]);
        second[c] = clamped_for(second[c], encodings_[c]);
    }
    if (!has_alpha_) held[3] = 1;
    ColourRange result = source;
    for (std::size_t c = 0; c < 4; ++c) {
        const BlendEquation& equation = c < 3 ? state_.colour : state_.alpha;
        if (equation != BlendEquation{}) {
            result[c] = combine(equation, {source, second, held}, c);
            if (!is_fixed_point(encodings_[c])) result[c] = rounded_or_not(result[c], c);
        }
        if (device_ != nullptr && !is_bounded(result[c])) result[c] = any_number();
        result[c] = as_written(result[c], encodings_[c], device_);
    }
    if (!has_alpha_) result[3] = 1;
    return result;
}

}  // namespace gt

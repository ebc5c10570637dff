#include "judge/layer_tally.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/math/scalar.hpp"
#include "judge/judge.hpp"
#include "render/shader_survey.hpp"

namespace gt {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The half-width past which a layer's bounds say nothing.
double widest_half_width(LayerKind kind) {
    // At a silhouette these span two surfaces and are still exact about each; only no bound at all is too
    // wide.
    if (kind == LayerKind::label || kind == LayerKind::distance) return std::numeric_limits<double>::max();
    // A cone of 10 degrees spans sin 10 either way along an axis across it.
    return kind == LayerKind::direction ? sin_degrees(10) : widest_colour;
}

ValueRange bounds_at(const Bounds& bounds, std::size_t channel, std::size_t index) {
    return {bounds.low.channels[channel].values[index], bounds.high.channels[channel].values[index]};
}

/// The capture's rounding widens the bounds. A clamped code hides all of them that lies beyond it.
double half_width(ValueRange bounds, ValueRange truth, double captured) {
    const double low = std::isinf(truth.low) ? std::min(captured, bounds.low) : truth.low;
    const double high = std::isinf(truth.high) ? std::max(captured, bounds.high) : truth.high;
    const double half = (bounds.high - bounds.low + high - low) / 2;
    return std::isnan(half) ? unbounded : half;
}

/// The alpha of a 10:10:10:2 target. Four codes are all that the engine keeps, so their coarseness hides
/// nothing.
bool is_two_bit_target(const Channel& captured) {
    return !captured.history.empty() && captured.history[0].precision.bits == 2;
}

/// 0 at the reference's value and 1 at the bound on the capture's side of it.
double room_used(ValueRange bounds, ValueRange truth, double expected) {
    const double distance = std::clamp(expected, truth.low, truth.high) - expected;
    const double room = distance > 0 ? bounds.high - expected : expected - bounds.low;
    if (distance == 0) return 0;
    return std::abs(distance) < room ? std::abs(distance) / room : 1;
}

}  // namespace

LayerTally::LayerTally(const FrameLayer& layer, const Image& reference, const Image& capture)
    : objects_(&reference.find("object")->values), kind_(layer.kind), widest_(widest_half_width(layer.kind)) {
    for (std::size_t c = 0; c < layer.channels.size(); ++c) {
        if (const Channel* captured = capture.find(layer.channels[c]))
            sources_.push_back({layer.first + c, captured, &reference.find(layer.channels[c])->values});
    }
}

LayerTally::Finding LayerTally::add(std::size_t index, const Bounds& bounds, std::size_t in_bounds) {
    double worst = 0;
    double widest = 0;
    double used = 0;
    for (const Source& source : sources_) {
        const ValueRange range = bounds_at(bounds, source.channel, in_bounds);
        const double captured = source.captured->values[index];
        worst = std::max(worst, excess(*source.captured, index, range));
        if (!std::isfinite(captured)) {
            if (excess(*source.captured, index, range) == 0) widest = unbounded;
            continue;
        }
        const ValueRange truth = true_range(*source.captured, index);
        const ValueRange blur = is_two_bit_target(*source.captured) ? ValueRange{captured, captured} : truth;
        widest = std::max(widest, half_width(range, blur, captured));
        used = std::max(used, room_used(range, truth, (*source.expected)[index]));
    }
    if (worst > 0) ++outside_;
    if (worst == unbounded) ++not_finite_;
    if (widest > widest_) ++undecided_;
    if ((*objects_)[index] != sky_object) {
        half_widths_.add(static_cast<float>(widest));
        room_used_.add(static_cast<float>(used));
    }
    return {worst, widest > widest_};
}

Offender LayerTally::offender(std::size_t index, const Bounds& bounds, std::size_t in_bounds) const {
    const Source& worst = *std::ranges::max_element(sources_, {}, [&](const Source& source) {
        return excess(*source.captured, index, bounds_at(bounds, source.channel, in_bounds));
    });
    const ValueRange range = bounds_at(bounds, worst.channel, in_bounds);
    return {.channel = worst.captured->name,
            .captured = worst.captured->values[index],
            .low = range.low,
            .high = range.high};
}

void LayerTally::merge(const LayerTally& other) {
    outside_ += other.outside_;
    not_finite_ += other.not_finite_;
    undecided_ += other.undecided_;
    half_widths_.merge(other.half_widths_);
    room_used_.merge(other.room_used_);
}

LayerVerdict LayerTally::verdict() const {
    const double half = half_widths_.quantile(0.5);
    return {.outside = outside_,
            .not_finite = not_finite_,
            .undecided = static_cast<double>(undecided_) / static_cast<double>(objects_->size()),
            .median_half_width =
                kind_ == LayerKind::direction ? atan2_degrees(half, sqrt(max(1 - half * half, 0))) : half,
            .margin = 1 - room_used_.quantile(0.99)};
}

}  // namespace gt

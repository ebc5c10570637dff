#include "judge/layer_tally.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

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

struct Source {
    std::size_t channel;  // In the frame.
    const Channel* captured;
};

std::vector<Source> sources_of(const FrameLayer& layer, const Image& capture) {
    std::vector<Source> sources;
    for (std::size_t c = 0; c < layer.channels.size(); ++c) {
        if (const Channel* captured = capture.find(layer.channels[c]))
            sources.push_back({layer.first + c, captured});
    }
    return sources;
}

}  // namespace

void mark_unsettled(const FrameLayer& layer, const Image& capture, const Bounds& inner,
                    PixelMask& unsettled) {
    PixelMask beyond(unsettled.size());
    for (const auto [channel, captured] : sources_of(layer, capture)) {
        const float* const value = captured->values.data();
        const float* const low = inner.low.channels[channel].values.data();
        const float* const high = inner.high.channels[channel].values.data();
        std::uint8_t* const marks = is_exact(*captured) ? unsettled.data() : beyond.data();
        // No branch, so that it vectorizes. An infinity fails the last test, and NaN all three.
        for (std::size_t i = 0, count = beyond.size(); i < count; ++i) {
            const int tests =
                (value[i] >= low[i] ? 1 : 0) + (value[i] <= high[i] ? 1 : 0) + (value[i] * 0 == 0 ? 1 : 0);
            marks[i] |= tests == 3 ? 0 : 1;
        }
        for (std::size_t i = 0; marks == beyond.data() && i < beyond.size(); ++i) {
            if (std::exchange(beyond[i], 0) == 0 || unsettled[i] != 0) continue;
            const bool known = std::isfinite(value[i]) && low[i] <= high[i];
            unsettled[i] = known && excess(*captured, i, {low[i], high[i]}) == 0 ? 0 : 1;
        }
    }
}

void LayerTally::add(const JudgedTile& tile, std::vector<double>& excesses, PixelMask& undecided) {
    excesses.assign(tile.capture.pixels(), 0);
    undecided.assign(tile.capture.pixels(), 0);
    std::vector<double> widest(tile.sample.size());
    std::vector<double> used(tile.sample.size());
    const Plane& objects = tile.reference.find("object")->values;
    for (const auto [channel, captured] : sources_of(layer_, tile.capture)) {
        const Plane& expected = tile.reference.find(captured->name)->values;
        const auto is_undefined = [](ValueRange range) {
            return range.low == -unbounded && range.high == unbounded;
        };
        for (const int i : tile.bounded) {
            const ValueRange range = bounds_at(tile.bounds, channel, i);
            const double value = captured->values[i];
            if (std::isfinite(value) && value >= range.low && value <= range.high) continue;
            if (!std::isfinite(value)) {
                // Where nothing is drawn, a recorded target keeps whatever it held.
                const bool kept = objects[i] == sky_object &&
                                  (std::isnan(value) ? std::isnan(expected[i]) : value == expected[i]);
                if (kept || (is_undefined(range) && tile.allows_undefined_nan)) continue;
            }
            excesses[i] = std::max(excesses[i], excess(*captured, i, range));
        }

        const bool two_bits = is_two_bit_target(*captured);
        const bool exact = is_exact(*captured);
        for (std::size_t k = 0; k < tile.sample.size(); ++k) {
            const int i = tile.sample[k];
            const ValueRange range = bounds_at(tile.bounds, channel, i);
            const double value = captured->values[i];
            if (!std::isfinite(value)) {
                if (is_undefined(range)) widest[k] = unbounded;
                continue;
            }
            const ValueRange truth = exact ? ValueRange{value, value} : true_range(*captured, i);
            widest[k] =
                std::max(widest[k], half_width(range, two_bits ? ValueRange{value, value} : truth, value));
            used[k] = std::max(used[k], room_used(range, truth, expected[i]));
        }
    }

    const double too_wide = widest_half_width(layer_.kind);
    for (std::size_t k = 0; k < tile.sample.size(); ++k) {
        undecided[tile.sample[k]] = widest[k] > too_wide ? 1 : 0;
        if (objects[tile.sample[k]] == sky_object) continue;
        half_widths_.add(static_cast<float>(widest[k]));
        room_used_.add(static_cast<float>(used[k]));
    }
    sampled_ += std::ssize(tile.sample);
    for (const int i : tile.bounded) {
        outside_ += excesses[i] == 0 ? 0 : 1;
        not_finite_ += excesses[i] == unbounded ? 1 : 0;
    }
    undecided_ += std::ranges::count(undecided, 1);
    errors_.add(tile.corner, tile.reference, tile.capture, layer_);
}

void LayerTally::merge(const LayerTally& other) {
    sampled_ += other.sampled_;
    outside_ += other.outside_;
    not_finite_ += other.not_finite_;
    undecided_ += other.undecided_;
    half_widths_.merge(other.half_widths_);
    room_used_.merge(other.room_used_);
    errors_.merge(other.errors_);
}

LayerVerdict LayerTally::verdict() const {
    const double half = half_widths_.quantile(0.5);
    return {.error = errors_.total(layer_.name),
            .outside = outside_,
            .not_finite = not_finite_,
            .undecided =
                static_cast<double>(undecided_) / static_cast<double>(std::max<std::int64_t>(sampled_, 1)),
            .median_half_width = layer_.kind == LayerKind::direction
                                     ? atan2_degrees(half, sqrt(max(1 - half * half, 0)))
                                     : half,
            .margin = 1 - room_used_.quantile(0.99)};
}

Offender worst_channel(const FrameLayer& layer, const Image& capture, Pixel pixel, const Bounds& bounds,
                       std::size_t in_bounds) {
    const std::size_t index = capture.index(pixel.x, pixel.y);
    const Source worst = std::ranges::max(sources_of(layer, capture), {}, [&](const Source& source) {
        return excess(*source.captured, index, bounds_at(bounds, source.channel, in_bounds));
    });
    const ValueRange range = bounds_at(bounds, worst.channel, in_bounds);
    return {pixel, worst.captured->name, worst.captured->values[index], range.low, range.high};
}

}  // namespace gt

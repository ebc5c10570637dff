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

void LayerTally::add(const JudgedTile& tile, std::vector<double>& excesses, PixelMask& undecided) {
    const std::size_t pixels = tile.capture.pixels();
    excesses.assign(pixels, 0);
    undecided.resize(pixels);
    std::vector<double> widest(pixels);
    std::vector<double> used(pixels);
    const Plane& objects = tile.reference.find("object")->values;
    for (const auto [channel, captured] : sources_of(layer_, tile.capture)) {
        const Plane& expected = tile.reference.find(captured->name)->values;
        const bool two_bits = is_two_bit_target(*captured);
        const bool exact = is_exact(*captured);
        for (std::size_t i = 0; i < pixels; ++i) {
            const ValueRange range = bounds_at(tile.bounds, channel, i);
            const double value = captured->values[i];
            if (!std::isfinite(value)) {
                const bool undefined = range.low == -unbounded && range.high == unbounded;
                // Where nothing is drawn, a recorded target keeps whatever it held.
                const bool kept = objects[i] == sky_object &&
                                  (std::isnan(value) ? std::isnan(expected[i]) : value == expected[i]);
                if (undefined) widest[i] = unbounded;
                if (!kept && !(undefined && tile.allows_undefined_nan))
                    excesses[i] = std::max(excesses[i], excess(*captured, i, range));
                continue;
            }
            if (!(value >= range.low && value <= range.high))
                excesses[i] = std::max(excesses[i], excess(*captured, i, range));
            const ValueRange truth = exact ? ValueRange{value, value} : true_range(*captured, i);
            widest[i] =
                std::max(widest[i], half_width(range, two_bits ? ValueRange{value, value} : truth, value));
            used[i] = std::max(used[i], room_used(range, truth, expected[i]));
        }
    }

    const double too_wide = widest_half_width(layer_.kind);
    for (std::size_t i = 0; i < pixels; ++i) {
        undecided[i] = widest[i] > too_wide ? 1 : 0;
        if (objects[i] == sky_object) continue;
        half_widths_.add(static_cast<float>(widest[i]));
        room_used_.add(static_cast<float>(used[i]));
    }
    pixels_ += std::ssize(excesses);
    outside_ += std::ssize(excesses) - std::ranges::count(excesses, 0.0);
    not_finite_ += std::ranges::count(excesses, unbounded);
    undecided_ += std::ranges::count(undecided, 1);
    errors_.add(tile.corner, tile.reference, tile.capture, layer_);
}

void LayerTally::merge(const LayerTally& other) {
    pixels_ += other.pixels_;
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
            .undecided = static_cast<double>(undecided_) / static_cast<double>(pixels_),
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

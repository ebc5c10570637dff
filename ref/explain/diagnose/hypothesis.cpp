#include "explain/diagnose/hypothesis.hpp"

#include <cmath>
#include <limits>

#include "scene/frame_layout.hpp"

namespace gt {
namespace {

/// A frame that is wider by one pixel has its picture half a pixel further along. One wider by three, read
/// two pixels in, has it half a pixel back, and keeps the 2 x 2 quads where they were.
void shift_axis(int shift, int& size, double& half_extent, int Pixel::*axis, std::vector<Pixel>& pixels) {
    if (shift == 0) return;
    const int wider = size + (shift > 0 ? 1 : 3);
    half_extent *= static_cast<double>(wider) / size;
    size = wider;
    for (Pixel& pixel : pixels) pixel.*axis += shift > 0 ? 0 : 2;
}

/// The scene to render and the pixels to shade: for a resampled frame, the four under each one asked for.
struct ShiftedView {
    Scene scene;
    std::vector<Pixel> pixels;
};

ShiftedView shifted_view(const Hypothesis& hypothesis, std::span<const Pixel> pixels) {
    ShiftedView view{hypothesis.scene, {}};
    Camera& camera = view.scene.camera;
    if (!hypothesis.resampled) {
        view.pixels.assign(pixels.begin(), pixels.end());
        shift_axis(hypothesis.shift.x, camera.width, camera.half_extent.x, &Pixel::x, view.pixels);
        shift_axis(hypothesis.shift.y, camera.height, camera.half_extent.y, &Pixel::y, view.pixels);
        return view;
    }
    for (const Pixel pixel : pixels) {
        const int x = std::clamp(pixel.x - hypothesis.shift.x, 0, camera.width - 1);
        const int y = std::clamp(pixel.y - hypothesis.shift.y, 0, camera.height - 1);
        view.pixels.insert(view.pixels.end(), {pixel, {x, pixel.y}, {pixel.x, y}, {x, y}});
    }
    return view;
}

/// Bounds take it that the layer weights have a sum to divide by. With a transition of 0 they have none:
/// the terrain's colour is then NaN, and what a device makes of that in buffers and pages is its own affair.
void allow_for_nan(Bounds& bounds) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < bounds.low.pixels(); ++i) {
        const float least_object = bounds.low.channels[0].values[i];
        const float most_object = bounds.high.channels[0].values[i];
        const bool surely_terrain = least_object == terrain_object && most_object == terrain_object;
        const bool maybe_terrain = least_object <= terrain_object && most_object >= terrain_object;
        if (!maybe_terrain && bounds.high.channels[first_channel("fade")].values[i] <= 0) continue;
        for (std::size_t channel = first_channel("albedo"); channel < built_in_channels.size(); ++channel) {
            const bool lost = surely_terrain && layer_holding(channel) == layer_number("albedo");
            bounds.low.channels[channel].values[i] = lost ? NAN : -infinity;
            bounds.high.channels[channel].values[i] = lost ? NAN : infinity;
        }
    }
}

void average_fours(Image& image) {
    image.width /= 4;
    for (Channel& channel : image.channels) {
        Plane& v = channel.values;
        for (std::size_t i = 0; i < image.pixels(); ++i) {
            v[i] = static_cast<float>((double{v[4 * i]} + v[4 * i + 1] + v[4 * i + 2] + v[4 * i + 3]) / 4);
        }
        v.resize(image.pixels());
    }
}

double undo_curve(Transfer gamma, bool normal, double value) {
    return normal ? undo_normal_gamma(gamma, value) : undo_gamma(gamma, value);
}

/// Encoders clamp, so the range is open at black and at white.
ValueRange undo_curve(Transfer gamma, bool normal, ValueRange range) {
    constexpr double pow_error =
        1e-5;  // A float32 pow is good to about 2^-21, and undoing it multiplies that.
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const bool black = range.low <= (normal ? -1 : 0);
    const bool white = range.low <= 1 && range.high >= 1 - pow_error;
    const double low = black ? -infinity : undo_curve(gamma, normal, range.low);
    const double high = white ? infinity : undo_curve(gamma, normal, range.high);
    return {low - pow_error * max(low, 1.0), high + pow_error * max(high, 1.0)};
}

}  // namespace

HypothesisTester::HypothesisTester(const Scene& scene, const Image& capture, const Tolerances& tolerances,
                                   bool simd)
    : capture_(&capture), tolerances_(tolerances), simd_(simd), layout_(frame_layout(scene)) {
    for (const std::string& name : layout_.channels()) channels_.push_back(capture.find(name));
    layer_of_.resize(channels_.size());
    for (std::size_t k = 0; k < layers().size(); ++k)
        std::ranges::fill(std::span(layer_of_).subspan(layers()[k].first, layers()[k].channels.size()), k);
}

/// Alpha carries no curve.
Transfer HypothesisTester::curve_on(const LayerMistakes& mistakes, std::size_t channel) const {
    return channel - layers()[layer_of(channel)].first < 3 ? mistakes.gamma : Transfer::linear;
}

Image HypothesisTester::expected(const Hypothesis& hypothesis, std::span<const Pixel> pixels,
                                 const std::vector<std::string>& probes) const {
    const ShiftedView view = shifted_view(hypothesis, pixels);
    Image frame = render(view.scene, {.simd = simd_, .pixels = view.pixels, .probes = probes}).frame;
    if (hypothesis.resampled) average_fours(frame);
    return frame;
}

Bounds HypothesisTester::bounds(const Hypothesis& hypothesis, std::span<const Pixel> pixels) const {
    const ShiftedView view = shifted_view(hypothesis, pixels);
    Bounds bounds = render_bounds(view.scene, tolerances_, {.simd = simd_, .pixels = view.pixels});
    if (view.scene.faults.has(Fault::transition_not_clamped) && view.scene.terrain.transition <= 0)
        allow_for_nan(bounds);
    if (hypothesis.resampled) {
        average_fours(bounds.low);
        average_fours(bounds.high);
    }
    return bounds;
}

std::pair<const Channel*, std::size_t> HypothesisTester::locate(const LayerMistakes& mistakes,
                                                                std::size_t channel, Pixel pixel) const {
    const FrameLayer& layer = layers()[layer_of(channel)];
    const bool in_triple = layer.channels.size() >= 3 && channel < layer.first + 3;
    const std::size_t opposite = in_triple ? 2 * layer.first + 2 - channel : channel;
    return {channels_[mistakes.swapped && has(opposite) ? opposite : channel],
            capture_->index(pixel.x, mistakes.flipped ? capture_->height - 1 - pixel.y : pixel.y)};
}

ValueRange HypothesisTester::captured(const LayerMistakes& mistakes, std::size_t channel, Pixel pixel) const {
    const auto [stored, index] = locate(mistakes, channel, pixel);
    if (!std::isfinite(stored->values[index])) return {NAN, NAN};
    const ValueRange range = true_range(*stored, index);
    const Transfer curve = curve_on(mistakes, channel);
    return curve == Transfer::linear ? range : undo_curve(curve, is_normal(channel), range);
}

double HypothesisTester::captured_value(const LayerMistakes& mistakes, std::size_t channel,
                                        Pixel pixel) const {
    const auto [stored, index] = locate(mistakes, channel, pixel);
    const double value = stored->values[index];
    return std::isfinite(value) ? undo_curve(curve_on(mistakes, channel), is_normal(channel), value) : NAN;
}

}  // namespace gt

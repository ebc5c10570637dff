#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <vector>

#include "core/math/functions.hpp"
#include "explain/diagnose/diagnosis.hpp"
#include "explain/diagnose/gamma.hpp"
#include "image/frame.hpp"
#include "image/true_range.hpp"
#include "render/render.hpp"

namespace gt {

/// What went wrong with one layer between the shader and the file.
struct LayerMistakes {
    bool flipped = false;
    bool swapped = false;  // The first and third channels.
    Transfer gamma = Transfer::linear;
};

/// One account of how a capture came about.
struct Hypothesis {
    Scene scene;
    std::map<std::size_t, LayerMistakes> layers;  // By index in HypothesisTester::layers.
    Pixel shift;                                  // Of the picture, in half pixels: -1, 0 or 1.
    bool resampled = false;  // The shift came from copying the frame through a bilinear filter.
    std::vector<Cause> causes;

    LayerMistakes mistakes(std::size_t layer) const {
        const auto found = layers.find(layer);
        return found == layers.end() ? LayerMistakes{} : found->second;
    }
};

/// A capture, and the means to hold a hypothesis against some of its pixels. Images are pixels.size() x 1.
class HypothesisTester {
public:
    HypothesisTester(const Scene& scene, const Image& capture, const Tolerances& tolerances, bool simd);

    Image expected(const Hypothesis& hypothesis, std::span<const Pixel> pixels,
                   const std::vector<std::string>& probes = {}) const;

    /// Both ends are NaN where the value must be.
    Bounds bounds(const Hypothesis& hypothesis, std::span<const Pixel> pixels) const;

    /// Those of the scene's frame, whether the capture has them or not.
    const std::vector<FrameLayer>& layers() const { return layout_.layers(); }
    std::size_t channel_count() const { return channels_.size(); }
    std::size_t layer_of(std::size_t channel) const { return layer_of_[channel]; }
    bool has(std::size_t channel) const { return channels_[channel] != nullptr; }

    /// What the shader may have written, if `mistakes` befell the channel's layer afterwards.
    ValueRange captured(const LayerMistakes& mistakes, std::size_t channel, Pixel pixel) const;

    /// The capture's own value with `mistakes` undone. Both give NaN for one that is not finite.
    double captured_value(const LayerMistakes& mistakes, std::size_t channel, Pixel pixel) const;

private:
    Transfer curve_on(const LayerMistakes& mistakes, std::size_t channel) const;
    bool is_normal(std::size_t channel) const {
        return layers()[layer_of(channel)].kind == LayerKind::direction;
    }
    std::pair<const Channel*, std::size_t> locate(const LayerMistakes& mistakes, std::size_t channel,
                                                  Pixel pixel) const;

    const Image* capture_;
    Tolerances tolerances_;
    bool simd_;
    FrameLayout layout_;
    std::vector<const Channel*> channels_;
    std::vector<std::size_t> layer_of_;
};

/// Indices into built_in_layers and built_in_channels.
constexpr std::size_t layer_number(std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(built_in_layers, name, &BuiltInLayer::name) -
                                    built_in_layers.begin());
}
constexpr std::size_t first_channel(std::string_view layer) {
    return built_in_layers[layer_number(layer)].first;
}
constexpr std::size_t layer_holding(std::size_t channel) {
    std::size_t layer = 0;
    while (channel >= built_in_layers[layer].first + built_in_layers[layer].count) ++layer;
    return layer;
}

}  // namespace gt

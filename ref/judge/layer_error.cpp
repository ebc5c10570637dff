#include "judge/layer_error.hpp"

#include <algorithm>
#include <cmath>

#include "judge/compare/errors.hpp"
#include "judge/histogram.hpp"

namespace gt {

std::vector<FrameLayer> layers_held(const FrameLayout& layout, const Image& image) {
    std::vector<FrameLayer> held;
    for (const FrameLayer& layer : layout.layers()) {
        const auto is_held = [&](std::string_view name) { return image.find(name) != nullptr; };
        if (std::ranges::any_of(layer.channels, is_held)) held.push_back(layer);
    }
    return held;
}

Plane frame_errors(const Image& reference, const Image& other, const FrameLayer& layer) {
    ImageLayer expected;
    ImageLayer actual;
    for (const std::string_view name : layer.channels) {
        if (other.find(name) == nullptr) continue;
        expected.channels.push_back(reference.find(name));
        actual.channels.push_back(other.find(name));
    }
    if (layer.kind == LayerKind::direction && actual.channels.size() == 3)
        return angle_plane(expected, actual);
    Plane errors = error_plane(expected, actual);
    if (layer.kind == LayerKind::label) {
        std::ranges::replace_if(
            errors, [](float error) { return error > 0 && std::isfinite(error); }, 1.0F);
    }
    return errors;
}

LayerError layer_error(const Image& reference, const Image& other, const FrameLayer& layer) {
    const Plane errors = frame_errors(reference, other, layer);
    const Plane& objects = reference.find("object")->values;
    Histogram surface_errors;
    for (std::size_t i = 0; i < errors.size(); ++i) {
        if (objects[i] != sky_object && std::isfinite(errors[i])) surface_errors.add(errors[i]);
    }
    const ErrorSummary summary = summarise_errors(errors);
    return {.layer = layer.name,
            .differing = summary.differing,
            .max = summary.max,
            .mean = summary.mean,
            .median = surface_errors.quantile(0.5)};
}

}  // namespace gt

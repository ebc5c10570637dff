#include "judge/layer_error.hpp"

#include <algorithm>
#include <cmath>

#include "judge/compare/errors.hpp"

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

void ErrorTally::add(Pixel corner, const Image& reference, const Image& other, const FrameLayer& layer) {
    const Plane errors = frame_errors(reference, other, layer);
    const Plane& objects = reference.find("object")->values;
    for (std::size_t i = 0; i < errors.size(); ++i) {
        if (objects[i] != sky_object && std::isfinite(errors[i])) off_the_sky_.add(errors[i]);
    }
    const ErrorSummary summary = summarise_errors(errors);
    pixels_ += errors.size();
    differing_ += summary.differing;
    max_ = std::max(max_, summary.max);
    sums_[{corner.y, corner.x}] = summary.mean * static_cast<double>(errors.size());
}

void ErrorTally::merge(const ErrorTally& other) {
    pixels_ += other.pixels_;
    differing_ += other.differing_;
    max_ = std::max(max_, other.max_);
    sums_.insert(other.sums_.begin(), other.sums_.end());
    off_the_sky_.merge(other.off_the_sky_);
}

LayerError ErrorTally::total(std::string layer) const {
    double sum = 0;
    for (const auto& [corner, part] : sums_) sum += part;
    return {std::move(layer), differing_, max_, sum / static_cast<double>(pixels_),
            off_the_sky_.quantile(0.5)};
}

LayerError layer_error(const Image& reference, const Image& other, const FrameLayer& layer) {
    ErrorTally tally;
    tally.add({}, reference, other, layer);
    return tally.total(layer.name);
}

}  // namespace gt

#include "explain/diagnose/sample.hpp"

#include <algorithm>
#include <numeric>

#include "core/math/pcg3d.hpp"
#include "explain/diagnose/hypothesis.hpp"
#include "judge/judge.hpp"
#include "scene/frame_layout.hpp"

namespace gt {
namespace {

// A zone has a group for each layer that can be the first to fail, and a last for the pixels that pass.
constexpr std::size_t groups_in_zone = built_in_layers.size() + 1;
constexpr std::uint8_t passing = groups_in_zone - 1;
constexpr std::size_t zone_count = 5;

// Pixels are drawn in clumps, since each place that is touched costs a block of an RVT page.
constexpr int clump_side = 3;

}  // namespace

Sample Sample::pick(std::span<const std::size_t> indices, std::size_t count) const {
    Sample fewer;
    count = std::min(count, indices.size());
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t index = indices[i * indices.size() / count];
        fewer.add(pixels[index], points[index]);
    }
    return fewer;
}

Sample Sample::those(const std::function<bool(const SamplePoint&)>& wanted) const {
    Sample kept;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        if (wanted(points[i])) kept.add(pixels[i], points[i]);
    }
    return kept;
}

Sample Sample::thinned(std::size_t count) const {
    std::vector<std::size_t> all(pixels.size());
    std::iota(all.begin(), all.end(), 0);
    return pick(all, count);
}

PixelGroups::PixelGroups(const Image& reference, const Judgement& judgement)
    : reference_(&reference),
      fade_(reference.find("fade")),
      first_failing_(reference.pixels(), passing),
      sizes_(zone_count * groups_in_zone) {
    for (std::size_t k = 0; k < judgement.outside.size(); ++k) {
        // No hypothesis is held against the weights. The layers that a shader names share a group with `lit`.
        const std::string& name = judgement.verdict.layers[k].name();
        if (name == "weight" && holds_weights(reference)) continue;
        const auto group = static_cast<std::uint8_t>(std::min(layer_number(name), layer_number("lit")));
        for (std::size_t i = 0; i < first_failing_.size(); ++i) {
            if (judgement.outside[k][i] != 0) first_failing_[i] = std::min(first_failing_[i], group);
        }
    }
    for (std::size_t i = 0; i < first_failing_.size(); ++i) ++sizes_[group_of(i)];
}

std::size_t PixelGroups::group_of(std::size_t pixel) const {
    const float fade = fade_ == nullptr ? 0 : fade_->values[pixel];
    const auto object = static_cast<int>(reference_->channels[0].values[pixel]);
    Zone zone = fade > 0 ? Zone::band : Zone::top;
    if (fade > 0.9) zone = Zone::foot;
    if (object < first_mesh_object) zone = object == sky_object ? Zone::sky : Zone::terrain;
    return static_cast<std::size_t>(zone) * groups_in_zone + first_failing_[pixel];
}

Sample PixelGroups::draw(std::size_t each, std::uint32_t seed) const {
    Sample sample;
    for (int y = 0; y < reference_->height; ++y) {
        for (int x = 0; x < reference_->width; ++x) {
            const std::size_t i = reference_->index(x, y);
            const std::size_t group = group_of(i);
            const std::size_t wanted = group == passing ? each / 8 + 1 : each;  // The sky is zone 0.
            const double weight = max(static_cast<double>(sizes_[group]) / static_cast<double>(wanted), 1.0);
            const std::uint32_t lot = pcg3d({static_cast<std::uint32_t>(x / clump_side),
                                             static_cast<std::uint32_t>(y / clump_side), seed})[0];
            if (lot * weight >= 0x1p32) continue;
            sample.add({x, y}, {weight, static_cast<int>(reference_->channels[0].values[i]),
                                first_failing_[i] != passing});
        }
    }
    return sample;
}

std::size_t PixelGroups::failing(Zone zone) const {
    const auto groups =
        std::span(sizes_).subspan(static_cast<std::size_t>(zone) * groups_in_zone, built_in_layers.size());
    return std::accumulate(groups.begin(), groups.end(), zone == Zone::band ? failing(Zone::foot) : 0);
}

}  // namespace gt

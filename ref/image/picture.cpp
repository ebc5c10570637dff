#include "image/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <tuple>
#include "core/error.hpp"
#include "image/frame.hpp"
#include "image/layers.hpp"
#include "image/transfer.hpp"

namespace gt {
namespace {

using Shade = std::array<float, 3>;

constexpr Shade not_finite_shade{1, 0, 1};

template <class ShadeOf>
Image paint(int width, int height, ShadeOf shade_of) {
    Image picture{width, height};
    for (const char* name : {"R", "G", "B"}) picture.add(name).transfer = Transfer::srgb;
    for (std::size_t i = 0; i < picture.pixels(); ++i) {
        Shade shade = shade_of(i);
        if (!std::ranges::all_of(shade, [](float v) { return std::isfinite(v); })) shade = not_finite_shade;
        for (int c = 0; c < 3; ++c) picture.channels[c].values[i] = std::clamp(shade[c], 0.0F, 1.0F);
    }
    return picture;
}

/// Black sky, grey terrain, and hues a golden angle apart for the meshes.
Shade object_shade(float object) {
    if (!std::isfinite(object)) return not_finite_shade;
    if (object < 1.5F) return object < 0.5F ? Shade{} : Shade{0.45F, 0.45F, 0.45F};
    const float hue = 2.39996F * std::round(object);
    const auto lobe = [&](float turn) { return 0.6F + 0.35F * std::cos(hue + 2.0944F * turn); };
    return {lobe(0), lobe(1), lobe(2)};
}

}  // namespace

DisplayRange display_range(const Image& frame, std::string_view layer) {
    const ImageLayer found = find_layer(frame, layer);
    const LayerKind kind = layer_kind(layer);
    if (kind == LayerKind::direction && !found.channels.empty() &&
        found.channels[0]->precision.kind != Precision::Kind::unorm) {
        return {-1, 1};
    }
    if (kind != LayerKind::distance && layer != "Z") return {};
    DisplayRange range{0, std::numeric_limits<double>::min()};
    for (const Channel* channel : found.channels) {
        for (const double value : channel->values) {
            if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
        }
    }
    return range;
}

Image layer_picture(const Image& frame, std::string_view layer) {
    return layer_picture(frame, layer, display_range(frame, layer));
}

Image layer_picture(const Image& frame, std::string_view layer, DisplayRange range) {
    const ImageLayer found = find_layer(frame, layer);
    const std::vector<const Channel*>& channels = found.channels;
    if (channels.empty()) throw InputError(fmt::format("the image has no layer named {}", layer));
    if (layer_kind(layer) == LayerKind::label) {
        return paint(frame.width, frame.height,
                     [&](std::size_t i) { return object_shade(channels[0]->values[i]); });
    }
    std::vector<Channel> shown;
    for (std::size_t c = 0; c < std::min<std::size_t>(channels.size(), 3); ++c) {
        Channel& channel = shown.emplace_back(*channels[c]);
        for (float& value : channel.values)
            value = static_cast<float>((value - range.low) / (range.high - range.low));
        if (is_colour(found)) make_srgb(channel);
    }
    return paint(frame.width, frame.height, [&](std::size_t i) {
        const float first = shown[0].values[i];
        if (shown.size() == 1) return Shade{first, first, first};
        return Shade{first, shown[1].values[i], shown.size() > 2 ? shown[2].values[i] : 0};
    });
}

std::string main_layer(const Image& frame) {
    const auto rank = [](const ImageLayer& layer) {
        return std::tuple(layer.name != "lit", layer.name != "albedo", !is_colour(layer),
                          layer.name.ends_with("alpha"), layer_kind(layer.name));
    };
    const std::vector<ImageLayer> layers = layers_of(frame);
    return layers.empty() ? "lit" : std::ranges::min_element(layers, {}, rank)->name;
}

Image frame_picture(const Image& frame) { return layer_picture(frame, main_layer(frame)); }

Image heat_picture(const Plane& values, int width, int height, double full_scale) {
    static constexpr std::array<Shade, 5> stops{
        {{0, 0, 0}, {0.3F, 0.08F, 0.5F}, {0.72F, 0.2F, 0.45F}, {0.98F, 0.55F, 0.3F}, {1, 1, 0.75F}}};
    return paint(width, height, [&](std::size_t i) {
        if (!std::isfinite(values[i])) return not_finite_shade;
        const auto along = static_cast<float>(values[i] > 0 ? 4 * std::min(values[i] / full_scale, 1.0) : 0);
        const int stop = std::clamp(static_cast<int>(along), 0, 3);
        Shade shade{};
        for (int c = 0; c < 3; ++c)
            shade[c] = std::lerp(stops[stop][c], stops[stop + 1][c], along - static_cast<float>(stop));
        return shade;
    });
}

}  // namespace gt

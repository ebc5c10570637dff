#include "image/layers.hpp"

#include <algorithm>
#include <utility>

#include "image/frame.hpp"

namespace gt {
namespace {

std::string_view component_of(std::string_view channel) { return channel.substr(channel.rfind('.') + 1); }

std::pair<std::size_t, std::string_view> component_order(const Channel* channel) {
    const std::string_view component = component_of(channel->name);
    const std::size_t rank =
        component.size() == 1 ? std::string_view("RrGgBbXxYyZz").find(component) : std::string_view::npos;
    return {rank, component};
}

}  // namespace

std::string layer_of(std::string_view channel) {
    const std::string_view component = component_of(channel);
    const std::string prefix(channel.substr(0, channel.size() - component.size()));
    if (component == "A") return prefix + "alpha";
    if (!prefix.empty()) return prefix.substr(0, prefix.size() - 1);
    return channel == "R" || channel == "G" || channel == "B" || channel == "Y" ? "lit"
                                                                                : std::string(channel);
}

std::vector<ImageLayer> layers_of(const Image& image) {
    std::vector<ImageLayer> layers;
    for (const Channel& channel : image.channels) {
        const std::string name = layer_of(channel.name);
        const auto found = std::ranges::find(layers, name, &ImageLayer::name);
        (found != layers.end() ? *found : layers.emplace_back(ImageLayer{name, {}}))
            .channels.push_back(&channel);
    }
    for (ImageLayer& layer : layers) std::ranges::sort(layer.channels, {}, component_order);
    return layers;
}

bool is_colour(const ImageLayer& layer) {
    if (layer.name == "lit" || layer.name == "albedo") return true;
    return layer_kind(layer.name) == LayerKind::colour && layer.channels.size() == 3 &&
           component_of(layer.channels[0]->name) == "R";
}

ImageLayer find_layer(const Image& image, std::string_view name) {
    for (ImageLayer& layer : layers_of(image)) {
        if (layer.name == name) return std::move(layer);
    }
    return {std::string(name), {}};
}

}  // namespace gt

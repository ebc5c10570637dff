#include "image/frame.hpp"

#include <algorithm>
#include <utility>
#include "core/text.hpp"

namespace gt {

std::string_view kind_name(LayerKind kind) {
    constexpr std::array<std::string_view, 4> names{"colour", "direction", "distance", "label"};
    return names.at(static_cast<std::size_t>(kind));
}

LayerKind layer_kind(std::string_view layer) {
    const auto* found = std::ranges::find(built_in_layers, layer, &BuiltInLayer::name);
    return found == built_in_layers.end() ? LayerKind::colour : found->kind;
}

bool FrameLayer::is_rgb() const { return channels.size() >= 3 && channels[0].ends_with('R'); }

const FrameLayer* FrameLayout::find(std::string_view layer) const {
    const auto found = std::ranges::find(layers_, layer, &FrameLayer::name);
    return found == layers_.end() ? nullptr : &*found;
}

std::string FrameLayout::names() const {
    std::vector<std::string> names(layers_.size());
    std::ranges::transform(layers_, names.begin(), &FrameLayer::name);
    return word_list(names);
}

void FrameLayout::add(std::string name, std::vector<std::string> channels, std::string_view ahead_of) {
    const std::size_t first = channels_.size();
    channels_.insert(channels_.end(), channels.begin(), channels.end());
    const LayerKind kind = layer_kind(name);
    layers_.insert(std::ranges::find(layers_, ahead_of, &FrameLayer::name),
                   {std::move(name), kind, first, std::move(channels)});
}

const FrameLayout& built_in_layout() {
    static const FrameLayout layout = [] {
        FrameLayout all;
        for (const BuiltInLayer& layer : built_in_layers)
            all.add(std::string(layer.name), {layer.channels().begin(), layer.channels().end()});
        return all;
    }();
    return layout;
}

}  // namespace gt

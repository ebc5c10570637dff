#include "scene/frame_layout.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "image/layers.hpp"
#include "scene/draw.hpp"

namespace gt {
namespace {

/// 0 if the pixel stage has no such output. An array's elements are of four components, a location each.
std::size_t components_at(const ShaderPass& pass, int location) {
    for (const VaryingDeclaration& output : pass.pixel->outputs) {
        if (location < output.location) continue;
        const std::size_t before = 4 * static_cast<std::size_t>(location - output.location);
        if (before < output.span.count) return std::min<std::size_t>(output.span.count - before, 4);
    }
    return 0;
}

struct WrittenLayer {
    std::string name;
    std::size_t components = 0;  // The most that any draw gives it.
};

std::vector<WrittenLayer> written_layers(const Scene& scene) {
    std::vector<WrittenLayer> written;
    const auto add = [&](const std::string& name, std::size_t components) {
        if (components == 0) return;
        const auto known = std::ranges::find(written, name, &WrittenLayer::name);
        WrittenLayer& layer = known != written.end() ? *known : written.emplace_back(WrittenLayer{name});
        layer.components = std::max(layer.components, components);
    };
    for (const Draw& draw : draws_of(scene)) {
        for (const BuiltInLayer& layer : draw.kernel.outputs) add(std::string(layer.name), layer.count);
        for (const ShaderPass& last : draw.last_pass) {
            for (const auto& [location, name] : last.outputs) add(name, components_at(last, location));
        }
    }
    return written;
}

std::vector<std::string> weight_channels() {
    std::vector<std::string> channels(max_layers);
    for (std::size_t j = 0; j < channels.size(); ++j) channels[j] = "weight." + std::to_string(j);
    return channels;
}

std::string spare_channel(std::string_view layer, std::size_t component) {
    return std::string(layer) + std::array{"", "_g", "_b", ".A"}.at(component);
}

void add_spare_layers(const std::vector<WrittenLayer>& written, FrameLayout& layout) {
    for (const auto& [name, components] : written) {
        for (std::size_t c = layout.find(name)->channels.size(); c < components; ++c)
            layout.add(layer_of(spare_channel(name, c)), {spare_channel(name, c)});
    }
}

}  // namespace

bool is_spare_channel(std::string_view channel) {
    return std::ranges::any_of(std::span(built_in_layers).subspan(geometry_layers),
                               [&](const BuiltInLayer& layer) {
                                   for (std::size_t c = layer.count; c < 4; ++c) {
                                       if (channel == spare_channel(layer.name, c)) return true;
                                   }
                                   return false;
                               });
}

FrameLayout widest_built_in_layout() {
    FrameLayout layout;
    for (FrameLayer layer : built_in_layout().layers()) {
        if (layer.name == "lit") layer.channels.emplace_back("A");
        layout.add(layer.name, layer.channels);
    }
    layout.add("weight", weight_channels(), "fade");
    return layout;
}

FrameLayout frame_layout(const Scene& scene, bool weights) {
    const std::vector<WrittenLayer> written = written_layers(scene);
    FrameLayout layout;
    for (const FrameLayer& own : built_in_layout().layers()) {
        const auto output = std::ranges::find(written, own.name, &WrittenLayer::name);
        const bool is_output = output != written.end();
        const bool is_geometry = own.first < geometry_channels;
        if (is_output && is_geometry)
            throw InputError("a shader's output cannot be the layer " + own.name + "; give it another name");
        if (!is_output && !is_geometry) continue;
        std::vector<std::string> channels = own.channels;
        if (is_output && own.name == "lit" && output->components == 4) channels.emplace_back("A");
        layout.add(own.name, std::move(channels));
    }
    for (const auto& [name, components] : written) {
        if (layout.find(name) != nullptr) continue;
        std::vector<std::string> channels;
        for (const char letter : std::string_view("RGBA").substr(0, components))
            channels.push_back(name + '.' + letter);
        layout.add(name, std::move(channels));
    }
    if (scene.target->shows_depth) layout.add("window_depth", {std::string(DrawTarget::depth_channel)});
    if (scene.target->shows_stencil) layout.add("stencil", {std::string(DrawTarget::stencil_channel)});
    add_spare_layers(written, layout);
    if (weights && contains(kernel_probes(scene), "weight") && layout.find("weight") == nullptr)
        layout.add("weight", weight_channels(), "fade");
    return layout;
}

bool holds_weights(const Image& image) {
    return std::ranges::any_of(weight_channels(),
                               [&](const std::string& name) { return image.find(name) != nullptr; });
}

std::vector<std::size_t> output_channels(const FrameLayout& layout, const ShaderPass& pass, int location) {
    const auto output = pass.outputs.find(location);
    const FrameLayer* layer = output == pass.outputs.end() ? nullptr : layout.find(output->second);
    if (layer == nullptr) return {};
    std::vector<std::size_t> channels(std::min(components_at(pass, location), layer->channels.size()));
    std::iota(channels.begin(), channels.end(), layer->first);
    for (std::size_t c = channels.size(); c < components_at(pass, location); ++c)
        channels.push_back(layout.find(layer_of(spare_channel(layer->name, c)))->first);
    return channels;
}

}  // namespace gt

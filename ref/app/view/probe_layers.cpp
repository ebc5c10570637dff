#include "app/view/probe_layers.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "scene/frame_layout.hpp"

namespace gt {
namespace {

bool all_zero(const Channel& channel) {
    return std::ranges::all_of(channel.values, [](float value) { return value == 0; });
}

/// Moves the channel `from`, if there is one, into `probes` as `to`.
Channel* move_channel(Image& frame, const std::string& from, Image& probes, const std::string& to) {
    Channel* channel = frame.find(from);
    return channel != nullptr ? &probes.channels.emplace_back(Channel{to, std::move(channel->values)})
                              : nullptr;
}

void take_pages(const Scene& scene, Image& frame, Image& probes) {
    std::set<float> blended;
    for (const Mesh& mesh : scene.meshes) {
        if (mesh.blend.enabled) blended.insert(static_cast<float>(mesh.object));
    }
    if (blended.empty() || scene.volumes.empty()) return;

    const Plane& object = frame.find("object")->values;
    using Names = std::pair<const char*, const char*>;
    for (const auto& [from, to] :
         {Names{"page.0", "page.column"}, Names{"page.1", "page.row"}, Names{"page_level.0", "page.level"}}) {
        Channel* channel = move_channel(frame, from, probes, to);
        for (std::size_t i = 0; channel != nullptr && i < object.size(); ++i) {
            if (!blended.contains(object[i])) channel->values[i] = -1;
        }
    }
}

ImageLayer channels_under(const Image& probes, const std::string& name) {
    ImageLayer layer{name, {}};
    for (const Channel& channel : probes.channels) {
        if (channel.name.starts_with(name + '.')) layer.channels.push_back(&channel);
    }
    return layer;
}

}  // namespace

std::vector<std::string> viewer_probes() { return {"weight", "projection_weight", "page", "page_level"}; }

Image take_probes(const Scene& scene, Image& frame) {
    Image probes{frame.width, frame.height};
    for (int n = 0; n < 8; ++n) {
        const std::string index = std::to_string(n);
        move_channel(frame, "weight." + index, probes, "weights." + index);
    }
    // Trailing layers that show nowhere are, as a rule, ones that the terrain does not have.
    while (!probes.channels.empty() && all_zero(probes.channels.back())) probes.channels.pop_back();

    constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
    if (!std::ranges::all_of(channels_under(frame, "projection_weight").channels,
                             [](const Channel* channel) { return all_zero(*channel); })) {
        for (std::size_t n = 0; n < axes.size(); ++n) {
            move_channel(frame, "projection_weight." + std::to_string(n), probes,
                         "projection." + std::string(axes[n]));
        }
    }
    take_pages(scene, frame, probes);
    frame.channels.resize(frame_layout(scene).channels().size());
    return probes;
}

std::vector<ProbeLayer> probe_layers(const Image& probes) {
    const ImageLayer weights = channels_under(probes, "weights");
    std::vector<ProbeLayer> layers{{weights, "weights"}};
    for (std::size_t n = 0; n < weights.channels.size(); ++n) {
        layers.push_back({{"weight " + std::to_string(n), {weights.channels[n]}}, "share"});
    }
    layers.push_back({channels_under(probes, "projection"), "projection"});
    layers.push_back({channels_under(probes, "page"), "page"});
    if (const Channel* level = probes.find("page.level"))
        layers.push_back({{"page level", {level}}, "level"});
    std::erase_if(layers, [](const ProbeLayer& each) { return each.layer.channels.empty(); });
    return layers;
}

}  // namespace gt

#include "app/view/probe_layers.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "app/report/page_json.hpp"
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

/// Only Stratum2 and Stratum3 use them. Call it before the weights are taken.
void take_projections(Image& frame, Image& probes) {
    constexpr float least_weight = 1e-6F;  // As in web/trace.js: less is the residue of a subtraction.
    constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
    for (std::size_t n = 0; n < axes.size(); ++n) {
        Channel* share = move_channel(frame, "projection_weight." + std::to_string(n), probes,
                                      "projection." + std::string(axes[n]));
        if (share == nullptr) return;
        const Plane& second = frame.find("weight.3")->values;
        const Plane& third = frame.find("weight.4")->values;
        for (std::size_t i = 0; i < second.size(); ++i) {
            if (second[i] + third[i] < least_weight) share->values[i] = 0;
        }
    }
    if (std::ranges::all_of(probes.channels, all_zero)) probes.channels.clear();
}

}  // namespace

Image take_probes(const Scene& scene, Image& frame) {
    Image probes{frame.width, frame.height};
    // A mesh's shader with a variable named `weight` takes that probe from the terrain.
    if (frame.find("weight.7") != nullptr) {
        take_projections(frame, probes);
        const std::vector<std::string> names = terrain_layer_names(scene);
        for (std::size_t n = 0; n < names.size(); ++n)
            move_channel(frame, "weight." + std::to_string(n), probes, "weights." + names[n]);
    }
    take_pages(scene, frame, probes);
    frame.channels.resize(frame_layout(scene).channels().size());
    return probes;
}

std::vector<ProbeLayer> probe_layers(const Image& probes) {
    const ImageLayer weights = channels_under(probes, "weights");
    std::vector<ProbeLayer> layers{{weights, "weights"}};
    for (const Channel* weight : weights.channels)
        layers.push_back({{weight->name.substr(weight->name.find('.') + 1), {weight}}, "share"});
    layers.push_back({channels_under(probes, "projection"), "projection"});
    layers.push_back({channels_under(probes, "page"), "page"});
    if (const Channel* level = probes.find("page.level"))
        layers.push_back({{"page level", {level}}, "level"});
    std::erase_if(layers, [](const ProbeLayer& each) { return each.layer.channels.empty(); });
    return layers;
}

}  // namespace gt

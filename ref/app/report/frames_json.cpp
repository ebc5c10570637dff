#include "app/report/frames_json.hpp"

#include <algorithm>

#include "app/report/plane_packing.hpp"
#include "core/text.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

ImageLayer layer_if_any(const Image* image, const std::string& name) {
    return image != nullptr ? find_layer(*image, name) : ImageLayer{};
}

const Channel* channel_if_any(const Image* image, const std::string& name) {
    return image != nullptr ? image->find(name) : nullptr;
}

void add_layer_names(const Image* image, std::vector<std::string>& names) {
    if (image == nullptr) return;
    for (const ImageLayer& layer : layers_of(*image)) {
        if (std::ranges::find(names, layer.name) == names.end()) names.push_back(layer.name);
    }
}

}  // namespace

std::vector<std::string> shown_layers(const ComparedImages& images) {
    std::vector<std::string> names;
    add_layer_names(images.expected.image, names);
    add_layer_names(images.actual.image, names);
    if (images.heat_maps != nullptr) {
        for (const Channel& map : images.heat_maps->channels) names.push_back(map.name);
    }
    return names;
}

Json side_json(const ImageLayer& layer, std::string_view role, const PlaneNamer& name_plane) {
    const Channel& first = *layer.channels.front();
    Json side{{"srgb", first.transfer == Transfer::srgb}, {"codes", largest_code(first)}};
    for (const Channel* channel : layer.channels) {
        side["channels"].push_back(channel->name.substr(channel->name.rfind('.') + 1));
        side["planes"].push_back(name_plane(role, *channel));
    }
    return side;
}

Json layer_json(const ComparedImages& images, const std::string& name, const PlaneNamer& name_plane) {
    Json json{{"name", name}};
    const auto add_side = [&](const char* role, const ImageLayer& layer) {
        if (!layer.channels.empty()) json[role] = side_json(layer, role, name_plane);
    };
    if (const Channel* map = channel_if_any(images.heat_maps, name)) {
        json["style"] = "heat";
        json["label"] = name;
        add_side("expected", {name, {map}});
        return json;
    }
    const ImageLayer expected = layer_if_any(images.expected.image, name);
    const ImageLayer actual = layer_if_any(images.actual.image, name);
    // Other programs' files may have "ViewLayer.Normal", or a depth called Z.
    const std::string own_name = lower_case(name.substr(name.rfind('.') + 1));
    json["kind"] = kind_name(layer_kind(own_name == "z" ? "depth" : own_name));
    json["rgb"] = is_colour(expected) || is_colour(actual);
    add_side("expected", expected);
    add_side("actual", actual);
    if (images.bounds != nullptr && !actual.channels.empty()) {
        add_side("low", find_layer(images.bounds->low, name));
        add_side("high", find_layer(images.bounds->high, name));
    }
    const auto add_mask = [&](const char* role, const Image* masks) {
        const Channel* mask = channel_if_any(masks, name);
        const auto marked =
            mask == nullptr ? 0 : std::ranges::count_if(mask->values, [](float v) { return v > 0; });
        if (marked > 0) add_side(role, {name, {mask}});
        return marked;
    };
    const auto failing = add_mask("outside", images.outside);
    json["failing"] = failing;
    add_mask("undecided", images.undecided);
    return json;
}

Json frames_json(const ComparedImages& images, const Json& layers) {
    const Image& any = images.expected.image != nullptr ? *images.expected.image : *images.actual.image;
    return {{"width", any.width},
            {"height", any.height},
            {"labels", {{"expected", images.expected.label}, {"actual", images.actual.label}}},
            {"ranged", images.bounds != nullptr},
            {"layers", layers}};
}

}  // namespace gt

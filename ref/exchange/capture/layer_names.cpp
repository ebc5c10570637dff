#include "exchange/capture/layer_names.hpp"

#include <array>

#include "core/text.hpp"

namespace gt {

std::string name_key(std::string_view name) {
    const std::size_t last = name.find_last_not_of("0123456789");
    // Four digits or more make a frame number; "target0" and "target1" stay different.
    if (last != std::string_view::npos && name.size() - last > 4) name = name.substr(0, last + 1);
    std::string key = lower_case(name);
    std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
    return key;
}

LayerGuess guess_layer(std::string_view name, const FrameLayout& layout) {
    if (const FrameLayer* layer = layout.find(name)) return {layer->name};
    const std::string key = name_key(name);
    for (const FrameLayer& layer : layout.layers()) {
        if (key == name_key(layer.name)) return {layer.name};
    }
    if (key == "normals") return {"normal"};

    // HighResShot puts the buffer's name after the shot's, and Movie Render Queue the material's after
    // FinalImage.
    constexpr auto endings = std::to_array<std::array<std::string_view, 2>>({{"basecolor", "albedo"},
                                                                             {"worldnormal", "normal"},
                                                                             {"roughness", "roughness"},
                                                                             {"worlddepth", "depth"},
                                                                             {"worldposition", "position"},
                                                                             {"finalimage", "lit"},
                                                                             {"highresscreenshot", "lit"}});
    for (const auto& [ending, layer] : endings) {
        if (key.ends_with(ending)) return {layer, true};
    }
    if (key.ends_with("scenedepth") || key.ends_with("scenedepthworldunits")) return {"depth", true, true};
    for (const FrameLayer& layer : layout.layers()) {
        if (key.ends_with("finalimage" + name_key(layer.name))) return {layer.name, true};
    }
    return {};
}

}  // namespace gt

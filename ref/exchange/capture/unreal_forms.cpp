#include "exchange/capture/unreal_forms.hpp"

#include <algorithm>

#include "exchange/capture/layer_names.hpp"

namespace gt {

CaptureOrigin origin_of(const Sources& sources, const FrameLayout& layout) {
    const auto unreal_key = sources.attributes.lower_bound("unreal/");
    const bool unreal_header =
        unreal_key != sources.attributes.end() && unreal_key->first.starts_with("unreal/");
    const auto any = [&](auto test) { return std::ranges::any_of(sources.list, test, &Source::name); };
    const auto is_pass = [](const std::string& name) {
        const std::string key = name_key(name);  // HighResShot has a buffer that ends in FinalImage.
        return key.find("finalimage") != std::string::npos && !key.ends_with("finalimage");
    };
    if (unreal_header || any(is_pass)) return CaptureOrigin::movie_render_queue;
    return any([&](const std::string& name) { return guess_layer(name, layout).unreal; })
               ? CaptureOrigin::high_res_shot
               : CaptureOrigin::other;
}

std::optional<Encoding> unreal_gbuffer(std::string_view layer) {
    constexpr auto unorm = Precision::Kind::unorm;
    if (layer == "normal") return Encoding{{unorm, 10}, Transfer::linear, 2, -1};
    if (layer == "albedo") return Encoding{{unorm, 8}, Transfer::srgb};
    if (layer == "roughness") return Encoding{{unorm, 8}};
    return std::nullopt;
}

}  // namespace gt

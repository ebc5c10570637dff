#include "exchange/import/copied_area.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "render/render.hpp"

namespace gt {
namespace {

/// What a trace calls the coordinates of the reads of that target.
std::set<std::string> coordinate_names(const ShaderModule& module, const Json& stage, std::int64_t source) {
    std::set<std::string> names;
    for (const TextureDeclaration& declared : module.textures) {
        const std::string key =
            stage.at("by_number") == true ? std::to_string(declared.variable) : declared.name;
        const Json elements = stage.at("textures").value(key, Json::array());
        for (std::size_t i = 0; i < elements.size(); ++i) {
            if (!elements[i].contains("drawn") || elements[i].at("drawn") != source) continue;
            names.insert(declared.name + (declared.elements > 0 ? "[" + std::to_string(i) + "]" : "") +
                         ".coordinate");
        }
    }
    return names;
}

/// A blur's taps lie around the place that the pixel stands for.
std::optional<std::array<double, 2>> mean_place_read(const Scene& scene, Pixel pixel,
                                                     const std::set<std::string>& names) {
    std::array<double, 2> sum{};
    int reads = 0;
    for (const TraceValue& traced : trace_pixel(scene, pixel)) {
        if (!names.contains(traced.name) || traced.values.size() < 2) continue;
        sum = {sum[0] + traced.values[0], sum[1] + traced.values[1]};
        ++reads;
    }
    if (reads == 0) return std::nullopt;
    return std::array{sum[0] / reads, sum[1] / reads};
}

}  // namespace

TargetBox covered_box(const Json& draw, Pixel target_size) {
    TargetBox box = draw.value("box", TargetBox{0, 0, 1, 1});
    const std::array<double, 2> size{1.0 * target_size.x, 1.0 * target_size.y};
    const auto cut = draw.at("state").value("scissor", std::array{0.0, 0.0, size[0], size[1]});
    for (std::size_t k = 0; k < 2; ++k) {
        box[k] = std::max({box[k], 0.0, cut[k] / size[k]});
        box[k + 2] = std::min({box[k + 2], 1.0, (cut[k] + cut[k + 2]) / size[k]});
    }
    return box;
}

std::optional<TargetBox> copied_area(const Scene& scene, const Json& draw, const TargetBox& covered,
                                     std::int64_t source, Pixel source_size) {
    const Json& stage = draw.at("shader");
    const std::set<std::string> names =
        coordinate_names(*scene.recorded.at(0).shader.back().pixel, stage, source);
    const std::array sides{scene.camera.width, scene.camera.height};
    const auto along = [&](std::size_t k, double share) {
        return std::clamp(static_cast<int>(std::lerp(covered[k], covered[k + 2], share) * sides[k]), 0,
                          sides[k] - 1);
    };
    const auto first = mean_place_read(scene, {along(0, 0.25), along(1, 0.25)}, names);
    const auto second = mean_place_read(scene, {along(0, 0.75), along(1, 0.75)}, names);
    if (!first || !second) return std::nullopt;

    // A fetch counts texels. A copy's other reads stay near the range from 0 to 1.
    const bool in_texels = std::max({(*first)[0], (*first)[1], (*second)[0], (*second)[1]}) > 2;
    TargetBox area{};
    for (std::size_t k = 0; k < 2; ++k) {
        const double texels = k == 0 ? source_size.x : source_size.y;
        const auto share = [&](double read) { return in_texels ? (read + 0.5) / texels : read; };
        const double from = (along(k, 0.25) + 0.5) / sides[k];
        const double to = (along(k, 0.75) + 0.5) / sides[k];
        const double length = (to - from) / (share((*second)[k]) - share((*first)[k]));
        if (!std::isfinite(length) || length == 0) return std::nullopt;
        area[k] = from - length * share((*first)[k]);
        area[k + 2] = area[k] + length;
    }
    if (stage.at("by_number") == false)
        std::swap(area[1], area[3]);  // OpenGL's textures start at the bottom.
    return area;
}

}  // namespace gt

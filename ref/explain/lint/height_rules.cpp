#include <fmt/core.h>

#include <algorithm>

#include "explain/lint/rules.hpp"
#include "explain/lint/sketch.hpp"
#include "load/faf/map_stand_ins.hpp"

namespace gt {
namespace {

/// One block of DXT5 alpha that spans the whole range is good to 1/14; over a texture the mean is far less.
constexpr double alpha_tolerance = 8.0 / 255;

struct AlphaRange {
    double low = 1;
    double high = 0;

    bool flat() const { return high - low < alpha_tolerance; }
};

AlphaRange alpha_range(const Texture& texture) {
    const FloatGrid alpha =
        make_grid(texture.width(), texture.height(), [&](Vec2d uv) { return nearest_texel(texture, uv)[3]; });
    const auto [low, high] = std::ranges::minmax(alpha.values);
    return {low, high};
}

void flat_alpha(const FafSubject& subject, std::size_t j, Findings& findings) {
    const Texture& albedo = *subject.terrain.layers[j].albedo;
    const AlphaRange range = alpha_range(albedo);
    if (!range.flat()) return;
    findings.push_back(
        {.rule = "no-height-in-alpha",
         .place = fmt::format("{} albedo ({})", slot_name(j), albedo.name),
         .message = fmt::format(
             "Alpha is {:.2f} throughout, to within {:.2f}. {} reads the layer's height there, so this "
             "layer's edges will follow the mask and not its own relief",
             (range.low + range.high) / 2, (range.high - range.low) / 2, subject.technique.name),
         .size = range.high - range.low,
         .unit = "between the least and the greatest alpha",
         .fix = "Put the height, spanning 0 to 1, in the alpha of both the albedo and the normal map, and "
                "save as DXT5"});
}

void differing_alpha(const Layer& layer, std::size_t j, Findings& findings) {
    const Texture& albedo = *layer.albedo;
    const Texture& normal = *layer.normal;
    const auto side = [&](int of_albedo,
                          int of_normal) {  // The coarser texture's, unless that is a constant.
        const bool constant = albedo.is_constant() || normal.is_constant();
        return std::min(constant ? std::max(of_albedo, of_normal) : std::min(of_albedo, of_normal), 512);
    };
    FloatGrid gaps(side(albedo.width(), normal.width()), side(albedo.height(), normal.height()));
    const Grid<Texel> in_albedo = cell_means(albedo, gaps.width, gaps.height);
    const Grid<Texel> in_normal = cell_means(normal, gaps.width, gaps.height);
    double mean_gap = 0;
    for (std::size_t i = 0; i < gaps.values.size(); ++i) {
        const double gap = abs(in_albedo.values[i][3] - in_normal.values[i][3]);
        mean_gap += gap / static_cast<double>(gaps.values.size());
        gaps.values[i] = gap > alpha_tolerance ? static_cast<float>(gap) : 0;
    }
    if (mean_gap <= alpha_tolerance) return;
    findings.push_back({.rule = "alpha-mismatch",
                        .place = fmt::format("{} ({} and {})", slot_name(j), albedo.name, normal.name),
                        .message = fmt::format(
                            "The albedo's alpha and the normal map's differ by {:.2f} on average. Each "
                            "pass reads its own, so colour and bumps will change layer in different places",
                            mean_gap),
                        .size = mean_gap,
                        .unit = "mean difference in alpha",
                        .fix = "Put the same height in the alpha of both",
                        .picture = texture_picture(gaps, {layer.albedo, 3})});
}

}  // namespace

void lint_layer_heights(const FafSubject& subject, Findings& findings) {
    if (subject.technique.family != Family::terrain400) return;
    for (std::size_t j = 1; j < subject.terrain.layers.size(); ++j) {  // The lower layer's height is fixed.
        const Layer& layer = subject.terrain.layers[j];
        if (!subject.painted[j] || layer.albedo->stand_in) continue;
        flat_alpha(subject, j, findings);
        if (!layer.normal->stand_in) differing_alpha(layer, j, findings);
    }
}

}  // namespace gt

#include <fmt/core.h>

#include <algorithm>

#include "explain/lint/rules.hpp"
#include "explain/lint/sketch.hpp"

namespace gt {
namespace {

/// How much of a point is left black: all of it if the weight and height layers sum to 0, less what alpha
/// layers cover. The reference's floor of 1e-4 on a height layer's factor hides this; Epic documents it.
double unpainted(const Terrain& terrain, Vec2d uv) {
    double sum = 0;
    double uncovered = 1;
    for (const Layer& layer : terrain.layers) {
        const double weight =
            nearest_texel(*layer.weight.texture, uv)[static_cast<std::size_t>(layer.weight.channel)];
        if (layer.blend == LayerBlend::alpha) {
            uncovered *= 1 - saturate(weight);
        } else if (layer.blend == LayerBlend::weight) {
            sum += weight;
        } else {
            const Vec2d tile{uv.x * terrain.ground.extent.x / layer.scale,
                             uv.y * terrain.ground.extent.y / layer.scale};
            sum += saturate(2 * weight - 1 + nearest_texel(*layer.albedo, tile)[3]);
        }
    }
    return sum < 0.5 / 255 && uncovered > 0.5 / 255 ? uncovered : 0;
}

}  // namespace

void lint_landscape_weights(const Terrain& terrain, Findings& findings) {
    int width = 509;  // A prime, so that the samples do not fall in step with a layer's repeats.
    int height = width;
    for (const Layer& layer : terrain.layers) {
        width = std::max(width, layer.weight.texture->width());
        height = std::max(height, layer.weight.texture->height());
    }
    const FloatGrid black = make_grid(width, height, [&](Vec2d uv) { return unpainted(terrain, uv); });
    const double share = share_above_zero(black);
    if (share == 0) return;
    findings.push_back(
        {.rule = "weights-sum-to-zero",
         .place = "terrain.layer",
         .message = fmt::format("No layer has any weight on {} of the terrain. An engine draws black "
                                "there, with no normal, and so does each mesh that fades into it",
                                percent(share)),
         .size = share,
         .unit = "of the terrain",
         .fix = "Paint a layer there, or keep a base layer with blend = \"weight\" above 0 everywhere",
         .picture = terrain_picture(black, terrain.ground)});
}

}  // namespace gt

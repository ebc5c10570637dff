#pragma once

#include "render/material/terrain_point.hpp"
#include "render/shade/layer_blend.hpp"

/// Unreal's LandscapeLayerBlend. See docs/rvt-blend.md.
namespace gt {

template <class Real>
struct PaintedLayer {
    Surface<Real, Tangent> surface;
    Real factor;
};

template <class Real>
[[gnu::noinline]] PaintedLayer<Real> read_painted_layer(const Materials& m, std::size_t j,
                                                        const Footprint<Real>& top, const Real& weight,
                                                        const auto& probe) {
    constexpr std::array<std::string_view, max_layers> stages{"layer 0", "layer 1", "layer 2", "layer 3",
                                                              "layer 4", "layer 5", "layer 6", "layer 7"};
    const Layer& layer = m.terrain.layers[j];
    const LayerSamplers& samplers = m.layers[j];
    const auto [r, g, b, height] = samplers.albedo.sample(top, rgba);
    const auto [x, y] = samplers.normal.sample(top, Channels<2>{0, 1});
    const Real roughness = samplers.roughness.sample(top, Channels<1>{layer.roughness.channel})[0];
    const PaintedLayer<Real> painted{
        {{r, g, b}, decode_rg_normal(x, y, layer.green_up), roughness},
        layer.blend == LayerBlend::height ? height_layer_factor(weight, height) : weight};
    if (probe.active()) {
        probe.stage(stages[j]);
        probe("uv", samplers.albedo.uv(top.at));
        probe("lod", samplers.albedo.lod(top));
        probe("painted_weight", weight);
        probe("height", height);
        probe("factor", painted.factor);
        probe("layer_albedo", painted.surface.colour);
        probe("layer_normal", painted.surface.normal);
        probe("layer_roughness", roughness);
    }
    return painted;
}

template <class Real>
Surface<Real, Tangent> sum_layers(const PerLayer<PaintedLayer<Real>>& layers, bool renormalise) {
    Surface<Real, Tangent> sum{};
    if (renormalise) {
        PerLayer<Real> factors;
        for (const PaintedLayer<Real>& layer : layers) factors.push_back(layer.factor);
        const Mixture<Real> mixture(factors);
        return {mean_vector(mixture, [&](std::size_t i) { return layers[i].surface.colour; }),
                mean_vector(mixture, [&](std::size_t i) { return layers[i].surface.normal; }),
                mixture.mean([&](std::size_t i) { return layers[i].surface.roughness; })};
    }
    for (const auto& [surface, factor] : layers) {
        sum = {sum.colour + surface.colour * factor, sum.normal + surface.normal * factor,
               sum.roughness + surface.roughness * factor};
    }
    return sum;
}

/// Each layer's share of the result, in the scene's order, from the factors in that order.
template <class Real>
PerLayer<Real> layer_shares(const Terrain& terrain, PerLayer<Real> factors, bool renormalise) {
    const auto is_alpha = [&](std::size_t j) { return terrain.layers[j].blend == LayerBlend::alpha; };
    Real total = 0.0;
    for (std::size_t j = 0; j < factors.size(); ++j) total = is_alpha(j) ? total : total + factors[j];
    PerLayer<Real> shares;
    for (std::size_t j = 0; j < factors.size(); ++j) {
        Real share = renormalise && !is_alpha(j) ? factors[j] / total : factors[j];
        for (std::size_t over = is_alpha(j) ? j + 1 : 0; over < factors.size(); ++over) {
            if (is_alpha(over)) share = share * (1.0 - factors[over]);
        }
        shares.push_back(share);
    }
    return shares;
}

template <class Real>
TerrainSurface<Real> landscape(const Materials& m, const TerrainPoint<Real>& point,
                               const Vec3<Real, Ground>& vertex_normal, const auto& probe) {
    PerLayer<PaintedLayer<Real>> summed;
    PerLayer<PaintedLayer<Real>> overlaid;
    PerLayer<Real> factors;
    bool renormalise = false;
    for (std::size_t j = 0; j < m.layers.size(); ++j) {
        const Layer& layer = m.terrain.layers[j];
        const Real weight = m.layers[j].weight.sample(point.top, Channels<1>{layer.weight.channel})[0];
        renormalise = renormalise || layer.blend == LayerBlend::height;
        if (layer.blend != LayerBlend::height && !any(abs(weight) > 0.0) && !wants_weights(point, probe))
            continue;
        const PaintedLayer<Real> painted = read_painted_layer(m, j, point.top, weight, probe);
        (layer.blend == LayerBlend::alpha ? overlaid : summed).push_back(painted);
        factors.push_back(painted.factor);
    }
    Surface<Real, Tangent> blend = sum_layers(summed, renormalise);
    for (const auto& [surface, factor] : overlaid) blend = mix(blend, surface, factor);

    const Vec3<Real, Tangent> tangent_normal =
        normalize_or(blend.normal, broadcast<Real>(Vec3<double, Tangent>{0, 0, 1}));
    const TangentFrame<Real, Ground> frame = landscape_frame(vertex_normal);
    if (wants_weights(point, probe)) {
        probe.stage("layer blend");
        give_weights(point, layer_shares(m.terrain, factors, renormalise), probe);
        probe("detail_normal", tangent_normal);
        probe("vertex_normal", frame.normal);
    }
    return {{blend.colour, frame.apply(tangent_normal), blend.roughness}, tangent_normal};
}

}  // namespace gt

#include "groundtruth/kernels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/math/probe.hpp"
#include "groundtruth/error.hpp"
#include "render/shade/biplanar.hpp"
#include "render/shade/height_fade.hpp"
#include "render/shade/height_splat.hpp"
#include "render/shade/layer_blend.hpp"
#include "render/shade/noise.hpp"
#include "render/shade/normals.hpp"
#include "render/shade/splat_lerp.hpp"

namespace groundtruth {
namespace {

gt::PerLayer<double> per_layer(std::span<const double> values) {
    gt::PerLayer<double> layers;
    for (const double value : values) layers.push_back(value);
    return layers;
}

template <std::size_t Count>
std::array<double, Count> as_array(const gt::PerLayer<double>& layers) {
    std::array<double, Count> values{};
    for (std::size_t i = 0; i < Count; ++i) values[i] = layers[i];
    return values;
}

gt::Vec3d as_vec3(const Vector& v) { return {v[0], v[1], v[2]}; }

void require_positive(const char* name, double value) {
    if (value <= 0 || std::isnan(value))
        throw Error(fmt::format("{} is {}; it must be positive", name, value));
}

}  // namespace

std::array<double, 8> mask_weights(const std::array<double, 7>& masks) {
    return as_array<8>(gt::mask_weights(per_layer(masks)));
}

std::array<double, 8> height_splat(const std::array<double, 8>& heights, const std::array<double, 8>& weights,
                                   double transition) {
    require_positive("the largest weight", std::ranges::max(weights));
    return as_array<8>(gt::height_splat(per_layer(heights), per_layer(weights),
                                        gt::terrain400_splat(transition), gt::NoProbe())
                           .shares());
}

std::array<double, 4> unity_height_splat(const std::array<double, 4>& heights,
                                         const std::array<double, 4>& weights, double transition) {
    return as_array<4>(
        gt::unity_height_splat(per_layer(heights), per_layer(weights), transition, gt::NoProbe()));
}

double splat_lerp(double height, double mask, double transition, double contrast) {
    return gt::splat_lerp(height, mask, transition, contrast);
}

Vector biplanar_weights(const Vector& normal, double sharpness) {
    require_positive("sharpness", sharpness);
    const Vector weights = gt::biplanar_weights(gt::relabel<gt::Map>(as_vec3(normal)), sharpness);
    const double sum = weights[0] + weights[1] + weights[2];
    return {weights[0] / sum, weights[1] / sum, weights[2] / sum};
}

double height_layer_factor(double weight, double height) { return gt::height_layer_factor(weight, height); }

double height_fade(double height_above_ground, double fade_start, double fade_range) {
    require_positive("fade_range", fade_range);
    return gt::height_fade(height_above_ground, fade_start, fade_range);
}

double gradient_noise(const Vector& position) { return gt::gradient_noise(as_vec3(position)); }

double dither_fade(double fade, double noise, double strength) {
    return gt::saturate(gt::dither_fade(fade, gt::noise_gate(fade), noise, strength));
}

Vector blend_normals(const Vector& mesh, const Vector& ground, double fade) {
    const gt::Vec3d normal = gt::normalize_or(gt::mix(as_vec3(mesh), as_vec3(ground), fade), as_vec3(ground));
    return {normal.x, normal.y, normal.z};
}

}  // namespace groundtruth

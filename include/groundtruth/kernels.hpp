#pragma once

#include <array>

#include "groundtruth/export.hpp"

/// The blend kernels on plain numbers: the very code that renders, in double precision.
namespace groundtruth {

using Vector = std::array<double, 3>;

/// Terrain400's weights before heights: the lower layer's, then those of the seven strata.
GROUNDTRUTH_API std::array<double, 8> mask_weights(const std::array<double, 7>& masks);

/// Terrain400's final weights, which sum to 1. `weights` are those of mask_weights. The shader gives the
/// lower layer a height of 0.5.
GROUNDTRUTH_API std::array<double, 8> height_splat(const std::array<double, 8>& heights,
                                                   const std::array<double, 8>& weights, double transition);

/// Unity's HeightBasedSplatModify.
GROUNDTRUTH_API std::array<double, 4> unity_height_splat(const std::array<double, 4>& heights,
                                                         const std::array<double, 4>& weights,
                                                         double transition);

/// How much of a Terrain200 layer covers what lies under it.
GROUNDTRUTH_API double splat_lerp(double height, double mask, double transition, double contrast);

/// The weights of the projections along x, y and z for a unit normal. They sum to 1.
GROUNDTRUTH_API Vector biplanar_weights(const Vector& normal, double sharpness = 8);

/// The factor of a LandscapeLayerBlend height layer.
GROUNDTRUTH_API double height_layer_factor(double weight, double height);

/// How much of a mesh is ground: 1 up to `fade_start`, and 0 from `fade_range` above that.
GROUNDTRUTH_API double height_fade(double height_above_ground, double fade_start, double fade_range);

/// From -1 to 1. The mesh material reads it at the world position times `noise_tile`.
GROUNDTRUTH_API double gradient_noise(const Vector& position);

/// The fade with its noise, from 0 to 1. A fade of 0 or 1 stays as it is.
GROUNDTRUTH_API double dither_fade(double fade, double noise, double strength);

/// Unit; the ground's where the two cancel.
GROUNDTRUTH_API Vector blend_normals(const Vector& mesh, const Vector& ground, double fade);

}  // namespace groundtruth

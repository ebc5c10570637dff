#pragma once

#include <functional>
#include <optional>

#include "texture/anisotropic_read.hpp"

/// llvmpipe's anisotropic filter up to Mesa 24 (lp_build_sample_aniso): Heckbert's elliptical weighted
/// average, on one level. It ignores the sampler's limit, and blurs even a magnified texture.
namespace gt {

/// That of the shorter derivative. The level read is this rounded down.
Interval<double> ewa_lod(const Gradients<Interval<double>>& gradients);

/// What a device may decode at whole coordinates of a level, which may lie outside it.
using AddressedTexel = std::function<std::array<Interval<double>, 4>(int level, double x, double y)>;

/// Nothing if the ellipse is too large or too uncertain to be worth walking.
std::optional<std::array<FilterRange<double>, 4>> ewa_filter_range(const AnisotropicRead<double>& read,
                                                                   const Addressing& address,
                                                                   const Tolerances& device,
                                                                   const AddressedTexel& texel);

}  // namespace gt

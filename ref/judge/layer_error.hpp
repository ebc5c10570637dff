#pragma once

#include <vector>

#include "image/frame.hpp"
#include "image/image.hpp"
#include "judge/verdict.hpp"

/// The two images are of one size, and `reference` holds `object` and every channel of the layer.
namespace gt {

/// The layers of a frame of which the image holds any channel.
std::vector<FrameLayer> layers_held(const FrameLayout& layout, const Image& image);

/// Each pixel's error, as LayerError defines it; infinite where `other` is NaN or infinite.
Plane frame_errors(const Image& reference, const Image& other, const FrameLayer& layer);

LayerError layer_error(const Image& reference, const Image& other, const FrameLayer& layer);

}  // namespace gt

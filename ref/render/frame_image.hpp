#pragma once

#include <vector>

#include "image/frame.hpp"
#include "image/image.hpp"
#include "render/render.hpp"

/// The images that frames and bounds are drawn into.
namespace gt {

/// Gives the image this size and these channels, with unset values. It keeps its memory if it has them.
void fit_frame(Image& image, const FrameLayout& layout, int width, int height);

/// The same for the camera's frame, or for a row of the wanted pixels.
void fit_frame(Image& image, const FrameLayout& layout, const Camera& camera, const RenderOptions& options);

/// Each channel's value where nothing is drawn.
std::vector<double> sky_values(const FrameLayout& layout, const Light& light);

}  // namespace gt

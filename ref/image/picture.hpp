#pragma once

#include <string>
#include <string_view>

#include "image/image.hpp"

/// Pictures to look at: R, G and B in [0, 1], sRGB-encoded, ready for encode_png. NaN and infinity are
/// magenta.
namespace gt {

/// The values shown as black and as white.
struct DisplayRange {
    double low = 0;
    double high = 1;
};

/// The range that layer_picture picks by itself: the frame's own for depth and position, else [0, 1].
DisplayRange display_range(const Image& frame, std::string_view layer);

/// One layer of a frame, by a name from image/layers.hpp. Colours get the sRGB curve, normals
/// become (n + 1) / 2, and each object has a colour. Give two frames one range to see them side by side.
Image layer_picture(const Image& frame, std::string_view layer);
Image layer_picture(const Image& frame, std::string_view layer, DisplayRange range);

/// The layer that stands for a frame: the lit colour, or failing that the albedo, or what is most like them.
std::string main_layer(const Image& frame);
Image frame_picture(const Image& frame);

/// Black through purple and orange to pale yellow, as a value goes from 0 to `full_scale`.
Image heat_picture(const Plane& values, int width, int height, double full_scale);

}  // namespace gt

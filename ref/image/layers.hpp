#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/image.hpp"

namespace gt {

/// Channels that belong together. It points into the image that it came from.
struct ImageLayer {
    std::string name;
    std::vector<const Channel*> channels;
};

/// "albedo" for albedo.R, "depth" for depth, and "lit" for a bare R, G, B or Y. Alpha stands alone: "alpha"
/// for A, "albedo.alpha" for albedo.A.
std::string layer_of(std::string_view channel);

/// Layers in the order of their first channels; within one, R, G, B or X, Y, Z, then the rest by name.
std::vector<ImageLayer> layers_of(const Image& image);

/// Whether it is red, green and blue, or their grey, and so may carry a display's curve.
bool is_colour(const ImageLayer& layer);

/// No channels if the image lacks the layer.
ImageLayer find_layer(const Image& image, std::string_view name);

}  // namespace gt

#pragma once

#include "image/image.hpp"
#include "image/texels/texels.hpp"

namespace gt {

/// One channel of one level, 0 to 3 for R, G, B, A.
Plane texel_plane(const Texels& texels, int level, int channel);

/// R, G, B and A of one level.
Image image_from_texels(const Texels& texels, int level = 0);

/// One level in the smallest of rgba8, rgba16 and rgba32f that holds the values exactly. Takes R, G, B and A,
/// or grey from Y or from an only channel; `name` stands for the image in the error if it has none of them.
Texels texels_from_image(const Image& image, const std::string& name);

}  // namespace gt

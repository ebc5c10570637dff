#pragma once

#include "core/files.hpp"
#include "image/image.hpp"

namespace gt {

/// A picture from image/picture.hpp as a JPEG of at most 640 pixels a side.
Bytes encode_preview(const Image& picture);

}  // namespace gt

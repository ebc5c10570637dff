#pragma once

#include <span>
#include <string>

#include "image/image.hpp"

namespace gt {

/// What clipping has taken from three channels of normals, as stored, and how to keep it. Empty if nothing.
/// `decodes` is whether some encoding gives most of them unit length.
std::string clipped_normals(std::span<const Channel> channels, bool decodes);

}  // namespace gt

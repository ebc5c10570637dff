#pragma once

#include <array>

namespace gt {

/// The linear value of each 8-bit sRGB code.
const std::array<double, 256>& srgb_table();

}  // namespace gt

#pragma once

#include <vector>

#include "texture/texture.hpp"

namespace gt {

/// One level of a 3D texture. `stacked` has one level, with the slices one below the other.
struct VolumeLevel {
    int width = 0;
    int height = 0;
    int depth = 0;
    Texture stacked;
};

/// The whole chain, each level the 2 x 2 x 2 box mean of the one above, as make_texture has it for two
/// dimensions. Devices take no blocks in a volume, so those become RGBA8; constants become floats.
std::vector<VolumeLevel> volume_levels(const std::vector<TexturePtr>& slices);

}  // namespace gt

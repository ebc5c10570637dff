#pragma once

#include <array>

#include "texture/texture.hpp"

namespace gt {

using MaskPair = std::array<TexturePtr, 2>;

/// Opacities, each laid over those before it, as the weights of the same plain blend:
/// w_j = m_j (1 - m_(j+1)) ... (1 - m_n), for the first `strata` masks. They are 8-bit, within 1/255 of that
/// at every texel, and never sum to more than 1. The roughness multiplier is kept.
MaskPair weights_from_opacities(const MaskPair& opacities, std::size_t strata, bool half_range);

/// Mask 1 with ½ in alpha: to older techniques that channel is not the roughness multiplier.
TexturePtr with_neutral_roughness(const Texture& mask);

}  // namespace gt

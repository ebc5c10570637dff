#include "texture/binding.hpp"

#include <algorithm>
#include <bit>

namespace gt {

int level_count(const TextureBinding& binding) {
    if (binding.slices.empty()) return 1;
    const Texture& first = *binding.slices[0];
    if (binding.shape != TextureShape::volume || first.chain == MipChain::stored_in_depth)
        return std::max(static_cast<int>(first.texels.levels.size()), 1);
    const int longest = std::max({first.width(), first.height(), static_cast<int>(binding.slices.size())});
    return static_cast<int>(std::bit_width(static_cast<unsigned>(longest)));
}

}  // namespace gt

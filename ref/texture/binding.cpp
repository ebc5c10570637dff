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

Texel border_as_read(const TextureBinding& binding, Texel border) {
    if (binding.slices.empty()) return border;
    const TexelFormat format = binding.slices[0]->texels.format;
    if (format == TexelFormat::bc4) return {border[0], 0, 0, 1};
    return format == TexelFormat::bc5 ? Texel{border[0], border[1], 0, 1} : border;
}

}  // namespace gt

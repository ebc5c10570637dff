#include "load/faf/map_masks.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "core/math/functions.hpp"
#include "image/texels/texel_layout.hpp"

namespace gt {
namespace {

/// The texel of `mask` under the centre of texel (x, y) of `grid`.
Texel mask_texel(const Texture& mask, const MipLevel& grid, int x, int y) {
    if (mask.is_constant()) return mask.low;
    return texel_at(mask.texels, 0, (2 * x + 1) * mask.width() / (2 * grid.width),
                    (2 * y + 1) * mask.height() / (2 * grid.height));
}

std::uint8_t mask_byte(double value) { return static_cast<std::uint8_t>(floor(saturate(value) * 255 + 0.5)); }

template <class Visit>
void for_each_mask_texel(const MipLevel& grid, const Visit& visit) {
    tbb::parallel_for(0, grid.height, [&](int y) {
        std::size_t byte = 4 * static_cast<std::size_t>(y) * static_cast<std::size_t>(grid.width);
        for (int x = 0; x < grid.width; ++x, byte += 4) visit(x, y, byte);
    });
}

}  // namespace

MaskPair weights_from_opacities(const MaskPair& opacities, std::size_t strata, bool half_range) {
    const MipLevel grid{std::max(opacities[0]->width(), opacities[1]->width()),
                        std::max(opacities[0]->height(), opacities[1]->height())};
    std::vector weights(2, blank_texels(TexelFormat::rgba8, grid.width, grid.height));
    for_each_mask_texel(grid, [&](int x, int y, std::size_t byte) {
        const std::array stored{mask_texel(*opacities[0], grid, x, y), mask_texel(*opacities[1], grid, x, y)};
        // From the top stratum down. Rounding what still shows, not each weight, keeps the sum at most 1.
        double showing = 1;
        for (std::size_t j = std::min<std::size_t>(strata, 7); j-- > 0;) {
            const double sample = stored[j / 4][j % 4];
            const double below = showing * (1 - saturate(half_range ? 2 * sample - 1 : sample));
            weights[j / 4].bytes[byte + j % 4] =
                static_cast<std::uint8_t>(mask_byte(showing) - mask_byte(below));
            showing = below;
        }
        weights[1].bytes[byte + 3] = mask_byte(stored[1][3]);
    });
    return {make_texture("converted mask 0", std::move(weights[0]), false),
            make_texture("converted mask 1", std::move(weights[1]), false)};
}

TexturePtr with_neutral_roughness(const Texture& mask) {
    const MipLevel grid{mask.width(), mask.height()};
    Texels texels = blank_texels(TexelFormat::rgba8, grid.width, grid.height);
    for_each_mask_texel(grid, [&](int x, int y, std::size_t byte) {
        const Texel stored = mask_texel(mask, grid, x, y);
        for (std::size_t c = 0; c < 4; ++c) texels.bytes[byte + c] = mask_byte(c < 3 ? stored[c] : 0.5);
    });
    return make_texture(mask.name, std::move(texels), false);
}

}  // namespace gt

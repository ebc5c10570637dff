#include "texture/volume_levels.hpp"

#include <algorithm>

#include "texture/level_reader.hpp"

namespace gt {
namespace {

template <class TexelAt>
VolumeLevel stacked_level(int width, int height, int depth, TexelFormat format, bool srgb,
                          const TexelAt& texel) {
    VolumeLevel level{width, height, depth, {.texels = {format, {{width, height * depth}}}, .srgb = srgb}};
    std::vector<std::uint8_t>& bytes = level.stacked.texels.bytes;
    std::vector<Texel> row(static_cast<std::size_t>(width));
    for (int z = 0; z < depth; ++z) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) row[x] = texel(x, y, z);
            const Texels encoded = encode_texels(format, width, 1, row);
            bytes.insert(bytes.end(), encoded.bytes.begin(), encoded.bytes.end());
        }
    }
    return level;
}

Texel mean_of_eight(const VolumeLevel& above, int x, int y, int z) {
    Texel mean{};
    for (int corner = 0; corner < 8; ++corner) {
        const int row = std::min(2 * y + corner / 2 % 2, above.height - 1);
        const int slice = std::min(2 * z + corner / 4, above.depth - 1);
        const Texel texel = decoded_texel(above.stacked, 0, std::min(2 * x + corner % 2, above.width - 1),
                                          slice * above.height + row);
        for (int c = 0; c < 4; ++c) mean[c] += texel[c] / 8;
    }
    for (int c = 0; above.stacked.srgb && c < 3; ++c) mean[c] = linear_to_srgb(mean[c]);
    return mean;
}

}  // namespace

std::vector<VolumeLevel> volume_levels(const std::vector<TexturePtr>& slices) {
    const Texture& first = *slices.at(0);
    TexelFormat format = is_block_format(first.texels.format) ? TexelFormat::rgba8 : first.texels.format;
    if (first.is_constant()) format = TexelFormat::rgba32f;

    std::vector<VolumeLevel> levels;
    if (first.chain == MipChain::stored_in_depth) {
        for (int level = 0; level < std::ssize(first.texels.levels); ++level) {
            const MipLevel& size = first.texels.levels[level];
            levels.push_back(stacked_level(
                size.width, size.height, std::max(static_cast<int>(slices.size()) >> level, 1), format,
                first.srgb, [&](int x, int y, int z) { return texel_at(slices[z]->texels, level, x, y); }));
        }
        return levels;
    }
    levels.push_back(stacked_level(first.width(), first.height(), static_cast<int>(slices.size()), format,
                                   first.srgb, [&](int x, int y, int z) {
                                       const Texture& slice = *slices[z];
                                       return slice.is_constant() ? slice.low
                                                                  : texel_at(slice.texels, 0, x, y);
                                   }));
    while (std::max({levels.back().width, levels.back().height, levels.back().depth}) > 1) {
        const VolumeLevel& above = levels.back();
        levels.push_back(stacked_level(std::max(above.width / 2, 1), std::max(above.height / 2, 1),
                                       std::max(above.depth / 2, 1), format, first.srgb,
                                       [&](int x, int y, int z) { return mean_of_eight(above, x, y, z); }));
    }
    return levels;
}

}  // namespace gt

#include "image/texels/texels.hpp"

#include <algorithm>
#include <cstdlib>

#include "image/formats/little_endian.hpp"
#include "image/texels/texel_layout.hpp"

// Each palette entry is one division of whole numbers, so it is the double nearest the exact fraction.
namespace gt {
namespace {

const std::uint8_t* unit_at(const Texels& texels, int level, int x, int y) {
    const MipLevel& mip = texels.levels[level];
    const std::size_t unit = is_block_format(texels.format)
                                 ? static_cast<std::size_t>(y >> 2) * blocks_across(mip.width) + (x >> 2)
                                 : static_cast<std::size_t>(y) * mip.width + x;
    return texels.bytes.data() + mip.offset + unit * unit_bytes(texels.format);
}

/// D3D11.3 19.5.6. Only BC1 has the palette of three colours and transparent black.
Texel colour_block_texel(const std::uint8_t* block, int texel, bool always_four) {
    struct Sixths {
        int first, second;
    };
    static constexpr std::array<Sixths, 8> palettes{
        {{6, 0}, {0, 6}, {4, 2}, {2, 4}, {6, 0}, {0, 6}, {3, 3}, {0, 0}}};
    const int first = load_le<std::uint16_t>(block);
    const int second = load_le<std::uint16_t>(block + 2);
    const unsigned index = (load_le<std::uint32_t>(block + 4) >> (2 * texel)) & 3U;
    const unsigned entry = index + (always_four || first > second ? 0 : 4);
    const Sixths share = palettes[entry];
    const auto a = expand_565(first);
    const auto b = expand_565(second);
    const auto channel = [&](int c) { return (share.first * a[c] + share.second * b[c]) / (6 * 255.0); };
    return {channel(0), channel(1), channel(2), entry == 7 ? 0.0 : 1.0};
}

int ramp_index(const std::uint8_t* block, int texel) {
    return static_cast<int>((load_le<std::uint64_t>(block) >> (16 + 3 * texel)) & 7U);
}

/// D3D11.3 19.5.9 and 19.5.10: sevenths, or fifths and the two ends of the range.
double ramp_value(int first, int second, bool sevenths, int index, double one, double lowest) {
    const int steps = sevenths ? 7 : 5;
    if (index > steps) return index == 6 ? lowest : 1;
    const int along = index == 0 ? 0 : index == 1 ? steps : index - 1;
    return ((steps - along) * first + along * second) / (steps * one);
}

double ramp_block_value(const std::uint8_t* block, int texel) {
    return ramp_value(block[0], block[1], block[0] > block[1], ramp_index(block, texel), 255, 0);
}

double ramp_gap(const std::uint8_t* block) { return std::abs(block[0] - block[1]) / 255.0; }

Texel colour_gap(const std::uint8_t* block, double alpha_gap) {
    const auto a = expand_565(load_le<std::uint16_t>(block));
    const auto b = expand_565(load_le<std::uint16_t>(block + 2));
    const auto channel = [&](int c, int bits) {
        const int raw = std::abs((a[c] >> (8 - bits)) - (b[c] >> (8 - bits)));
        return std::max(raw / ((1 << bits) - 1.0), std::abs(a[c] - b[c]) / 255.0);
    };
    return {channel(0, 5), channel(1, 6), channel(2, 5), alpha_gap};
}

template <class Stored>
Texel plain_texel(const std::uint8_t* at, double one) {
    const auto v = load_le<std::array<Stored, 4>>(at);
    return {v[0] / one, v[1] / one, v[2] / one, v[3] / one};
}

}  // namespace

double signed_block_value(const std::uint8_t* block, int texel) {
    const auto first = load_le<std::int8_t>(block);
    const auto second = load_le<std::int8_t>(block + 1);
    return ramp_value(std::max<int>(first, -127), std::max<int>(second, -127), first > second,
                      ramp_index(block, texel), 127, -1);
}

Texel texel_at(const Texels& texels, int level, int x, int y) {
    const std::uint8_t* at = unit_at(texels, level, x, y);
    const int texel = (y & 3) * 4 + (x & 3);
    switch (texels.format) {
        case TexelFormat::rgba8:
            return plain_texel<std::uint8_t>(at, 255);
        case TexelFormat::rgba16:
            return plain_texel<std::uint16_t>(at, 65535);
        case TexelFormat::rgba32f:
            return plain_texel<float>(at, 1);
        case TexelFormat::bc1:
            return colour_block_texel(at, texel, false);
        case TexelFormat::bc2:
        case TexelFormat::bc3: {
            Texel value = colour_block_texel(at + 8, texel, true);
            value[3] = texels.format == TexelFormat::bc3 ? ramp_block_value(at, texel)
                                                         : ((at[texel / 2] >> (texel % 2 * 4)) & 15) / 15.0;
            return value;
        }
        case TexelFormat::bc4:
            return {ramp_block_value(at, texel), 0, 0, 1};
        case TexelFormat::bc5:
            return {ramp_block_value(at, texel), ramp_block_value(at + 8, texel), 0, 1};
    }
    return {};
}

Texel endpoint_gap_at(const Texels& texels, int level, int x, int y) {
    const std::uint8_t* block = unit_at(texels, level, x, y);
    switch (texels.format) {
        case TexelFormat::bc1:
            return colour_gap(block, 0);
        case TexelFormat::bc2:
            return colour_gap(block + 8, 0);
        case TexelFormat::bc3:
            return colour_gap(block + 8, ramp_gap(block));
        case TexelFormat::bc4:
            return {ramp_gap(block), 0, 0, 0};
        case TexelFormat::bc5:
            return {ramp_gap(block), ramp_gap(block + 8), 0, 0};
        default:
            return {};
    }
}

}  // namespace gt

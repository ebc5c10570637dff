#include <algorithm>
#include <cassert>

// Compiled here, under our floating-point flags, so that every build picks the same endpoints.
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

#include "image/formats/little_endian.hpp"
#include "image/texels/texel_layout.hpp"

namespace gt {
namespace {

/// Sixteen RGBA texels.
using BlockBytes = std::array<std::uint8_t, 64>;

/// Past the image's edge, the last row and column repeat.
BlockBytes gather_block(const std::vector<Texel>& values, int width, int height, int left, int top) {
    BlockBytes block{};
    for (int i = 0; i < 16; ++i) {
        const std::size_t x = std::min(left + i % 4, width - 1);
        const std::size_t y = std::min(top + i / 4, height - 1);
        for (int c = 0; c < 4; ++c) {
            block[4 * i + c] = static_cast<std::uint8_t>(unorm_code(values[y * width + x][c], 255));
        }
    }
    return block;
}

void encode_colours(std::uint8_t* out, BlockBytes block) {
    for (int i = 0; i < 16; ++i) block[4 * i + 3] = 255;  // stb_dxt finds flat blocks by all four bytes.
    stb_compress_dxt_block(out, block.data(), 0, STB_DXT_HIGHQUAL);
}

void encode_ramp(std::uint8_t* out, const BlockBytes& block, int channel) {
    std::array<std::uint8_t, 16> values{};
    for (int i = 0; i < 16; ++i) values[i] = block[4 * i + channel];
    stb_compress_bc4_block(out, values.data());
}

/// Index 0, 1 or 2: the first endpoint, the second, or their midpoint.
unsigned nearest_of_three(const std::uint8_t* colour, int first, int second) {
    const auto a = expand_565(first);
    const auto b = expand_565(second);
    std::array<int, 3> distances{};
    for (int c = 0; c < 3; ++c) {
        const std::array<int, 3> doubled{2 * a[c], 2 * b[c], a[c] + b[c]};
        for (int i = 0; i < 3; ++i)
            distances[i] += (doubled[i] - 2 * colour[c]) * (doubled[i] - 2 * colour[c]);
    }
    return static_cast<unsigned>(std::ranges::min_element(distances) - distances.begin());
}

/// stb_dxt has no transparency, so a block that needs it keeps stb's endpoints and is indexed again.
void encode_bc1(std::uint8_t* out, const BlockBytes& block) {
    encode_colours(out, block);
    const auto transparent = [&](int i) { return block[4 * i + 3] < 128; };
    bool any = false;
    for (int i = 0; i < 16; ++i) any = any || transparent(i);
    if (!any) return;

    const auto [first, second] = std::minmax({load_le<std::uint16_t>(out), load_le<std::uint16_t>(out + 2)});
    std::uint32_t indices = 0;
    for (int i = 0; i < 16; ++i) {
        indices |= (transparent(i) ? 3U : nearest_of_three(&block[std::size_t{4} * i], first, second))
                   << (2 * i);
    }
    store_le(out, first);
    store_le(out + 2, second);
    store_le(out + 4, indices);
}

void encode_block(TexelFormat format, std::uint8_t* out, const BlockBytes& block) {
    if (format == TexelFormat::bc1) {
        encode_bc1(out, block);
    } else if (format == TexelFormat::bc2) {
        for (int i = 0; i < 16; ++i) out[i / 2] |= unorm_code(block[4 * i + 3] / 255.0, 15) << (i % 2 * 4);
        encode_colours(out + 8, block);
    } else if (format == TexelFormat::bc3) {
        encode_ramp(out, block, 3);
        encode_colours(out + 8, block);
    } else {
        encode_ramp(out, block, 0);
        if (format == TexelFormat::bc5) encode_ramp(out + 8, block, 1);
    }
}

template <class Convert>
void encode_plain(std::uint8_t* out, const std::vector<Texel>& values, Convert convert) {
    for (const Texel& texel : values) {
        for (const double value : texel) {
            store_le(out, convert(value));
            out += sizeof convert(value);
        }
    }
}

}  // namespace

Texels encode_texels(TexelFormat format, int width, int height, const std::vector<Texel>& values) {
    assert(values.size() == static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    Texels texels = blank_texels(format, width, height);
    std::uint8_t* out = texels.bytes.data();
    if (format == TexelFormat::rgba8) {
        encode_plain(out, values, [](double v) { return static_cast<std::uint8_t>(unorm_code(v, 255)); });
    } else if (format == TexelFormat::rgba16) {
        encode_plain(out, values, [](double v) { return static_cast<std::uint16_t>(unorm_code(v, 65535)); });
    } else if (format == TexelFormat::rgba32f) {
        encode_plain(out, values, [](double v) { return static_cast<float>(v); });
    } else {
        for (int top = 0; top < height; top += 4) {
            for (int left = 0; left < width; left += 4, out += unit_bytes(format)) {
                encode_block(format, out, gather_block(values, width, height, left, top));
            }
        }
    }
    return texels;
}

}  // namespace gt

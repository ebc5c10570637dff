#pragma once

#include <algorithm>

#include "image/texels/texels.hpp"

namespace gt {

/// Of one texel, or of one 4 x 4 block.
constexpr std::size_t unit_bytes(TexelFormat format) {
    switch (format) {
        case TexelFormat::rgba8:
            return 4;
        case TexelFormat::rgba16:
        case TexelFormat::bc1:
        case TexelFormat::bc4:
            return 8;
        default:
            return 16;
    }
}

constexpr std::size_t blocks_across(int texels) { return (static_cast<std::size_t>(texels) + 3) / 4; }

constexpr std::size_t level_bytes(TexelFormat format, int width, int height) {
    return unit_bytes(format) * (is_block_format(format)
                                     ? blocks_across(width) * blocks_across(height)
                                     : static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
}

/// One level of zeros.
inline Texels blank_texels(TexelFormat format, int width, int height) {
    return {format, {{width, height, 0}}, std::vector<std::uint8_t>(level_bytes(format, width, height))};
}

/// Adds a level whose texels `value(x, y)` gives, row by row. Only one row of blocks is held at a time.
template <class Value>
void append_level(Texels& texels, int width, int height, const Value& value) {
    texels.levels.push_back({width, height, texels.bytes.size()});
    for (int top = 0; top < height; top += 4) {
        const int rows = std::min(4, height - top);
        std::vector<Texel> strip(static_cast<std::size_t>(width) * rows);
        for (int i = 0; i < width * rows; ++i) strip[i] = value(i % width, top + i / width);
        const Texels encoded = encode_texels(texels.format, width, rows, strip);
        texels.bytes.insert(texels.bytes.end(), encoded.bytes.begin(), encoded.bytes.end());
    }
}

/// One such level alone.
template <class Value>
Texels make_texels(TexelFormat format, int width, int height, const Value& value) {
    Texels texels{format};
    texels.bytes.reserve(level_bytes(format, width, height));
    append_level(texels, width, height, value);
    return texels;
}

/// The nearest of the codes 0 to `top`; NaN gives 0 (D3D11.3 3.2.3.6).
inline unsigned unorm_code(double value, unsigned top) {
    const double clamped = value > 0 ? (value < 1 ? value : 1) : 0;
    return static_cast<unsigned>(clamped * top + 0.5);  // NOLINT(bugprone-incorrect-roundings): not negative.
}

/// A 5:6:5 endpoint, each channel widened to 8 bits by repeating its high bits (D3D11.3 19.5.3).
constexpr std::array<int, 3> expand_565(int colour) {
    const int r = colour >> 11;
    const int g = (colour >> 5) & 63;
    const int b = colour & 31;
    return {(r << 3) | (r >> 2), (g << 2) | (g >> 4), (b << 3) | (b >> 2)};
}

/// Texel 0 to 15 of a BC4 SNORM block.
double signed_block_value(const std::uint8_t* block, int texel);

}  // namespace gt

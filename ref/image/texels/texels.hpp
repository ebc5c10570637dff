#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gt {

/// Formats as a GPU holds them. Grey and RGB files gain the missing channels.
/// BC4 reads as (r, 0, 0, 1) and BC5 as (r, g, 0, 1).
enum class TexelFormat { rgba8, rgba16, rgba32f, bc1, bc2, bc3, bc4, bc5 };

constexpr bool is_block_format(TexelFormat format) { return format >= TexelFormat::bc1; }

using Texel = std::array<double, 4>;

struct MipLevel {
    int width = 0;
    int height = 0;
    std::size_t offset = 0;  // Into Texels::bytes.
};

/// Texels in their stored format: largest level first, top row first, no padding.
struct Texels {
    TexelFormat format = TexelFormat::rgba8;
    std::vector<MipLevel> levels;
    std::vector<std::uint8_t> bytes;
};

/// The stored value, no curve undone. Blocks decode to exact thirds, fifths and sevenths.
Texel texel_at(const Texels& texels, int level, int x, int y);

/// For each channel, the distance between the endpoints of the texel's block, the larger of raw and
/// bit-expanded (D3D11.3 19.5.2); a device's decoding error grows with it. 0 for other formats.
Texel endpoint_gap_at(const Texels& texels, int level, int x, int y);

/// One level from width x height values, rounded to nearest or block-compressed.
Texels encode_texels(TexelFormat format, int width, int height, const std::vector<Texel>& values);

}  // namespace gt

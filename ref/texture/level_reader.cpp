#include "texture/level_reader.hpp"

#include <cmath>

namespace gt {
namespace {

/// Block palettes hold halves and thirds of 8-bit codes, so a table in sixths spares them the power.
double decode_srgb(double value, TexelFormat format) {
    constexpr int sixths = 6 * 255;
    static const auto table = [] {
        std::array<double, sixths + 1> values{};
        for (int i = 0; i <= sixths; ++i) values[i] = srgb_to_linear(static_cast<double>(i) / sixths);
        return values;
    }();
    if (format == TexelFormat::rgba8) return srgb_table()[static_cast<std::size_t>(floor(value * 255 + 0.5))];
    const bool palette = format >= TexelFormat::bc1 && format <= TexelFormat::bc3;
    return palette ? table[static_cast<std::size_t>(floor(value * sixths + 0.5))] : srgb_to_linear(value);
}

}  // namespace

Texel decoded_texel(const Texture& texture, int level, int x, int y) {
    Texel texel = texel_at(texture.texels, level, x, y);
    for (int c = 0; texture.srgb && c < 3; ++c) texel[c] = decode_srgb(texel[c], texture.texels.format);
    return texel;
}

std::array<Interval<double>, 4> decoded_texel_range(const Texture& texture, int level, int x, int y,
                                                    const Tolerances& device) {
    const Texel texel = decoded_texel(texture, level, x, y);
    std::array<Interval<double>, 4> range{texel[0], texel[1], texel[2], texel[3]};
    for (int c = 0; texture.texels.format == TexelFormat::rgba32f && c < 4; ++c) {
        // A filter may make NaN of an infinite texel, even with no weight on it.
        if (!std::isfinite(texel[c])) range[c] = {-HUGE_VAL, HUGE_VAL};
    }
    if (!is_block_format(texture.texels.format)) return range;

    const Texel gap = endpoint_gap_at(texture.texels, level, x, y);
    for (int c = 0; c < 4; ++c) {
        if (texel[c] == 0 || texel[c] == 1) continue;  // Exact by D3D11.3 19.5.2.
        double error = device.block_absolute + device.block_relative * gap[c];
        // The sRGB curve's slope is under 2.28 s + 0.08 at the stored value s, and s < sqrt(linear) + 0.05.
        if (texture.srgb && c < 3) error *= 2.28 * (sqrt(texel[c]) + 0.05 + error) + 0.08;
        range[c] = saturate(give_or_take(range[c], error));
    }
    return range;
}

}  // namespace gt

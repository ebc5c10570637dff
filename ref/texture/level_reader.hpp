#pragma once

#include <array>

#include "core/math/interval.hpp"
#include "texture/binding.hpp"
#include "texture/srgb_table.hpp"
#include "texture/texture.hpp"
#include "texture/tolerances.hpp"

/// Reads the texels around a cell of one mip level, from their stored format.
namespace gt {

template <std::size_t N>
using Channels = std::array<int, N>;

/// The columns or rows i and i + 1. The last clamp also keeps a NaN coordinate inside the texture. A border
/// is the caller's to put in.
template <class P>
std::array<P, 2> address_pair(const P& i, double size, Address address) {
    if (address == Address::clamp || address == Address::border)
        return {clamp(i, 0, size - 1), clamp(i + 1.0, 0, size - 1)};
    const double period = address == Address::mirror ? 2 * size : size;
    const P first = clamp(i - floor((i + 0.5) * (1 / period)) * period, 0, period - 1);
    const P second = select(first < period - 1, first + 1.0, P(0.0));
    if (address == Address::wrap) return {first, second};
    return {min(first, (period - 1) - first), min(second, (period - 1) - second)};
}

/// RGBA8, the usual format, gathered for all lanes at once. Plain values come as codes from 0 to 255.
template <bool Srgb>
struct ByteReader {
    static constexpr double unit = Srgb ? 1.0 : 1.0 / 255;

    /// Channels are decoded only as the filter asks for them, so that they stay in registers.
    template <class Real, std::size_t N, class P>
    static auto read(const Texture& texture, int level, const std::array<P, 2>& columns,
                     const std::array<P, 2>& rows, const Channels<N>& channels,
                     const Tolerances& /*device*/) {
        const MipLevel& mip = texture.texels.levels[level];
        const auto row = [&](const P& y) {
            return load_texel_pairs(texture.texels.bytes.data() + mip.offset,
                                    y * static_cast<double>(mip.width), columns[0], columns[1]);
        };
        return [upper = row(rows[0]), lower = row(rows[1]), &channels,
                table = Srgb ? srgb_table().data() : nullptr](int corner, std::size_t c) -> P {
            const auto& pair = corner < 2 ? upper : lower;
            const int byte = 4 * (corner % 2) + channels[c];
            if (!Srgb) return pair.byte(byte);
            return channels[c] < 3 ? pair.look_up(byte, table) : pair.byte(byte) * (1.0 / 255);
        };
    }
};

/// The texel as shaders see it, and what a device's block decoder may make of it.
Texel decoded_texel(const Texture& texture, int level, int x, int y);
std::array<Interval<double>, 4> decoded_texel_range(const Texture& texture, int level, int x, int y,
                                                    const Tolerances& device);

/// Any other format, a lane at a time.
struct GeneralReader {
    static constexpr double unit = 1;

    template <class Real, std::size_t N, class P>
    static auto read(const Texture& texture, int level, const std::array<P, 2>& columns,
                     const std::array<P, 2>& rows, const Channels<N>& channels, const Tolerances& device) {
        const auto at = [&](std::size_t i, std::size_t j) {
            return texel<Real>(texture, level, columns[i], rows[j], channels, device);
        };
        return [texels = std::array{at(0, 0), at(1, 0), at(0, 1), at(1, 1)}](int corner, std::size_t c) {
            return texels[corner][c];
        };
    }

    template <class Real, std::size_t N, class P>
    [[gnu::noinline]] static std::array<Real, N> texel(const Texture& texture, int level, const P& x,
                                                       const P& y, const Channels<N>& channels,
                                                       const Tolerances& device) {
        const auto xs = split(x);
        const auto ys = split(y);
        std::array<Lanes<Real>, N> lanes;
        std::array<SingleOf<Real>, 4> value{};
        for (std::size_t i = 0; i < xs.size(); ++i) {
            if (i == 0 || xs[i] != xs[i - 1] || ys[i] != ys[i - 1]) {
                if constexpr (is_interval<Real>) {
                    value = decoded_texel_range(texture, level, static_cast<int>(xs[i]),
                                                static_cast<int>(ys[i]), device);
                } else {
                    value = decoded_texel(texture, level, static_cast<int>(xs[i]), static_cast<int>(ys[i]));
                }
            }
            for (std::size_t c = 0; c < N; ++c) lanes[c][i] = value[channels[c]];
        }
        std::array<Real, N> result;
        for (std::size_t c = 0; c < N; ++c) result[c] = join<Real>(lanes[c]);
        return result;
    }
};

}  // namespace gt

#include <algorithm>
#include <cmath>

#include "device/calibrate/measure.hpp"

namespace gt::gl {
namespace {

/// Blocks of random indices whose endpoints are any distance apart, in either order.
Texels random_blocks(Bench& bench, TexelFormat format) {
    constexpr int side = 128;
    Texels texels = encode_texels(format, side, side, std::vector<Texel>(std::size_t{side} * side));
    for (std::size_t at = 0; at < texels.bytes.size(); at += 8) {
        std::uint8_t* const half = &texels.bytes[at];
        std::generate_n(half, 8, [&] { return static_cast<std::uint8_t>(bench.random(0, 256)); });
        // The second endpoint keeps only some low bits of its own.
        const unsigned own = (1U << static_cast<unsigned>(bench.random(0, 9))) - 1;
        const auto near_to = [](unsigned first, unsigned second, unsigned bits) {
            return static_cast<std::uint8_t>((first & ~bits) | (second & bits));
        };
        if (format == TexelFormat::bc1 || (format <= TexelFormat::bc3 && at % 16 == 8)) {
            const unsigned bits = (own >> 3U) << 11U | (own >> 2U) << 5U | own >> 3U;
            half[2] = near_to(half[0], half[2], bits);
            half[3] = near_to(half[1], half[3], bits >> 8U);
        } else {
            half[1] = near_to(half[0], half[1], own);
        }
    }
    return texels;
}

/// The error is taken before any sRGB curve.
void add_block_errors(Bench& bench, TexelFormat format, bool srgb, double srgb_decode, ErrorLines& errors) {
    const Texels texels = random_blocks(bench, format);
    const Object texture = upload_texels(texels, srgb);
    const int side = texels.levels[0].width;
    for (const Filter filter : {Filter::point, Filter::trilinear}) {  // A driver may have a decoder for each.
        const std::vector<Float4> decoded =
            bench.sample(texel_centres(texels, 0), Lookup::level, texture, make_sampler(filter, GL_REPEAT));
        for (int n = 0; n < side * side; ++n) {
            const Texel ideal = texel_at(texels, 0, n % side, n / side);
            const Texel gap = endpoint_gap_at(texels, 0, n % side, n / side);
            for (std::size_t c = 0; c < 4; ++c) {
                const double value = decoded[static_cast<std::size_t>(n)][c];
                const bool curved = srgb && c < 3;
                const double least = curved ? linear_to_srgb(value - srgb_decode) : value;
                const double most = curved ? linear_to_srgb(value + srgb_decode) : value;
                errors.add(gap[c], max(least - ideal[c], ideal[c] - most));
            }
        }
    }
}

}  // namespace

double measure_srgb_decode(Bench& bench) {
    const auto grey = [](int /*level*/, int x, int /*y*/) {
        return Texel{x / 255.0, x / 255.0, x / 255.0, 1};
    };
    const Texels texels = make_pattern(TexelFormat::rgba8, 256, 1, grey);
    const std::vector<Float4> decoded =
        bench.sample(texel_centres(texels, 0), Lookup::level, upload_texels(texels, true),
                     make_sampler(Filter::point, GL_REPEAT));
    double worst = 0;
    for (std::size_t code = 0; code < decoded.size(); ++code) {
        const double exact = srgb_to_linear(static_cast<double>(code) / 255);
        for (std::size_t c = 0; c < 3; ++c) worst = max(worst, abs(decoded[code][c] - exact));
    }
    return worst;
}

ErrorLines measure_blocks(Bench& bench, const Tolerances& allowed) {
    ErrorLines errors;
    for (const TexelFormat format :
         {TexelFormat::bc1, TexelFormat::bc2, TexelFormat::bc3, TexelFormat::bc4, TexelFormat::bc5}) {
        add_block_errors(bench, format, false, 0, errors);
        if (format <= TexelFormat::bc3) add_block_errors(bench, format, true, allowed.srgb_decode, errors);
    }
    return errors;
}

double measure_write(Bench& bench, GLenum format) {
    const bool srgb = format == GL_SRGB8_ALPHA8;
    const double codes = format == GL_R16 ? 65535 : 255;
    std::vector<Float4> values(65536);
    for (Float4& value : values)
        value.fill(static_cast<float>(srgb ? srgb_to_linear(bench.random()) : bench.random()));
    const std::vector<Float4> stored = bench.write(values, format);

    double worst = 0.5;  // What perfect rounding comes to.
    for (std::size_t n = 0; n < values.size(); ++n) {
        const double value = values[n][0];
        worst = max(worst,
                    abs(std::round(stored[n][0] * codes) - (srgb ? linear_to_srgb(value) : value) * codes));
    }
    return worst;
}

}  // namespace gt::gl

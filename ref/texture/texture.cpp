#include "texture/texture.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "core/math/functions.hpp"
#include "texture/srgb_table.hpp"

namespace gt {
namespace {

/// Levels are made in strips, so that memory stays near the stored size. A multiple of the block height.
constexpr int strip_rows = 32;

Texel linear_texel(const Texture& texture, int level, int x, int y) {
    Texel texel = texel_at(texture.texels, level, x, y);
    if (texture.srgb) {
        const bool bytes = texture.texels.format == TexelFormat::rgba8;
        for (int c = 0; c < 3; ++c) {
            texel[c] = bytes ? srgb_table()[std::lround(texel[c] * 255)] : srgb_to_linear(texel[c]);
        }
    }
    return texel;
}

Texel box_mean(const Texture& texture, int level, int x, int y) {
    const MipLevel& above = texture.texels.levels[level];
    Texel mean{};
    for (int corner = 0; corner < 4; ++corner) {
        const Texel texel = linear_texel(texture, level, std::min(2 * x + corner % 2, above.width - 1),
                                         std::min(2 * y + corner / 2, above.height - 1));
        for (int c = 0; c < 4; ++c) mean[c] += texel[c] / 4;
    }
    if (texture.srgb) {
        for (int c = 0; c < 3; ++c) mean[c] = linear_to_srgb(mean[c]);
    }
    return mean;
}

/// The usual format, in whole numbers.
Texels byte_means(const Texels& texels, int level, int width, int top, int rows) {
    const MipLevel& above = texels.levels[level];
    Texels means{.bytes = std::vector<std::uint8_t>(std::size_t{4} * width * rows)};
    const std::size_t next_column = above.width > 1 ? 4 : 0;
    const std::size_t next_row = above.height > 1 ? std::size_t{4} * above.width : 0;
    std::uint8_t* out = means.bytes.data();
    for (int y = top; y < top + rows; ++y) {
        const std::uint8_t* in = texels.bytes.data() + above.offset + 2 * next_row * y;
        for (int x = 0; x < width; ++x, in += 8) {
            for (std::size_t c = 0; c < 4; ++c) {
                *out++ = static_cast<std::uint8_t>(
                    (in[c] + in[c + next_column] + in[c + next_row] + in[c + next_row + next_column] + 2) /
                    4);
            }
        }
    }
    return means;
}

void append_level(Texture& texture) {
    Texels& texels = texture.texels;
    const int above = static_cast<int>(texels.levels.size()) - 1;
    const MipLevel level{std::max(texels.levels[above].width / 2, 1),
                         std::max(texels.levels[above].height / 2, 1), texels.bytes.size()};
    std::vector<Texels> strips((level.height + strip_rows - 1) / strip_rows);
    tbb::parallel_for(0, static_cast<int>(strips.size()), [&](int strip) {
        const int top = strip * strip_rows;
        const int rows = std::min(strip_rows, level.height - top);
        if (texels.format == TexelFormat::rgba8 && !texture.srgb) {
            strips[strip] = byte_means(texels, above, level.width, top, rows);
            return;
        }
        std::vector<Texel> values;
        for (int y = top; y < top + rows; ++y) {
            for (int x = 0; x < level.width; ++x) values.push_back(box_mean(texture, above, x, y));
        }
        strips[strip] = encode_texels(texels.format, level.width, rows, values);
    });
    for (const Texels& strip : strips)
        texels.bytes.insert(texels.bytes.end(), strip.bytes.begin(), strip.bytes.end());
    texels.levels.push_back(level);
}

void measure_bytes(Texture& texture) {
    constexpr std::size_t run = 16;  // Four texels at a time, which compilers vectorise.
    std::array<std::uint8_t, run> low{};
    std::array<std::uint8_t, run> high{};
    low.fill(255);
    const auto include = [&](const std::uint8_t* bytes, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            low[i] = bytes[i] < low[i] ? bytes[i] : low[i];
            high[i] = bytes[i] > high[i] ? bytes[i] : high[i];
        }
    };
    const std::vector<std::uint8_t>& bytes = texture.texels.bytes;
    const std::size_t whole = bytes.size() / run * run;
    for (std::size_t at = 0; at < whole; at += run) include(bytes.data() + at, run);
    include(bytes.data() + whole, bytes.size() % run);
    for (std::size_t c = 0; c < 4; ++c) {
        texture.low[c] = std::min({low[c], low[c + 4], low[c + 8], low[c + 12]}) / 255.0;
        texture.high[c] = std::max({high[c], high[c + 4], high[c + 8], high[c + 12]}) / 255.0;
    }
}

void measure_texels(Texture& texture) {
    texture.low.fill(std::numeric_limits<double>::max());
    texture.high.fill(std::numeric_limits<double>::lowest());
    for (int level = 0; level < static_cast<int>(texture.texels.levels.size()); ++level) {
        const MipLevel& size = texture.texels.levels[level];
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const Texel texel = texel_at(texture.texels, level, x, y);
                for (int c = 0; c < 4; ++c) {
                    if (!std::isfinite(texel[c]) && texture.chain != MipChain::completed) {
                        texture.low[c] = -(texture.high[c] = std::numeric_limits<double>::infinity());
                        continue;
                    }
                    if (!std::isfinite(texel[c])) {
                        throw InputError(
                            fmt::format("{}: texel ({}, {}) of level {} is {}; texels must be finite",
                                        texture.name, x, y, level, texel[c]));
                    }
                    texture.low[c] = min(texture.low[c], texel[c]);
                    texture.high[c] = max(texture.high[c], texel[c]);
                }
            }
        }
    }
}

}  // namespace

TexturePtr constant_texture(const Texel& value) {
    return std::make_shared<Texture>(Texture{.name = "constant", .low = value, .high = value});
}

std::shared_ptr<Texture> make_texture(std::string name, Texels texels, bool srgb, MipChain chain) {
    auto texture = std::make_shared<Texture>(
        Texture{.name = std::move(name), .texels = std::move(texels), .srgb = srgb, .chain = chain});
    const std::vector<MipLevel>& levels = texture->texels.levels;
    texture->stored_levels = static_cast<int>(levels.size());
    while (chain == MipChain::completed && (levels.back().width > 1 || levels.back().height > 1))
        append_level(*texture);
    texture->texels.bytes.shrink_to_fit();

    if (is_block_format(texture->texels.format)) {
        texture->high.fill(1);
    } else if (texture->texels.format == TexelFormat::rgba8) {
        measure_bytes(*texture);
    } else {
        measure_texels(*texture);
    }
    for (int c = 0; srgb && c < 3; ++c) {
        texture->low[c] = srgb_to_linear(texture->low[c]);
        texture->high[c] = srgb_to_linear(texture->high[c]);
    }
    return texture;
}

}  // namespace gt

#include "load/generate/field.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/math/functions.hpp"

namespace gt {
namespace {

int wrap_index(int i, int size) { return i >= 0 && i < size ? i : (i % size + size) % size; }

/// Blurs along rows and swaps the axes, so that two calls blur both.
Field blur_and_transpose(const Field& field, int radius) {
    Field result(field.height, field.width);
    for_each_index(field.height, [&](int y) {
        const auto at = [&](int x) { return double{field(std::clamp(x, 0, field.width - 1), y)}; };
        double sum = 0;
        for (int x = -radius; x <= radius; ++x) sum += at(x);
        for (int x = 0; x < field.width; ++x) {
            result(y, x) = static_cast<float>(sum / (2 * radius + 1));
            sum += at(x + radius + 1) - at(x - radius);
        }
    });
    return result;
}

Field level_field(const Texels& texels, int level, int channel) {
    const MipLevel& size = texels.levels[level];
    if (texels.format != TexelFormat::rgba8) {
        return make_field(size.width, size.height,
                          [&](int x, int y) { return texel_at(texels, level, x, y)[channel]; });
    }
    const std::uint8_t* first = &texels.bytes[size.offset + channel];
    return make_field(size.width, size.height, [&](int x, int y) {
        return first[4 * (static_cast<std::size_t>(y) * size.width + x)] / 255.0;
    });
}

template <class Stored>
void append_fields_as(Texels& texels, const std::array<const Field*, 4>& channels) {
    const MipLevel level{channels[0]->width, channels[0]->height, texels.bytes.size()};
    texels.levels.push_back(level);
    texels.bytes.resize(level.offset + channels[0]->values.size() * 4 * sizeof(Stored));
    std::uint8_t* out = &texels.bytes[level.offset];
    for (std::size_t i = 0; i < channels[0]->values.size(); ++i) {
        for (const Field* channel : channels) {
            Stored value{};
            if constexpr (std::is_integral_v<Stored>) {
                const double code = saturate(double{channel->values[i]}) * std::numeric_limits<Stored>::max();
                value = static_cast<Stored>((static_cast<int>(2 * code) + 1) / 2);
            } else {
                value = channel->values[i];
            }
            std::memcpy(out, &value, sizeof value);
            out += sizeof value;
        }
    }
}

}  // namespace

double read_wrapped(const Field& field, double x, double y) {
    const double left = floor(x);
    const double top = floor(y);
    const int x0 = wrap_index(static_cast<int>(left), field.width);
    const int y0 = wrap_index(static_cast<int>(top), field.height);
    const int x1 = x0 + 1 == field.width ? 0 : x0 + 1;
    const int y1 = y0 + 1 == field.height ? 0 : y0 + 1;
    return mix(mix<double>(field(x0, y0), field(x1, y0), x - left),
               mix<double>(field(x0, y1), field(x1, y1), x - left), y - top);
}

double read_clamped(const Field& field, double x, double y) {
    return read_wrapped(field, clamp(x, 0, field.width - 1), clamp(y, 0, field.height - 1));
}

Field stretched(Field field) {
    float low = field.values[0];
    float high = low;
    for (const float value : field.values) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    for (float& value : field.values) value = high > low ? (value - low) / (high - low) : 0.5F;
    return field;
}

Field blurred(const Field& field, int radius) {
    return blur_and_transpose(blur_and_transpose(field, radius), radius);
}

Field resampled(const TextureChannel& source, int width, int height, Edges edges) {
    const Texture& texture = *source.texture;
    if (texture.is_constant()) return {width, height, static_cast<float>(texture.low[source.channel])};
    const std::vector<MipLevel>& levels = texture.texels.levels;
    std::size_t level = 0;
    while (level + 1 < levels.size() && levels[level + 1].width >= width &&
           levels[level + 1].height >= height) {
        ++level;
    }
    Field from = level_field(texture.texels, static_cast<int>(level), source.channel);
    if (from.width == width && from.height == height) return from;
    const double step_x = static_cast<double>(from.width) / width;
    const double step_y = static_cast<double>(from.height) / height;
    return make_field(width, height, [&](int x, int y) {
        const double u = (x + 0.5) * step_x - 0.5;
        const double v = (y + 0.5) * step_y - 0.5;
        return edges == Edges::wrap ? read_wrapped(from, u, v) : read_clamped(from, u, v);
    });
}

void append_fields(Texels& texels, const std::array<const Field*, 4>& channels) {
    if (texels.format == TexelFormat::rgba8) {
        append_fields_as<std::uint8_t>(texels, channels);
    } else if (texels.format == TexelFormat::rgba16) {
        append_fields_as<std::uint16_t>(texels, channels);
    } else {
        append_fields_as<float>(texels, channels);
    }
}

Texels rgba8_from(const std::array<const Field*, 4>& channels) {
    Texels texels;
    append_fields(texels, channels);
    return texels;
}

}  // namespace gt

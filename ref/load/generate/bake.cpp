#include "load/generate/bake.hpp"

#include <algorithm>
#include <optional>

#include "load/faf/map_stand_ins.hpp"
#include "load/generate/field.hpp"

namespace gt {
namespace {

/// Layer textures above this are scaled down for the atlas, which has four times their side.
constexpr int largest_atlas_cell = 2048;

/// The channel's value, if it is the same in every texel.
std::optional<double> uniform_value(const Texture& texture, int channel) {
    if (texture.low[channel] == texture.high[channel]) return texture.low[channel];
    if (!is_block_format(texture.texels.format)) return std::nullopt;
    const double first = texel_at(texture.texels, 0, 0, 0)[channel];
    for (int level = 0; level < texture.stored_levels; ++level) {
        const MipLevel& size = texture.texels.levels[level];
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                if (texel_at(texture.texels, level, x, y)[channel] != first) return std::nullopt;
            }
        }
    }
    return first;
}

TexelFormat format_for(const Texture& texture, int channel) {
    if (!texture.is_constant()) {
        return is_block_format(texture.texels.format) ? TexelFormat::rgba8 : texture.texels.format;
    }
    const double value = texture.low[channel];
    return floor(saturate(value) * 255 + 0.5) / 255 == value ? TexelFormat::rgba8 : TexelFormat::rgba32f;
}

/// Rebuilds the stored levels of `shape` from four channels. `edit` may change each level's values.
TexturePtr rebuilt(const Texture& shape, const std::array<TextureChannel, 4>& sources, TexelFormat format,
                   const std::function<void(int channel, Field&)>& edit = {}) {
    // Only 8-bit textures have an sRGB form on a GPU. Decoding comes before filtering, so it can be done
    // here.
    const bool srgb = sources[0].texture->srgb;
    const bool decode = srgb && format != TexelFormat::rgba8;
    Texels texels{.format = decode ? TexelFormat::rgba32f : format};
    for (int level = 0; level < shape.stored_levels; ++level) {
        const MipLevel& size = shape.texels.levels[level];
        std::array<Field, 4> fields;
        for_each_index(4, [&](int c) {
            fields[c] = resampled(sources[c], size.width, size.height, Edges::wrap);
            if (decode && c < 3) {
                for (float& value : fields[c].values)
                    value = static_cast<float>(srgb_to_linear<double>(value));
            }
            if (edit) edit(c, fields[c]);
        });
        const auto& [r, g, b, a] = fields;
        append_fields(texels, {&r, &g, &b, &a});
    }
    const Texture& named = *sources[0].texture;
    auto texture = make_texture(named.name, std::move(texels), srgb && !decode);
    texture->stand_in = std::ranges::any_of(sources, [](const auto& s) { return s.texture->stand_in; });
    return texture;
}

int longest_side(std::span<const TextureChannel> channels) {
    int side = 1;
    for (const TextureChannel& c : channels) side = std::max({side, c.texture->width(), c.texture->height()});
    return side;
}

bool all_constant(std::span<const TextureChannel> channels) {
    return std::ranges::all_of(channels, [](const TextureChannel& c) { return c.texture->is_constant(); });
}

TextureChannel constant_channel(double value) { return {constant_texture({value, value, value, value}), 0}; }

/// An alpha layer's opacity becomes its weight, and takes that share from every layer before it.
void stack_weights(std::array<double, max_layers>& weights, std::span<const Layer> layers) {
    for (std::size_t j = 1; j < layers.size(); ++j) {
        if (layers[j].blend != LayerBlend::alpha) continue;
        for (std::size_t below = 1; below < layers.size(); ++below) {
            if (below < j || layers[below].blend != LayerBlend::alpha) weights[below] *= 1 - weights[j];
        }
    }
}

}  // namespace

TexturePtr flat_normal_map() { return constant_texture({0.5, 0.5, 1, 1}); }

TexturePtr with_channel(const TexturePtr& texture, int channel, const TextureChannel& source) {
    if (source.texture == texture && source.channel == channel) return texture;
    const std::optional<double> uniform = uniform_value(*source.texture, source.channel);
    if (uniform && texture->is_constant()) {
        Texel value = texture->low;
        value[channel] = *uniform;
        return texture->stand_in ? stand_in_constant(texture->name, value) : constant_texture(value);
    }
    std::array<TextureChannel, 4> sources;
    TexelFormat format = TexelFormat::rgba8;
    for (int c = 0; c < 4; ++c) {
        sources[c] = c == channel ? source : TextureChannel{texture, c};
        format = std::max(format, format_for(*sources[c].texture, sources[c].channel));
    }
    return rebuilt(texture->is_constant() ? *source.texture : *texture, sources, format);
}

TexturePtr scaled_texture(const TexturePtr& texture, const Texel& factor) {
    if (factor == Texel{1, 1, 1, 1}) return texture;
    if (texture->is_constant()) {
        Texel value = texture->low;
        for (int c = 0; c < 4; ++c) value[c] *= factor[c];
        return constant_texture(value);
    }
    return rebuilt(*texture, {{{texture, 0}, {texture, 1}, {texture, 2}, {texture, 3}}}, TexelFormat::rgba32f,
                   [&](int c, Field& field) {
                       for (float& value : field.values) value = static_cast<float>(value * factor[c]);
                   });
}

TexturePtr bake_atlas(std::span<const Layer> layers, Family family) {
    // Entry 4 * cell + channel. R and G hold layers 0 to 3, B and A layers 4 to 7.
    std::array<TextureChannel, 16> inputs;
    for (std::size_t j = 0; j < max_layers; ++j) {
        const std::size_t entry = 4 * (j % 4) + 2 * (j / 4);
        const bool present = j < layers.size();
        inputs[entry] = present ? layers[j].roughness : constant_channel(default_roughness);
        inputs[entry + 1] = present && family == Family::terrain200 ? TextureChannel{layers[j].albedo, 3}
                                                                    : constant_channel(0.5);
    }
    const int n = std::min((longest_side(inputs) + 1) / 2 * 2, largest_atlas_cell);
    Texels atlas{.format = all_constant(inputs) ? TexelFormat::rgba32f : TexelFormat::rgba8,
                 .levels = {{4 * n, 4 * n, 0}}};
    const std::size_t texel_bytes = atlas.format == TexelFormat::rgba8 ? 4 : 16;
    const std::size_t period_bytes = texel_bytes * n;
    atlas.bytes.resize(16 * period_bytes * n);

    for_each_index(4, [&](int cell) {
        std::array<Field, 4> fields;
        for (int c = 0; c < 4; ++c) fields[c] = resampled(inputs[4 * cell + c], n, n, Edges::wrap);
        const auto& [r, g, b, a] = fields;
        Texels period{.format = atlas.format};
        append_fields(period, {&r, &g, &b, &a});
        // A cell is 2n wide: one period in the middle, and half a period of wrapped texels on each side.
        for (int y = 0; y < 2 * n; ++y) {
            const std::uint8_t* row = &period.bytes[(y + n / 2) % n * period_bytes];
            std::uint8_t* out = &atlas.bytes[((cell / 2 * 2 * n + y) * 4 + cell % 2 * 2) * period_bytes];
            out = std::copy_n(row + period_bytes / 2, period_bytes / 2, out);
            out = std::copy_n(row, period_bytes, out);
            std::copy_n(row, period_bytes / 2, out);
        }
    });
    return make_texture(generated_atlas_name, std::move(atlas), false);
}

TexturePtr bake_map_normal(const Heightfield& ground) {
    const auto [lowest, highest] = std::ranges::minmax(ground.heights);
    if (lowest == highest) return constant_texture({0.5, 0.5, 0.5, 0.5});
    const int width = ground.columns - 1;
    const int height = ground.rows - 1;
    Texels texels{.levels = {{width, height, 0}}};
    texels.bytes.resize(std::size_t{4} * width * height);
    const auto code = [](double v) { return static_cast<std::uint8_t>(floor((v + 1) * 127.5 + 0.5)); };
    for_each_index(height, [&](int j) {
        for (int i = 0; i < width; ++i) {
            const auto normal = normalize(cross(ground.vertex(i + 1, j + 1) - ground.vertex(i, j),
                                                ground.vertex(i, j + 1) - ground.vertex(i + 1, j)));
            std::uint8_t* out = &texels.bytes[4 * (static_cast<std::size_t>(j) * width + i)];
            out[0] = out[1] = out[2] = code(normal.y);
            out[3] = code(normal.x);
        }
    });
    return make_texture("generated map normal", std::move(texels), false);
}

std::array<TexturePtr, 2> bake_masks(std::span<const Layer> layers,
                                     const TextureChannel& roughness_multiplier) {
    // The lower layer has no mask, so entry 0 carries the multiplier.
    std::array<TextureChannel, max_layers> inputs{roughness_multiplier};
    for (std::size_t j = 1; j < max_layers; ++j) {
        inputs[j] = j < layers.size() ? layers[j].weight : constant_channel(0);
    }
    if (all_constant(inputs)) {
        std::array<double, max_layers> w{};
        for (std::size_t j = 0; j < max_layers; ++j) w[j] = inputs[j].texture->low[inputs[j].channel];
        stack_weights(w, layers);
        return {constant_texture({w[1], w[2], w[3], w[4]}), constant_texture({w[5], w[6], w[7], w[0]})};
    }

    const int side = longest_side(inputs);
    std::array<Field, max_layers> fields;
    for_each_index(max_layers, [&](int j) { fields[j] = resampled(inputs[j], side, side, Edges::clamp); });
    for_each_index(side, [&](int y) {
        for (int x = 0; x < side; ++x) {
            std::array<double, max_layers> weights{};
            for (std::size_t j = 1; j < max_layers; ++j) weights[j] = saturate<double>(fields[j](x, y));
            stack_weights(weights, layers);
            // Rounding the running sum keeps weights that sum to 1 from summing to more in 8 bits.
            double sum = 0;
            double codes_so_far = 0;
            for (std::size_t j = 1; j < max_layers; ++j) {
                sum += weights[j];
                const double code = floor(sum * 255 + 0.5) - codes_so_far;
                fields[j](x, y) = static_cast<float>(code / 255);
                codes_so_far += code;
            }
        }
    });
    const auto& [multiplier, m1, m2, m3, m4, m5, m6, m7] = fields;
    return {make_texture("generated mask 0", rgba8_from({&m1, &m2, &m3, &m4}), false),
            make_texture("generated mask 1", rgba8_from({&m5, &m6, &m7, &multiplier}), false)};
}

}  // namespace gt

#include "device/textures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

#include "core/error.hpp"
#include "texture/volume_levels.hpp"

namespace gt::gl {
namespace {

using Reads = SamplerType::Reads;

struct DeviceFormat {
    GLenum linear;
    GLenum srgb;  // 0 if OpenGL has none.
    GLenum type;  // Of a channel; 0 for blocks.
    int block_bytes;
};

DeviceFormat device_format(TexelFormat format) {
    switch (format) {
        case TexelFormat::rgba8:
            return {GL_RGBA8, GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE, 0};
        case TexelFormat::rgba16:
            return {GL_RGBA16, 0, GL_UNSIGNED_SHORT, 0};
        case TexelFormat::rgba32f:
            return {GL_RGBA32F, 0, GL_FLOAT, 0};
        case TexelFormat::bc1:
            return {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, 0, 8};
        case TexelFormat::bc2:
            return {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, 0, 16};
        case TexelFormat::bc3:
            return {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 0, 16};
        case TexelFormat::bc4:
            return {GL_COMPRESSED_RED_RGTC1, 0, 0, 8};
        case TexelFormat::bc5:
            break;
    }
    return {GL_COMPRESSED_RG_RGTC2, 0, 0, 16};
}

/// One level of every slice, as OpenGL takes it.
struct LevelData {
    GLenum internal = 0;
    GLenum layout = GL_RGBA;
    GLenum type = 0;  // 0 for blocks.
    std::vector<std::uint8_t> bytes;

    template <class Number>
    void append(Number number) {
        const auto raw = std::bit_cast<std::array<std::uint8_t, sizeof(Number)>>(number);
        bytes.insert(bytes.end(), raw.begin(), raw.end());
    }
};

bool is_one_row(GLenum target) { return target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY; }

/// Whether the device can hold the texture as it is stored.
bool is_native(const Texture& texture, SamplerType type) {
    if (type.reads != Reads::real || texture.is_constant()) return false;
    if (texture.srgb && device_format(texture.texels.format).srgb == 0) return false;
    return !is_block_format(texture.texels.format) ||
           (!is_one_row(type.target) && type.target != GL_TEXTURE_RECTANGLE);
}

void append_native(LevelData& data, const Texture& texture, std::size_t level) {
    const Texels& texels = texture.texels;
    const DeviceFormat format = device_format(texels.format);
    data.internal = texture.srgb ? format.srgb : format.linear;
    data.type = format.type;
    const std::size_t end =
        level + 1 < texels.levels.size() ? texels.levels[level + 1].offset : texels.bytes.size();
    data.bytes.insert(data.bytes.end(), texels.bytes.data() + texels.levels[level].offset,
                      texels.bytes.data() + end);
}

/// An integer texture holds the file's codes.
double codes_of(const Texture& texture) {
    if (texture.is_constant() || texture.texels.format == TexelFormat::rgba32f) return 1;
    return texture.texels.format == TexelFormat::rgba16 ? 65535 : 255;
}

/// How a texture is held for comparisons.
struct AsDepth {
    int channel = 0;
    bool fixed_point = false;
};

/// Only against a fixed-point format is a comparison's reference clamped (OpenGL 4.6, 8.23.1).
GLenum depth_format(const Texture& texture, AsDepth depth) {
    if (!texture.is_constant() && texture.texels.format != TexelFormat::rgba32f) return GL_DEPTH_COMPONENT16;
    return depth.fixed_point ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32F;
}

void append_converted(LevelData& data, const Texture& texture, std::size_t level, Reads reads,
                      AsDepth depth) {
    const std::array<std::array<GLenum, 3>, 4> formats{
        {{GL_RGBA32F, GL_RGBA, GL_FLOAT},
         {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
         {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
         {depth_format(texture, depth), GL_DEPTH_COMPONENT, GL_FLOAT}}};
    const auto& format = formats.at(static_cast<std::size_t>(reads));
    data.internal = format[0];
    data.layout = format[1];
    data.type = format[2];
    const MipLevel mip = texture.is_constant() ? MipLevel{1, 1} : texture.texels.levels[level];
    for (int n = 0; n < mip.width * mip.height; ++n) {
        const Texel texel = texture.is_constant() ? texture.low
                                                  : texel_at(texture.texels, static_cast<int>(level),
                                                             n % mip.width, n / mip.width);
        for (int c = 0; c < 4; ++c) {
            const double value = texel.at(static_cast<std::size_t>(c));
            if (data.layout == GL_RGBA_INTEGER) {
                data.append(static_cast<std::uint32_t>(std::llround(value * codes_of(texture))));
            } else if (reads == Reads::real || c == depth.channel) {
                const bool curved = texture.srgb && !texture.is_constant() && c < 3;
                data.append(static_cast<float>(curved ? srgb_to_linear(value) : value));
            }
        }
    }
}

void send_flat(GLenum target, int level, int width, int height, const LevelData& data, std::size_t face,
               std::size_t faces) {
    const std::size_t size = data.bytes.size() / faces;
    const std::uint8_t* bytes = data.bytes.data() + face * size;
    if (data.type == 0) {
        glCompressedTexImage2D(target, level, data.internal, width, height, 0, static_cast<GLsizei>(size),
                               bytes);
    } else {
        glTexImage2D(target, level, static_cast<GLint>(data.internal), width, height, 0, data.layout,
                     data.type, bytes);
    }
}

void send_level(GLenum target, int level, int width, int height, int depth, const LevelData& data) {
    const auto internal = static_cast<GLint>(data.internal);
    if (target == GL_TEXTURE_1D) {
        glTexImage1D(target, level, internal, width, 0, data.layout, data.type, data.bytes.data());
    } else if (target == GL_TEXTURE_CUBE_MAP) {
        for (GLenum face = 0; face < 6; ++face)
            send_flat(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, width, height, data, face, 6);
    } else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE || target == GL_TEXTURE_1D_ARRAY) {
        send_flat(target, level, width, target == GL_TEXTURE_1D_ARRAY ? depth : height, data, 0, 1);
    } else if (data.type == 0) {
        glCompressedTexImage3D(target, level, data.internal, width, height, depth, 0,
                               static_cast<GLsizei>(data.bytes.size()), data.bytes.data());
    } else {
        glTexImage3D(target, level, internal, width, height, depth, 0, data.layout, data.type,
                     data.bytes.data());
    }
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, level);
}

void upload_slices(const std::vector<TexturePtr>& slices, SamplerType type, AsDepth depth) {
    const auto append = [&](LevelData& data, const Texture& texture, std::size_t level) {
        is_native(texture, type) ? append_native(data, texture, level)
                                 : append_converted(data, texture, level, type.reads, depth);
    };
    const Texture& first = *slices[0];
    check_texture_size(first.name, first.width(), first.height());
    if (type.target == GL_TEXTURE_3D) {
        int level = 0;
        for (const VolumeLevel& volume : volume_levels(slices)) {
            LevelData data;
            append(data, volume.stacked, 0);
            send_level(type.target, level++, volume.width, volume.height, volume.depth, data);
        }
        return;
    }
    const std::size_t levels =
        first.is_constant() || type.target == GL_TEXTURE_RECTANGLE ? 1 : first.texels.levels.size();
    for (std::size_t level = 0; level < levels; ++level) {
        LevelData data;
        for (const TexturePtr& slice : slices) append(data, *slice, level);
        const MipLevel mip = first.is_constant() ? MipLevel{1, 1} : first.texels.levels[level];
        send_level(type.target, static_cast<int>(level), mip.width, mip.height,
                   static_cast<int>(slices.size()), data);
    }
}

}  // namespace

void check_texture_size(std::string_view what, int width, int height) {
    const int most = device_limit(GL_MAX_TEXTURE_SIZE);
    if (width > most || height > most) {
        throw InputError(fmt::format("{} is {} x {}; this OpenGL device takes at most {} on a side", what,
                                     width, height, most));
    }
}

Object upload_texels(const Texels& texels, bool srgb) {
    Object texture(Kind::texture);
    glBindTexture(GL_TEXTURE_2D, texture.id());
    upload_slices({std::make_shared<Texture>(Texture{.texels = texels, .srgb = srgb})}, {}, {});
    return texture;
}

void set_swizzle(GLenum target, const std::array<int, 4>& swizzle) {
    std::array<GLint, 4> channels{};
    std::ranges::transform(swizzle, channels.begin(), [](int channel) {
        return channel < 4 ? GL_RED + channel : channel == 4 ? GL_ZERO : GL_ONE;
    });
    glTexParameteriv(target, GL_TEXTURE_SWIZZLE_RGBA, channels.data());
}

BoundTexture Textures::bind(const TextureBinding& binding, SamplerType type) {
    const GLuint sampler = samplers_.emplace_back(make_sampler(binding, type)).id();
    const bool is_drawn = !binding.pass.empty() || binding.ground;
    return {is_drawn ? 0 : upload(binding, type), sampler, type.target};
}

GLuint Textures::upload(const TextureBinding& binding, SamplerType type) {
    const auto [entry, is_new] = uploaded_.try_emplace(
        {binding.slices, binding.swizzle, type.target, type.reads, binding.sampler.fixed_point},
        Kind::texture);
    if (!is_new) return entry->second.id();

    std::vector<TexturePtr> slices = binding.slices;
    if (slices.empty()) slices.push_back(constant_texture({}));
    const bool is_cube = type.target == GL_TEXTURE_CUBE_MAP || type.target == GL_TEXTURE_CUBE_MAP_ARRAY;
    if (is_cube && slices.size() == 1) slices.resize(6, TexturePtr(slices[0]));
    glBindTexture(type.target, entry->second.id());
    upload_slices(slices, type, {std::min(binding.swizzle[0], 3), binding.sampler.fixed_point});
    if (type.reads != Reads::depth) set_swizzle(type.target, binding.swizzle);
    check_errors("uploading " + slices[0]->name);
    return entry->second.id();
}

}  // namespace gt::gl

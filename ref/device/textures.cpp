#include "device/textures.hpp"

#include <fmt/core.h>

#include <array>

#include "core/error.hpp"

namespace gt::gl {
namespace {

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

/// For sRGB in a format that no device decodes.
void upload_linearised(const Texels& texels, int level) {
    const MipLevel& mip = texels.levels[static_cast<std::size_t>(level)];
    std::vector<float> values;
    values.reserve(std::size_t{4} * static_cast<std::size_t>(mip.width) *
                   static_cast<std::size_t>(mip.height));
    for (int y = 0; y < mip.height; ++y) {
        for (int x = 0; x < mip.width; ++x) {
            const Texel texel = texel_at(texels, level, x, y);
            for (std::size_t c = 0; c < 4; ++c) {
                values.push_back(static_cast<float>(c < 3 ? srgb_to_linear(texel[c]) : texel[c]));
            }
        }
    }
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA32F, mip.width, mip.height, 0, GL_RGBA, GL_FLOAT,
                 values.data());
}

Object upload_constant(const Texel& value) {
    const std::vector<float> texel(value.begin(), value.end());
    Object texture(Kind::texture);
    glBindTexture(GL_TEXTURE_2D, texture.id());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 1, 1, 0, GL_RGBA, GL_FLOAT, texel.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    return texture;
}

Object upload(const Texture* texture) {
    if (texture == nullptr) return upload_constant({});
    if (texture->is_constant()) return upload_constant(texture->low);
    check_texture_size(texture->name, texture->width(), texture->height());
    Object uploaded = upload_texels(texture->texels, texture->srgb);
    check_errors("uploading " + texture->name);
    return uploaded;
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
    const DeviceFormat format = device_format(texels.format);
    const GLenum internal = srgb ? format.srgb : format.linear;
    int level = 0;
    for (const MipLevel& mip : texels.levels) {
        const std::uint8_t* data = texels.bytes.data() + mip.offset;
        if (internal == 0) {
            upload_linearised(texels, level);
        } else if (is_block_format(texels.format)) {
            const int bytes = ((mip.width + 3) / 4) * ((mip.height + 3) / 4) * format.block_bytes;
            glCompressedTexImage2D(GL_TEXTURE_2D, level, internal, mip.width, mip.height, 0, bytes, data);
        } else {
            glTexImage2D(GL_TEXTURE_2D, level, static_cast<GLint>(internal), mip.width, mip.height, 0,
                         GL_RGBA, format.type, data);
        }
        ++level;
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level - 1);
    return texture;
}

Object make_sampler(Filter filter, GLenum address, int anisotropy) {
    Object sampler(Kind::sampler);
    GLint minify = GL_LINEAR_MIPMAP_LINEAR;
    if (filter == Filter::bilinear) minify = GL_LINEAR_MIPMAP_NEAREST;
    if (filter == Filter::point) minify = GL_NEAREST_MIPMAP_NEAREST;
    glSamplerParameteri(sampler.id(), GL_TEXTURE_MIN_FILTER, minify);
    glSamplerParameteri(sampler.id(), GL_TEXTURE_MAG_FILTER,
                        filter == Filter::point ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler.id(), GL_TEXTURE_WRAP_S, static_cast<GLint>(address));
    glSamplerParameteri(sampler.id(), GL_TEXTURE_WRAP_T, static_cast<GLint>(address));
    if (anisotropy > 1) {
        if (!epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
            throw InputError(
                "this OpenGL device has no anisotropic filtering; set the scene's anisotropy to 1");
        }
        glSamplerParameteri(sampler.id(), GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
    }
    return sampler;
}

Textures::Textures() : unfiltered_(make_sampler(Filter::point, GL_REPEAT)) {
    glSamplerParameteri(unfiltered_.id(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

BoundTexture Textures::bind(const TextureBinding& binding) {
    const TexturePtr texture = binding.slices.empty() ? nullptr : binding.slices[0];
    const int red = binding.swizzle[0];
    auto found = uploaded_.find({texture, red});
    if (found == uploaded_.end()) {
        found = uploaded_.emplace(std::pair(texture, red), upload(texture.get())).first;
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_RED + red);
    }
    const SamplerState& state = binding.sampler;
    const std::tuple key(state.filter, state.address[0], state.address[1], state.anisotropy);
    if (!samplers_.contains(key)) {
        const auto mode = [](Address a) {
            return a == Address::wrap     ? GL_REPEAT
                   : a == Address::mirror ? GL_MIRRORED_REPEAT
                                          : GL_CLAMP_TO_EDGE;
        };
        const auto made =
            samplers_.emplace(key, make_sampler(state.filter, mode(state.address[0]), state.anisotropy));
        glSamplerParameteri(made.first->second.id(), GL_TEXTURE_WRAP_T, mode(state.address[1]));
    }
    const bool constant = texture == nullptr || texture->is_constant();
    return {found->second.id(), constant ? unfiltered_.id() : samplers_.at(key).id()};
}

}  // namespace gt::gl

#include "device/page_pool.hpp"

#include <array>
#include <cstdint>

#include "device/target.hpp"
#include "device/textures.hpp"

namespace gt::gl {
namespace {

/// Colour, normal and height, and for YCoCg the rest. Heights are never compressed, and have page.frag's mark
/// of NaN beside them.
std::vector<GLenum> page_formats(PageContent content, PageStorage storage) {
    const bool ycocg = content == PageContent::ycocg;
    std::vector<GLenum> formats{GL_RGBA32F, GL_RGBA32F, GL_RG32F, GL_RGBA32F};
    if (storage == PageStorage::unorm8)
        formats = {GLenum(ycocg ? GL_RGBA8 : GL_SRGB8_ALPHA8), GL_RGBA8, GL_RG16, GL_RGBA8};
    if (storage == PageStorage::bc) {
        formats = {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_NONE,
                   GL_COMPRESSED_RGB_S3TC_DXT1_EXT};
        if (content == PageContent::specular) formats[0] = GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT;
        if (ycocg) {
            formats[0] = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
            formats[1] = GL_COMPRESSED_RG_RGTC2;
        }
    }
    formats.resize(ycocg ? 4 : 3);
    return formats;
}

int divide_up(int a, int b) { return (a + b - 1) / b; }

}  // namespace

PagePool::PagePool(const Volume& volume, int slots)
    : side_(volume.tile_size + 2 * volume.border),
      slots_(slots),
      slots_per_layer_(divide_up(slots, device_limit(GL_MAX_ARRAY_TEXTURE_LAYERS))),
      layers_(divide_up(slots, slots_per_layer_)) {
    check_texture_size("the page pool", side_, side_ * slots_per_layer_);
    const bool blocks = volume.storage == PageStorage::bc;
    for (const GLenum format : page_formats(volume.content, blocks ? PageStorage::unorm8 : volume.storage))
        drawn_.push_back(allocate(format));
    if (!blocks) return;
    const std::vector<GLenum> formats = page_formats(volume.content, volume.storage);
    for (std::size_t i = 0; i < formats.size(); ++i) {
        if (formats[i] != GL_NONE) compressed_.emplace(i, allocate(formats[i]));
    }
}

Object PagePool::allocate(GLenum format) const {
    Object texture(Kind::texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture.id());
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, static_cast<GLint>(format), side_, side_ * slots_per_layer_, layers_,
                 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    check_errors("making the page pool");
    return texture;
}

void PagePool::begin_page(int slot, int inset) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    GLenum attachment = GL_COLOR_ATTACHMENT0;
    for (const Object& texture : drawn_) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment++, texture.id(), 0, slot / slots_per_layer_);
    }
    draw_to_attachments(drawn_.size());

    const int top = slot % slots_per_layer_ * side_;
    glViewport(0, top, side_, side_);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, top, side_, side_);
    for (GLint i = 0; i < std::ssize(drawn_); ++i)
        glClearBufferfv(GL_COLOR, i, std::array<float, 4>{}.data());
    glScissor(inset, top + inset, side_ - 2 * inset, side_ - 2 * inset);
}

void PagePool::finish() const {
    const int height = side_ * slots_per_layer_;
    for (const auto& [i, blocks] : compressed_) {
        std::vector<std::uint32_t> texels(static_cast<std::size_t>(side_) * static_cast<std::size_t>(height) *
                                          static_cast<std::size_t>(layers_));
        glBindTexture(GL_TEXTURE_2D_ARRAY, drawn_[i].id());
        glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
        glBindTexture(GL_TEXTURE_2D_ARRAY, blocks.id());
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, side_, height, layers_, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels.data());
    }
    check_errors("drawing pages");
}

Uniforms PagePool::uniforms() const {
    const auto read = [&](std::size_t i) {
        return BoundTexture{(compressed_.contains(i) ? compressed_.at(i) : drawn_[i]).id(), 0,
                            GL_TEXTURE_2D_ARRAY};
    };
    return {{"colour_pool", read(0)},
            {"normal_pool", read(1)},
            {"height_pool", read(2)},
            {"specular_pool", read(drawn_.size() > 3 ? 3 : 1)},
            {"slots_per_layer", slots_per_layer_}};
}

}  // namespace gt::gl

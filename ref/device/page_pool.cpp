#include "device/page_pool.hpp"

#include <cstdint>

#include "device/target.hpp"
#include "device/textures.hpp"

namespace gt::gl {
namespace {

constexpr std::array<GLenum, 3> exact_formats{GL_RGBA32F, GL_RGBA32F, GL_R32F};
constexpr std::array<GLenum, 3> unorm_formats{GL_SRGB8_ALPHA8, GL_RGBA8, GL_R16};
constexpr std::array<GLenum, 2> block_formats{GL_COMPRESSED_SRGB_S3TC_DXT1_EXT,
                                              GL_COMPRESSED_RGBA_S3TC_DXT5_EXT};

int divide_up(int a, int b) { return (a + b - 1) / b; }

}  // namespace

PagePool::PagePool(const Volume& volume, int slots)
    : side_(volume.tile_size + 2 * volume.border),
      slots_(slots),
      slots_per_layer_(divide_up(slots, device_limit(GL_MAX_ARRAY_TEXTURE_LAYERS))),
      layers_(divide_up(slots, slots_per_layer_)) {
    check_texture_size("the page pool", side_, side_ * slots_per_layer_);
    for (const GLenum format : volume.storage == PageStorage::exact ? exact_formats : unorm_formats) {
        drawn_.push_back(allocate(format));
    }
    if (volume.storage == PageStorage::bc) {
        for (const GLenum format : block_formats) compressed_.push_back(allocate(format));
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
    clear_attachments(drawn_.size());
    glScissor(inset, top + inset, side_ - 2 * inset, side_ - 2 * inset);
}

void PagePool::finish() const {
    const int height = side_ * slots_per_layer_;
    for (std::size_t i = 0; i < compressed_.size(); ++i) {
        std::vector<std::uint32_t> texels(static_cast<std::size_t>(side_) * static_cast<std::size_t>(height) *
                                          static_cast<std::size_t>(layers_));
        glBindTexture(GL_TEXTURE_2D_ARRAY, drawn_[i].id());
        glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
        glBindTexture(GL_TEXTURE_2D_ARRAY, compressed_[i].id());
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, side_, height, layers_, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels.data());
    }
    check_errors("drawing pages");
}

Uniforms PagePool::uniforms() const {
    const auto read = [&](std::size_t i) {
        return BoundTexture{(i < compressed_.size() ? compressed_ : drawn_)[i].id(), 0, GL_TEXTURE_2D_ARRAY};
    };
    return {{"colour_pool", read(0)},
            {"normal_pool", read(1)},
            {"height_pool", read(2)},
            {"slots_per_layer", slots_per_layer_}};
}

}  // namespace gt::gl

#include "device/target.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "device/textures.hpp"
#include "image/image.hpp"

namespace gt::gl {

Object blank_texture(GLenum format, int width, int height) {
    check_texture_size("the frame", width, height);
    Object texture(Kind::texture);
    glBindTexture(GL_TEXTURE_2D, texture.id());
    GLenum layout = GL_RGBA;
    const bool stencil = format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8;
    if (stencil) layout = GL_DEPTH_STENCIL;
    if (format == GL_DEPTH_COMPONENT32F) layout = GL_DEPTH_COMPONENT;
    if (format == GL_R32UI) layout = GL_RED_INTEGER;
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), width, height, 0, layout,
                 stencil ? GL_UNSIGNED_INT_24_8 : GL_UNSIGNED_INT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    return texture;
}

void draw_to_attachments(std::size_t count) {
    std::vector<GLenum> attachments(count);
    std::iota(attachments.begin(), attachments.end(), GLenum{GL_COLOR_ATTACHMENT0});
    glDrawBuffers(static_cast<GLsizei>(count), attachments.data());
    check_errors("making a render target");
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw DeviceError("the OpenGL device cannot draw to a format that OpenGL 3.3 requires");
    }
}

void clear_attachments(std::size_t count) {
    constexpr std::array<float, 4> zero{};
    for (std::size_t i = 0; i < count; ++i) glClearBufferfv(GL_COLOR, static_cast<GLint>(i), zero.data());
}

Target::Target(int width, int height, const std::vector<GLenum>& formats, const Object* depth)
    : width_(width), height_(height) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    for (const GLenum format : formats) {
        const auto attachment = static_cast<GLenum>(GL_COLOR_ATTACHMENT0 + textures_.size());
        textures_.push_back(blank_texture(format, width, height));
        glFramebufferTexture(GL_FRAMEBUFFER, attachment, textures_.back().id(), 0);
    }
    if (depth != nullptr) glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth->id(), 0);
    draw_to_attachments(formats.size());
}

void Target::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    glViewport(0, 0, width_, height_);
}

void Target::bind_cleared() const {
    bind();
    clear_attachments(textures_.size());
}

void Target::copy_to(const Target& other, std::size_t index, bool turned_over) const {
    other.bind();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.id());
    glReadBuffer(static_cast<GLenum>(GL_COLOR_ATTACHMENT0 + index));
    glBlitFramebuffer(0, 0, width_, height_, 0, turned_over ? height_ : 0, width_, turned_over ? 0 : height_,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

std::vector<std::array<float, 4>> Target::read(std::size_t index) const {
    std::vector<std::array<float, 4>> values(pixels());
    read(index, [&](std::size_t first, auto row) { std::ranges::copy(row, &values[first]); });
    return values;
}

void Target::read(
    std::size_t index,
    const std::function<void(std::size_t, std::span<const std::array<float, 4>>)>& visit) const {
    std::vector<std::array<float, 4>, Unset<std::array<float, 4>>> values(pixels());
    const auto width = static_cast<std::size_t>(width_);
    // The driver copies on one thread, and would spend most of that time on first touches of this memory.
    tbb::parallel_for(std::size_t{0}, pixels(), width,
                      [&](std::size_t first) { std::fill_n(&values[first], width, std::array<float, 4>{}); });
    glBindTexture(GL_TEXTURE_2D, textures_[index].id());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, values.data());
    check_errors("reading a frame");
    tbb::parallel_for(std::size_t{0}, pixels(), width, [&](std::size_t first) {
        visit(first, {&values[first], width});
    });
}

std::vector<std::uint32_t> Target::read_integers() const {
    std::vector<std::uint32_t> values(pixels());
    glBindTexture(GL_TEXTURE_2D, textures_[0].id());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, values.data());
    check_errors("reading page requests");
    return values;
}

}  // namespace gt::gl

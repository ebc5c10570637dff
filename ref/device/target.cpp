#include "device/target.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "device/textures.hpp"

namespace gt::gl {
namespace {

struct DepthAndStencil {
    static constexpr GLenum type = GL_FLOAT_32_UNSIGNED_INT_24_8_REV;
    float depth;
    std::uint32_t stencil;
};

}  // namespace

GLenum format_of(TargetStorage storage) {
    return std::array<GLenum, storage_names.size()>{
        GL_RGBA32F, GL_RGBA16F,        GL_RGBA8,       GL_SRGB8_ALPHA8, GL_RGB10_A2,
        GL_RGBA16,  GL_R11F_G11F_B10F, GL_RGBA8_SNORM, GL_RGBA16_SNORM, GL_RGB565}
        .at(static_cast<std::size_t>(storage));
}

void draw_to_attachments(std::size_t count) {
    std::vector<GLenum> attachments(count);
    std::iota(attachments.begin(), attachments.end(), GLenum{GL_COLOR_ATTACHMENT0});
    glDrawBuffers(static_cast<GLsizei>(count), attachments.data());
    if (count == 0) glReadBuffer(GL_NONE);
    check_errors("making a render target");
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw DeviceError("the OpenGL device cannot draw to a format that OpenGL 3.3 requires");
    }
}

Target::Target(int width, int height, GLenum format, bool upright)
    : width_(width), height_(height), format_(format), upright_(upright) {
    check_texture_size("the frame", width, height);
    glBindTexture(GL_TEXTURE_2D, texture());
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), width, height, 0,
                 is_depth()           ? GL_DEPTH_STENCIL
                 : format == GL_R32UI ? GL_RED_INTEGER
                                      : GL_RGBA,
                 is_depth() ? DepthAndStencil::type : GL_UNSIGNED_INT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    bind();
    glFramebufferTexture(GL_FRAMEBUFFER, is_depth() ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                         texture(), 0);
    draw_to_attachments(is_depth() ? 0 : 1);
}

void Target::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    glViewport(0, 0, width_, height_);
}

void Target::clear(const std::array<float, 4>& value) const {
    bind();
    is_depth() ? glClearBufferfi(GL_DEPTH_STENCIL, 0, value[0], 0)
               : glClearBufferfv(GL_COLOR, 0, value.data());
}

void Target::clear_as(bool upright, const std::array<float, 4>& value) {
    upright_ = upright;
    clear(value);
}

Target Target::copy(bool upright) const {
    Target other(width_, height_, format_, upright);
    const bool over = upright != upright_;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.id());
    glDisable(GL_FRAMEBUFFER_SRGB);
    glBlitFramebuffer(0, 0, width_, height_, 0, over ? height_ : 0, width_, over ? 0 : height_,
                      is_depth() ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glEnable(GL_FRAMEBUFFER_SRGB);
    return other;
}

Target& Target::turned(bool upright) {
    if (upright != upright_) *this = copy(upright);
    return *this;
}

std::size_t Target::stored_at(std::size_t pixel) const {
    const auto width = static_cast<std::size_t>(width_);
    return upright_ ? pixels() - width * (1 + pixel / width) + pixel % width : pixel;
}

void Target::store(bool upright, const std::function<std::array<float, 4>(std::size_t)>& texel_of) {
    upright_ = upright;
    std::vector<std::array<float, 4>> colours(pixels());
    std::vector<DepthAndStencil> tests;
    for (std::size_t i = 0; i < pixels(); ++i) {
        colours[i] = texel_of(stored_at(i));
        if (is_depth()) tests.push_back({colours[i][0], static_cast<std::uint32_t>(colours[i][1])});
    }
    glBindTexture(GL_TEXTURE_2D, texture());
    is_depth() ? glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, GL_DEPTH_STENCIL,
                                 DepthAndStencil::type, tests.data())
               : glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, GL_RGBA, GL_FLOAT, colours.data());
}

void Target::read(
    const std::function<void(std::size_t, std::span<const std::array<float, 4>>)>& visit) const {
    std::vector<std::array<float, 4>, Unset<std::array<float, 4>>> values(pixels());
    const auto width = static_cast<std::size_t>(width_);
    // The driver copies on one thread, and would spend most of that time on first touches of this memory.
    tbb::parallel_for(std::size_t{0}, pixels(), width,
                      [&](std::size_t first) { std::fill_n(&values[first], width, std::array<float, 4>{}); });
    glBindTexture(GL_TEXTURE_2D, texture());
    if (is_depth()) {
        std::vector<DepthAndStencil> tests(pixels());
        glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, DepthAndStencil::type, tests.data());
        for (std::size_t i = 0; i < pixels(); ++i)
            values[i] = {tests[i].depth, static_cast<float>(tests[i].stencil & 255U)};
    } else {
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, values.data());
    }
    check_errors("reading a frame");
    tbb::parallel_for(std::size_t{0}, pixels(), width, [&](std::size_t first) {
        visit(first, {&values[stored_at(first)], width});
    });
}

std::vector<std::array<float, 4>> Target::read() const {
    std::vector<std::array<float, 4>> values(pixels());
    read([&](std::size_t first, auto row) { std::ranges::copy(row, &values[first]); });
    return values;
}

std::vector<std::uint32_t> Target::read_integers() const {
    std::vector<std::uint32_t> values(pixels());
    glBindTexture(GL_TEXTURE_2D, texture());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, values.data());
    check_errors("reading page requests");
    return values;
}

}  // namespace gt::gl

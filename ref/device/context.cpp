#include "device/context.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"

namespace gt::gl {
namespace {

const char* driver_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

/// Whether a read halfway between the codes 0 and 1 gives neither. GALLIVM_PERF cannot tell: it does not
/// reach a driver that was loaded earlier, or that lies outside Wine.
bool filters_in_float(Context& context) {
    const Object texture(Kind::texture);
    constexpr std::array<std::uint8_t, 8> texels{0, 0, 0, 0, 1, 1, 1, 1};
    const Target target(1, 1, GL_RGBA32F);
    target.bind();
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture.id());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    const Uniforms uniforms{{"codes", BoundTexture{texture.id()}}};
    const ShaderText read{"filter.frag", R"(#version 330
        uniform sampler2D codes;
        out vec4 result;
        void main() { result = 255.0 * texture(codes, gl_FragCoord.xy); })"};
    context.program(embedded_shader("fullscreen.vert"), read).use({&uniforms});
    context.draw_fullscreen();
    return std::abs(target.read()[0][0] - 0.5F) < 0.1F;
}

}  // namespace

Context::Context()
    : name_(fmt::format("{}, OpenGL {}", driver_string(GL_RENDERER), driver_string(GL_VERSION))),
      depth_from_zero_(epoxy_has_gl_extension("GL_ARB_clip_control")) {
    if (epoxy_gl_version() < 43 && !epoxy_has_gl_extension("GL_ARB_program_interface_query"))
        throw DeviceError("OpenGL before 4.3 needs ARB_program_interface_query, and the device is " + name_);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    if (depth_from_zero_) glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    glEnable(GL_FRAMEBUFFER_SRGB);
    // Depth is reversed, and a later pass over the same triangle must pass. It acts where a target has depth.
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GEQUAL);
    glClearDepth(0);
    // The driver's name does not show how llvmpipe filters, and the profile depends on that.
    if (name_.find("llvmpipe") != std::string::npos && filters_in_float(*this))
        name_ += ", filtering in float";
}

const Program& Context::program(const ShaderText& vertex, const ShaderText& fragment) {
    return programs_.try_emplace(fragment.name + vertex.glsl + fragment.glsl, vertex, fragment).first->second;
}

void Context::draw_into(const std::vector<Target*>& colours, Target& depth, bool upright) {
    std::array<GLuint, most_outputs> textures{};
    for (std::size_t i = 0; i < colours.size(); ++i)
        textures.at(i) = colours[i] == nullptr ? 0 : colours[i]->turned(upright).texture();
    depth.turned(upright).bind();
    // With one that has had other depth targets, NVIDIA's driver 580 lets hidden fragments pass at tiles'
    // corners.
    framebuffer_ = Object(Kind::framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    std::array<GLenum, most_outputs> buffers{};
    for (GLenum i = 0; i < most_outputs; ++i) {
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, textures[i], 0);
        buffers[i] = textures[i] == 0 ? GL_NONE : GL_COLOR_ATTACHMENT0 + i;
    }
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, depth.texture(), 0);
    glDrawBuffers(static_cast<GLsizei>(colours.size()), buffers.data());
}

void Context::draw_fullscreen() const {
    glDisable(GL_CULL_FACE);
    glBindVertexArray(no_vertices_.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace gt::gl

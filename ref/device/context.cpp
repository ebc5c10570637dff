#include "device/context.hpp"

#include <fmt/core.h>

#include "core/llvmpipe.hpp"

namespace gt::gl {
namespace {

const char* driver_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

}  // namespace

Context::Context()
    : name_(name_with_filtering(
          fmt::format("{}, OpenGL {}", driver_string(GL_RENDERER), driver_string(GL_VERSION)))),
      depth_from_zero_(epoxy_has_gl_extension("GL_ARB_clip_control")) {
    if (depth_from_zero_) glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    glEnable(GL_FRAMEBUFFER_SRGB);
    // Depth is reversed, and a later pass over the same triangle must pass. It acts where a target has depth.
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GEQUAL);
    glClearDepth(0);
}

const Program& Context::program(const ShaderText& vertex, const ShaderText& fragment) {
    return programs_.try_emplace(fragment.name + vertex.glsl + fragment.glsl, vertex, fragment).first->second;
}

void Context::draw_fullscreen() const {
    glDisable(GL_CULL_FACE);
    glBindVertexArray(no_vertices_.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace gt::gl

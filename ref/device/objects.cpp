#include "device/objects.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace gt::gl {

Object::Object(Kind kind) : kind_(kind) {
    switch (kind) {
        case Kind::texture:
            glGenTextures(1, &id_);
            break;
        case Kind::sampler:
            glGenSamplers(1, &id_);
            break;
        case Kind::buffer:
            glGenBuffers(1, &id_);
            break;
        case Kind::vertex_array:
            glGenVertexArrays(1, &id_);
            break;
        case Kind::framebuffer:
            glGenFramebuffers(1, &id_);
            break;
        case Kind::program:
            id_ = glCreateProgram();
            break;
    }
}

Object::~Object() {
    if (id_ == 0) return;
    switch (kind_) {
        case Kind::texture:
            glDeleteTextures(1, &id_);
            break;
        case Kind::sampler:
            glDeleteSamplers(1, &id_);
            break;
        case Kind::buffer:
            glDeleteBuffers(1, &id_);
            break;
        case Kind::vertex_array:
            glDeleteVertexArrays(1, &id_);
            break;
        case Kind::framebuffer:
            glDeleteFramebuffers(1, &id_);
            break;
        case Kind::program:
            glDeleteProgram(id_);
            break;
    }
}

int device_limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

void check_errors(std::string_view doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) {
        throw InputError(fmt::format(
            "the OpenGL device ran out of memory while {}; use a smaller frame, textures or pool", doing));
    }
    if (error != GL_NO_ERROR) throw DeviceError(fmt::format("OpenGL error {:#06x} while {}", error, doing));
}

}  // namespace gt::gl

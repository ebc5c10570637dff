#include "device/objects.hpp"

#include <fmt/core.h>

#include <array>
#include "core/error.hpp"

namespace gt::gl {

Object::Object(Kind kind) : kind_(kind) {
    const std::array make{glGenTextures, glGenSamplers, glGenBuffers, glGenVertexArrays, glGenFramebuffers};
    if (kind == Kind::program) {
        id_ = glCreateProgram();
    } else {
        make.at(static_cast<std::size_t>(kind))(1, &id_);
    }
}

Object::~Object() {
    if (id_ == 0) return;
    const std::array drop{glDeleteTextures, glDeleteSamplers, glDeleteBuffers, glDeleteVertexArrays,
                          glDeleteFramebuffers};
    kind_ == Kind::program ? glDeleteProgram(id_) : drop.at(static_cast<std::size_t>(kind_))(1, &id_);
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

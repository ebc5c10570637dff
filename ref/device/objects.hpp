#pragma once

#include <epoxy/gl.h>

#include <string_view>
#include <utility>

namespace gt::gl {

/// In the order of the tables in objects.cpp.
enum class Kind { texture, sampler, buffer, vertex_array, framebuffer, program };

/// Owns one OpenGL object. Its context must be current when it is made and when it goes.
class Object {
public:
    explicit Object(Kind kind);
    ~Object();
    Object(Object&& other) noexcept : kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(kind_, other.kind_);
        std::swap(id_, other.id_);
        return *this;
    }

    GLuint id() const { return id_; }

private:
    Kind kind_;
    GLuint id_ = 0;
};

int device_limit(GLenum name);

/// Throws if any call since the last check failed: InputError if memory ran out, else DeviceError.
void check_errors(std::string_view doing);

}  // namespace gt::gl

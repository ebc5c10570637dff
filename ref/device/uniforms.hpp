#pragma once

#include <epoxy/gl.h>

#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "core/math/vec.hpp"
#include "scene/built_in_bindings.hpp"

namespace gt::gl {

struct BoundTexture {
    GLuint texture = 0;
    GLuint sampler = 0;  // 0 for the texture's own state.
    GLenum target = GL_TEXTURE_2D;
};

inline void bind_unit(GLuint unit, const BoundTexture& bound) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(bound.target, bound.texture);
    glBindSampler(unit, bound.sampler);
}

/// Numbers, with a matrix by columns, or a texture. A program converts the numbers to the type that it
/// declares.
struct Uniform {
    std::vector<double> numbers;
    BoundTexture texture;

    Uniform() = default;
    Uniform(BoundTexture bound) : texture(bound) {}
    Uniform(std::initializer_list<double> values) : numbers(values.begin(), values.end()) {}
    Uniform(double value) : Uniform{value} {}
    Uniform(int value) : Uniform(static_cast<double>(value)) {}
    Uniform(bool value) : Uniform(value ? 1.0 : 0.0) {}
    Uniform(Vec2d v) : Uniform{v.x, v.y} {}
    template <class Space>
    Uniform(const Vec3<double, Space>& v) : Uniform{v.x, v.y, v.z} {}
};

/// By the name a shader uses.
using Uniforms = std::map<std::string, Uniform, std::less<>>;

}  // namespace gt::gl

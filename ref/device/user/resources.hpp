#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/objects.hpp"
#include "device/user/stage_text.hpp"

/// What a linked program asks for, in its driver's own words.
namespace gt::gl {

struct Resource {
    GLuint program;
    GLenum interface;
    GLuint index;
    std::string name;  // An array's is without its "[0]".

    GLint operator[](GLenum property) const;
};

std::vector<Resource> resources_of(GLuint program, GLenum interface);

/// A loose uniform of the current program, of this type.
void set_uniform(GLint location, GLenum type, const std::vector<double>& values);

struct BoundBuffer {
    GLenum target;
    GLuint binding;
    Object buffer{Kind::buffer};
    std::optional<Object> texture;  // Of a texel buffer, whose binding is a texture unit.

    void bind() const;
};

/// Sets every uniform but the samplers, and fills a buffer for each block in the driver's layout.
/// Throws InputError for a name that the table lacks.
std::vector<BoundBuffer> set_numbers(GLuint program, const NumberTable& table);

}  // namespace gt::gl

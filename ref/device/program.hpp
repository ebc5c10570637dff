#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "device/objects.hpp"
#include "device/uniforms.hpp"
#include "witness/source.hpp"

namespace gt::gl {

struct ShaderText {
    std::string name;  // For messages.
    std::string glsl;
    bool translated = false;  // Its line numbers are not those of the named file.
};

inline ShaderText embedded_shader(std::string_view name, const std::vector<witness::Define>& defines = {}) {
    return {std::string(name), witness::text_of(name, defines)};
}

/// Throws InputError with the compiler's messages, each at its file and line.
void link_program(const Object& program, const ShaderText& vertex, const ShaderText& fragment);

using UniformSets = std::initializer_list<const Uniforms*>;

/// One of ours, around a pass or for calibration.
class Program {
public:
    Program(const ShaderText& vertex, const ShaderText& fragment);

    /// Makes it current, with each uniform from the first set that has its name.

    void use(UniformSets sets) const;

private:
    Object program_{Kind::program};
    std::map<std::string, std::pair<GLenum, GLint>> slots_;  // The type and location of each uniform.
};

/// Rewrites the places in a driver's log, "0:12(5):", "0(12) :" or "ERROR: 0:12:", as "FILE:12:".
std::string locate_messages(std::string_view log, std::string_view file);

}  // namespace gt::gl

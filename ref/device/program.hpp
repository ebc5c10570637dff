#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "device/objects.hpp"
#include "device/uniforms.hpp"

namespace gt::gl {

struct ShaderText {
    std::string name;  // For messages.
    std::string glsl;
    bool translated = false;  // Its line numbers are not those of the named file.

    /// The user's name for each uniform that a translation renames; empty if the shader never reads it.
    std::map<std::string, std::string> uniform_names;
};

/// Throws InputError with the compiler's messages, each at its file and line.
void link_program(const Object& program, const ShaderText& vertex, const ShaderText& fragment);

using UniformSets = std::initializer_list<const Uniforms*>;

class Program {
public:
    Program(const ShaderText& vertex, const ShaderText& fragment);

    /// Makes it current, with each uniform from the first set that has its name.
    /// Throws InputError if none has, or if the types disagree.
    void use(UniformSets sets) const;

private:
    struct Slot {
        std::string name;
        GLenum type = 0;
        GLint location = -1;
        GLint unit = -1;  // Of a sampler.
    };

    void find_slots(const ShaderText& fragment);
    void set(const Slot& slot, const Uniform& value) const;

    std::string name_;
    Object program_{Kind::program};
    std::vector<Slot> slots_;
};

/// Rewrites the places in a driver's log, "0:12(5):", "0(12) :" or "ERROR: 0:12:", as "FILE:12:".
std::string locate_messages(std::string_view log, std::string_view file);

}  // namespace gt::gl

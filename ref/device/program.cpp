#include "device/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "core/error.hpp"
#include "device/user/resources.hpp"

namespace gt::gl {
namespace {

constexpr GLsizei log_capacity = 4096;

void attach(GLuint program, GLenum stage, const ShaderText& text) {
    const GLuint shader = glCreateShader(stage);
    const char* source = text.glsl.c_str();
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // It lives as long as the program.

    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled != 0) return;
    std::array<char, log_capacity> log{};
    glGetShaderInfoLog(shader, log_capacity, nullptr, log.data());
    throw InputError(locate_messages(log.data(), text.translated ? text.name + " as GLSL" : text.name));
}

}  // namespace

void link_program(const Object& program, const ShaderText& vertex, const ShaderText& fragment) {
    attach(program.id(), GL_VERTEX_SHADER, vertex);
    attach(program.id(), GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program.id());
    GLint linked = 0;
    glGetProgramiv(program.id(), GL_LINK_STATUS, &linked);
    if (linked == 0) {
        std::array<char, log_capacity> log{};
        glGetProgramInfoLog(program.id(), log_capacity, nullptr, log.data());
        throw InputError(locate_messages(log.data(), fragment.name));
    }
}

Program::Program(const ShaderText& vertex, const ShaderText& fragment) {
    link_program(program_, vertex, fragment);
    for (const Resource& uniform : resources_of(program_.id(), GL_UNIFORM)) {
        const auto type = static_cast<GLenum>(uniform[GL_TYPE]);
        slots_[uniform.name] = {type, uniform[GL_LOCATION]};
    }
}

void Program::use(UniformSets sets) const {
    glUseProgram(program_.id());
    GLuint unit = 0;
    for (const auto& [name, slot] : slots_) {
        const auto* const set = std::ranges::find_if(
            sets, [&, &key = name](const Uniforms* some) { return some->contains(key); });
        if (set == sets.end()) throw DeviceError("the driver asks for the uniform " + name);
        const Uniform& value = (*set)->at(name);
        if (value.numbers.empty()) {
            bind_unit(unit, value.texture);
            glUniform1i(slot.second, static_cast<GLint>(unit++));
        } else {
            set_uniform(slot.second, slot.first, value.numbers);
        }
    }
}

std::string locate_messages(std::string_view log, std::string_view file) {
    std::string result;
    std::istringstream lines{std::string(log)};
    for (std::string text; std::getline(lines, text);) {
        std::string_view line = text;
        if (line.empty()) continue;
        if (line.starts_with("ERROR: 0:")) line.remove_prefix(std::string_view("ERROR: ").size());
        std::string place(file);
        const std::size_t digits_end = line.find_first_not_of("0123456789", 2);
        const std::size_t colon = line.find(": ");
        if ((line.starts_with("0:") || line.starts_with("0(")) && colon != std::string_view::npos) {
            place += fmt::format(":{}", line.substr(2, digits_end - 2));
            line.remove_prefix(colon + 2);
        }
        result += fmt::format("{}{}: {}", result.empty() ? "" : "\n", place, line);
    }
    return result;
}

}  // namespace gt::gl

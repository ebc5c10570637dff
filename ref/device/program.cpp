#include "device/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "core/error.hpp"
#include "core/text.hpp"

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

enum class Scalar { real, integer, natural };

struct Shape {
    GLenum type;
    Scalar scalar;
    std::size_t count;
};

constexpr auto shapes = std::to_array<Shape>({{GL_FLOAT, Scalar::real, 1},
                                              {GL_FLOAT_VEC2, Scalar::real, 2},
                                              {GL_FLOAT_VEC3, Scalar::real, 3},
                                              {GL_FLOAT_VEC4, Scalar::real, 4},
                                              {GL_FLOAT_MAT4, Scalar::real, 16},
                                              {GL_BOOL, Scalar::integer, 1},
                                              {GL_INT, Scalar::integer, 1},
                                              {GL_INT_VEC2, Scalar::integer, 2},
                                              {GL_UNSIGNED_INT, Scalar::natural, 1}});

void set_numbers(GLint location, const Shape& shape, const std::vector<float>& v) {
    if (shape.scalar == Scalar::natural) return glUniform1ui(location, static_cast<GLuint>(v[0]));
    if (shape.scalar == Scalar::integer) {
        if (shape.count == 1) return glUniform1i(location, static_cast<GLint>(v[0]));
        return glUniform2i(location, static_cast<GLint>(v[0]), static_cast<GLint>(v[1]));
    }
    switch (shape.count) {
        case 1:
            return glUniform1fv(location, 1, v.data());
        case 2:
            return glUniform2fv(location, 1, v.data());
        case 3:
            return glUniform3fv(location, 1, v.data());
        case 4:
            return glUniform4fv(location, 1, v.data());
        default:
            return glUniformMatrix4fv(location, 1, GL_TRUE, v.data());
    }
}

bool is_sampler(GLenum type) {
    return type == GL_SAMPLER_2D || type == GL_SAMPLER_2D_ARRAY || type == GL_UNSIGNED_INT_SAMPLER_2D;
}

std::string describe(const Uniform& value) {
    if (value.numbers.empty()) return "a sampler2D";
    return value.numbers.size() == 1 ? "one number" : fmt::format("a vector of {}", value.numbers.size());
}

[[noreturn]] void refuse_unknown(std::string_view file, std::string_view name, UniformSets sets) {
    std::vector<std::string_view> known;
    for (const Uniforms* set : sets) {
        for (const auto& entry : *set) known.emplace_back(entry.first);
    }
    throw InputError(fmt::format(
        "{}: this pass of this scene has no uniform \"{}\"; the nearest is \"{}\". A value of your own must "
        "be const in GLSL and static const in HLSL",
        file, name, nearest_word(name, known)));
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

Program::Program(const ShaderText& vertex, const ShaderText& fragment) : name_(fragment.name) {
    link_program(program_, vertex, fragment);
    find_slots(fragment);
}

void Program::find_slots(const ShaderText& fragment) {
    GLint count = 0;
    glGetProgramiv(program_.id(), GL_ACTIVE_UNIFORMS, &count);
    GLint units = 0;
    for (GLint i = 0; i < count; ++i) {
        std::array<char, 256> text{};
        GLint size = 0;
        GLenum type = 0;
        glGetActiveUniform(program_.id(), static_cast<GLuint>(i), text.size(), nullptr, &size, &type,
                           text.data());
        const std::string_view first = text.data();
        for (std::size_t j = 0; j < static_cast<std::size_t>(size); ++j) {
            std::string name = j == 0 ? std::string(first) : element(first.substr(0, first.rfind('[')), j);
            const GLint location = glGetUniformLocation(program_.id(), name.c_str());
            if (location < 0 && j == 0) {
                throw InputError(
                    fmt::format("{}: \"{}\" is in a uniform block; declare it on its own", name_, name));
            }
            const std::size_t stem = name.ends_with(']') ? name.rfind('[') : name.size();
            if (const auto own = fragment.uniform_names.find(name.substr(0, stem));
                own != fragment.uniform_names.end()) {
                if (own->second.empty()) continue;
                name.replace(0, stem, own->second);
            }
            slots_.push_back({std::move(name), type, location, is_sampler(type) ? units++ : -1});
        }
    }
}

void Program::set(const Slot& slot, const Uniform& value) const {
    if (slot.unit >= 0 && value.numbers.empty()) {
        glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(slot.unit));
        glBindTexture(value.texture.target, value.texture.texture);
        glBindSampler(static_cast<GLuint>(slot.unit), value.texture.sampler);
        glUniform1i(slot.location, slot.unit);
        return;
    }
    const auto shape = std::ranges::find(shapes, slot.type, &Shape::type);
    if (shape == shapes.end() || shape->count != value.numbers.size()) {
        throw InputError(
            fmt::format("{}: \"{}\" has the wrong type; it is {}", name_, slot.name, describe(value)));
    }
    set_numbers(slot.location, *shape, value.numbers);
}

void Program::use(UniformSets sets) const {
    glUseProgram(program_.id());
    for (const Slot& slot : slots_) {
        const auto* const found = std::ranges::find_if(
            sets, [&](const Uniforms* uniforms) { return uniforms->contains(slot.name); });
        if (found == sets.end()) refuse_unknown(name_, slot.name, sets);
        set(slot, (*found)->at(slot.name));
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

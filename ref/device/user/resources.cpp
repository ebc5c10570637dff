#include "device/user/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/error.hpp"

namespace gt::gl {
namespace {

struct NumberType {
    GLenum type;
    ScalarType scalar;
    std::size_t columns, rows;
};

using enum ScalarType;
constexpr auto number_types = std::to_array<NumberType>({
    {GL_FLOAT, real, 1, 1},
    {GL_FLOAT_VEC2, real, 1, 2},
    {GL_FLOAT_VEC3, real, 1, 3},
    {GL_FLOAT_VEC4, real, 1, 4},
    {GL_INT, integer, 1, 1},
    {GL_INT_VEC2, integer, 1, 2},
    {GL_INT_VEC3, integer, 1, 3},
    {GL_INT_VEC4, integer, 1, 4},
    {GL_UNSIGNED_INT, natural, 1, 1},
    {GL_UNSIGNED_INT_VEC2, natural, 1, 2},
    {GL_UNSIGNED_INT_VEC3, natural, 1, 3},
    {GL_UNSIGNED_INT_VEC4, natural, 1, 4},
    {GL_BOOL, flag, 1, 1},
    {GL_BOOL_VEC2, flag, 1, 2},
    {GL_BOOL_VEC3, flag, 1, 3},
    {GL_BOOL_VEC4, flag, 1, 4},
    {GL_FLOAT_MAT2, real, 2, 2},
    {GL_FLOAT_MAT2x3, real, 2, 3},
    {GL_FLOAT_MAT2x4, real, 2, 4},
    {GL_FLOAT_MAT3x2, real, 3, 2},
    {GL_FLOAT_MAT3, real, 3, 3},
    {GL_FLOAT_MAT3x4, real, 3, 4},
    {GL_FLOAT_MAT4x2, real, 4, 2},
    {GL_FLOAT_MAT4x3, real, 4, 3},
    {GL_FLOAT_MAT4, real, 4, 4},
});

std::vector<GLuint> words_of(const std::vector<double>& values, ScalarType type) {
    std::vector<GLuint> words;
    words.reserve(values.size());
    for (const double value : values) {
        words.push_back(type == real ? std::bit_cast<GLuint>(static_cast<float>(value))
                                     : static_cast<GLuint>(static_cast<std::int64_t>(value)));
    }
    return words;
}

void set_loose(GLint location, const NumberType& type, const std::vector<double>& values) {
    const auto count = static_cast<GLsizei>(values.size() / (type.columns * type.rows));
    const std::vector<float> floats(values.begin(), values.end());
    const std::vector<GLuint> words = words_of(values, type.scalar);
    if (type.columns > 1) {
        const std::array set{glUniformMatrix2fv,   glUniformMatrix2x3fv, glUniformMatrix2x4fv,
                             glUniformMatrix3x2fv, glUniformMatrix3fv,   glUniformMatrix3x4fv,
                             glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv};
        set.at(3 * (type.columns - 2) + type.rows - 2)(location, count, GL_FALSE, floats.data());
    } else if (type.scalar == real) {
        const std::array set{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
        set.at(type.rows - 1)(location, count, floats.data());
    } else if (type.scalar == integer) {
        const std::array set{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
        set.at(type.rows - 1)(location, count, reinterpret_cast<const GLint*>(words.data()));
    } else {
        const std::array set{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
        set.at(type.rows - 1)(location, count, words.data());
    }
}

void lay_out(const Resource& member, const NumberType& type, const NamedNumbers& numbers, std::size_t least,
             std::vector<GLuint>& block) {
    const auto in_words = [&](GLenum property) { return static_cast<std::size_t>(member[property]) / 4; };
    std::size_t start = in_words(GL_OFFSET);
    if (numbers.outer > 0) start += numbers.outer * in_words(GL_TOP_LEVEL_ARRAY_STRIDE);
    const std::size_t element_step = in_words(GL_ARRAY_STRIDE);
    std::size_t column_step = in_words(GL_MATRIX_STRIDE);
    std::size_t row_step = 1;
    if (type.columns > 1 && member[GL_IS_ROW_MAJOR] != 0) std::swap(column_step, row_step);

    const std::vector<GLuint> words = words_of(numbers.values, type.scalar);
    // The driver's size for a buffer has one element of its last array, whose length() counts whole ones.
    std::size_t end = start + words.size() / (type.columns * type.rows) * element_step;
    if (numbers.outer > 0 && member[GL_TOP_LEVEL_ARRAY_SIZE] == 0)
        end = least + numbers.outer * in_words(GL_TOP_LEVEL_ARRAY_STRIDE);
    block.resize(std::max(block.size(), end));
    for (std::size_t n = 0; n < words.size(); ++n) {
        const std::size_t column = n / type.rows;
        const std::size_t element = start + column / type.columns * element_step;
        const std::size_t at = element + column % type.columns * column_step + n % type.rows * row_step;
        if (block.size() <= at) block.resize(at + 1);
        block[at] = words[n];
    }
}

void fill_blocks(GLuint program, GLenum members, const NumberTable& table,
                 std::vector<BoundBuffer>& buffers) {
    const bool uniform = members == GL_UNIFORM;
    std::vector<std::vector<GLuint>> blocks;
    for (const Resource& block : resources_of(program, uniform ? GL_UNIFORM_BLOCK : GL_SHADER_STORAGE_BLOCK))
        blocks.emplace_back(static_cast<std::size_t>(block[GL_BUFFER_DATA_SIZE] + 3) / 4);
    std::vector<std::size_t> least;
    for (const auto& block : blocks) least.push_back(block.size());

    for (const Resource& member : resources_of(program, members)) {
        const auto* const type =
            std::ranges::find(number_types, static_cast<GLenum>(member[GL_TYPE]), &NumberType::type);
        if (type == number_types.end()) continue;
        const auto [first, last] = table.equal_range(member.name);
        if (first == last) throw InputError(fmt::format("the driver asks for \"{}\"", member.name));
        for (auto entry = first; entry != last; ++entry) {
            if (entry->second.values.empty()) continue;
            if (member[GL_BLOCK_INDEX] >= 0) {
                const auto block = static_cast<std::size_t>(member[GL_BLOCK_INDEX]);
                lay_out(member, *type, entry->second, least.at(block), blocks.at(block));
            } else {
                set_loose(member[GL_LOCATION], *type, entry->second.values);
            }
        }
    }
    for (GLuint i = 0; i < blocks.size(); ++i) {
        (uniform ? glUniformBlockBinding : glShaderStorageBlockBinding)(program, i, i);
        const GLenum target = uniform ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER;
        buffers.push_back({target, i});
        glBindBuffer(target, buffers.back().buffer.id());
        glBufferData(target, static_cast<GLsizeiptr>(4 * blocks[i].size()), blocks[i].data(), GL_STATIC_DRAW);
    }
}

/// They take the last texture units, since other textures take the first.
void fill_texel_buffers(GLuint program, const NumberTable& table, std::vector<BoundBuffer>& buffers) {
    constexpr std::array<GLint, 3> types{GL_SAMPLER_BUFFER, GL_INT_SAMPLER_BUFFER,
                                         GL_UNSIGNED_INT_SAMPLER_BUFFER};
    constexpr std::array<GLenum, 3> formats{GL_RGBA32F, GL_RGBA32I, GL_RGBA32UI};  // Both by ScalarType.
    int unit = device_limit(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    for (const Resource& uniform : resources_of(program, GL_UNIFORM)) {
        const auto kind =
            static_cast<std::size_t>(std::ranges::find(types, uniform[GL_TYPE]) - types.begin());
        if (kind == types.size()) continue;
        const auto texels = table.find(uniform.name);
        if (texels == table.end()) throw InputError(fmt::format("the driver asks for \"{}\"", uniform.name));
        std::vector<GLuint> words = words_of(texels->second.values, static_cast<ScalarType>(kind));
        words.resize(std::max<std::size_t>(words.size(), 4));
        glUniform1i(uniform[GL_LOCATION], --unit);
        buffers.push_back({.target = GL_TEXTURE_BUFFER,
                           .binding = static_cast<GLuint>(unit),
                           .texture = Object(Kind::texture)});
        glBindBuffer(GL_TEXTURE_BUFFER, buffers.back().buffer.id());
        glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(4 * words.size()), words.data(),
                     GL_STATIC_DRAW);
        buffers.back().bind();
        glTexBuffer(GL_TEXTURE_BUFFER, formats.at(kind), buffers.back().buffer.id());
        glActiveTexture(GL_TEXTURE0);
    }
}

}  // namespace

void BoundBuffer::bind() const {
    if (!texture) return glBindBufferBase(target, binding, buffer.id());
    glActiveTexture(GL_TEXTURE0 + binding);
    glBindTexture(target, texture->id());
}

GLint Resource::operator[](GLenum property) const {
    GLint value = 0;
    glGetProgramResourceiv(program, interface, index, 1, &property, 1, nullptr, &value);
    return value;
}

std::vector<Resource> resources_of(GLuint program, GLenum interface) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    std::vector<Resource> resources;
    for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
        Resource resource{program, interface, i};
        const GLint length = resource[GL_NAME_LENGTH];
        resource.name.resize(static_cast<std::size_t>(length));
        glGetProgramResourceName(program, interface, i, length, nullptr, resource.name.data());
        resource.name.pop_back();
        if (resource.name.ends_with("[0]")) resource.name.resize(resource.name.size() - 3);
        resources.push_back(std::move(resource));
    }
    return resources;
}

void set_uniform(GLint location, GLenum type, const std::vector<double>& values) {
    set_loose(location, *std::ranges::find(number_types, type, &NumberType::type), values);
}

std::vector<BoundBuffer> set_numbers(GLuint program, const NumberTable& table) {
    glUseProgram(program);
    std::vector<BoundBuffer> buffers;
    fill_blocks(program, GL_UNIFORM, table, buffers);
    if (epoxy_gl_version() >= 43) fill_blocks(program, GL_BUFFER_VARIABLE, table, buffers);
    fill_texel_buffers(program, table, buffers);
    return buffers;
}

}  // namespace gt::gl

#include "device/user/linked_pass.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "device/program.hpp"
#include "scene/scene_values.hpp"
#include "texture/separate_sampler.hpp"

namespace gt::gl {
namespace {

std::string file_of(const ShaderModule& module) {
    return module.sources.empty() ? "shader" : module.sources[0].name;
}

}  // namespace

LinkedPass::LinkedPass(const ShaderPass& pass, const PassSite& site)
    : vertex_array_(site.triangles.vertex_array()) {
    const Bindings bindings = bindings_of(site.scene, pass);
    const bool in_clip_space = site.mesh != nullptr && site.mesh->draw;
    if (!pass.pixel->driver_source.empty()) {
        try {
            if (site.place_location) throw InputError("its state needs each pixel's fragments in order");
            link(pass, pass_as_written(pass, bindings, in_clip_space), false, bindings, site);
            return;
        } catch (const InputError& error) {
            const std::string_view reason = error.what();
            translation_note_ = fmt::format("the device drew a translation of {}, and not its text: {}",
                                            file_of(*pass.pixel), reason.substr(0, reason.find('\n')));
        }
        program_ = Object(Kind::program);
        vertex_array_ = site.triangles.vertex_array();
        units_.clear();
    }
    link(pass, pass_translated(pass, bindings, in_clip_space, site.place_location), true, bindings, site);
}

void LinkedPass::link(const ShaderPass& pass, const PassText& text, bool is_translation,
                      const Bindings& bindings, const PassSite& site) {
    const std::string file = file_of(*pass.pixel);
    if (text.pixel.writes_depth)
        throw InputError(fmt::format("{}: the device cannot capture a shader that writes its depth", file));
    reads_window_position_ = text.pixel.reads_window_position;

    for (const VaryingDeclaration& output : pass.pixel->outputs) {
        if (!is_translation && !output.name.starts_with("gl_"))
            glBindFragDataLocation(program_.id(), static_cast<GLuint>(output.location), output.name.c_str());
    }
    const char* clip_position = "gl_Position";
    if (pass.vertex) glTransformFeedbackVaryings(program_.id(), 1, &clip_position, GL_INTERLEAVED_ATTRIBS);
    link_program(
        program_,
        {pass.vertex ? file_of(*pass.vertex) : file, text.vertex.glsl, is_translation || !pass.vertex},
        {file, text.pixel.glsl, is_translation});

    NumberTable numbers = text.pixel.numbers;
    numbers.insert(text.vertex.numbers.begin(), text.vertex.numbers.end());
    numbers.emplace("gt_screen_size",
                    NamedNumbers{{1.0 * site.scene.camera.width, 1.0 * site.scene.camera.height}});
    numbers.insert(
        {{"gt_origin", {}}, {"gt_offset_to_clip", {}}, {"gt_clip_to_offset", {}}, {"gt_orthographic", {}}});
    buffers_ = set_numbers(program_.id(), numbers);
    bind_textures(text, bindings, site);
    bind_attributes(text, site);
    check_errors("linking " + file);
}

void LinkedPass::bind_textures(const PassText& text, const Bindings& bindings, const PassSite& site) {
    for (const Resource& uniform : resources_of(program_.id(), GL_UNIFORM)) {
        const std::optional<SamplerType> type = sampler_type(static_cast<GLenum>(uniform[GL_TYPE]));
        if (!type) continue;
        const auto& reads =
            text.pixel.textures.contains(uniform.name) ? text.pixel.textures : text.vertex.textures;
        const auto read = reads.find(uniform.name);
        if (read == reads.end() || read->second.texture == nullptr)
            throw InputError(fmt::format("the driver asks for the texture \"{}\"", uniform.name));
        const auto& [texture, sampler] = read->second;

        std::vector<GLint> numbers(static_cast<std::size_t>(uniform[GL_ARRAY_SIZE]));
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const auto bound =
                bindings.textures.find(texture->elements > 0 ? element(texture->name, i) : texture->name);
            TextureBinding binding = bound == bindings.textures.end() ? TextureBinding{} : bound->second;
            if (sampler != nullptr && bindings.samplers.contains(sampler->name))
                binding.sampler =
                    through_separate_sampler(binding.sampler, bindings.samplers.at(sampler->name));
            const bool is_drawn = !binding.pass.empty() || binding.ground;
            if (is_drawn && (type->target != GL_TEXTURE_2D || type->reads != SamplerType::Reads::real))
                throw InputError(fmt::format("{} is drawn by a pass, so it must be a 2D texture of floats",
                                             texture->name));
            numbers[i] = static_cast<GLint>(units_.size());
            units_.push_back({site.textures.bind(binding, *type), binding});
        }
        glUniform1iv(uniform[GL_LOCATION], static_cast<GLsizei>(numbers.size()), numbers.data());
    }
}

void LinkedPass::bind_attributes(const PassText& text, const PassSite& site) {
    attributes_.clear();
    for (const Resource& input : resources_of(program_.id(), GL_PROGRAM_INPUT)) {
        if (input.name.starts_with("gl_VertexID") || input.name == "gl_InstanceID") continue;
        const auto binding = text.attributes.find(input.name);
        if (binding == text.attributes.end() || input[GL_LOCATION] < 0)
            throw InputError(fmt::format("the driver asks for the attribute \"{}\"", input.name));
        feed_attribute(input[GL_LOCATION],
                       attributes_.emplace_back(vertex_buffer(site.scene, site.mesh, binding->second)));
    }
}

void LinkedPass::set_unprojection(const Uniform& clip_to_offset, bool orthographic) const {
    glUniformMatrix4fv(glGetUniformLocation(program_.id(), "gt_clip_to_offset"), 1, GL_TRUE,
                       clip_to_offset.numbers.data());
    glUniform1i(glGetUniformLocation(program_.id(), "gt_orthographic"), orthographic ? 1 : 0);
}

void LinkedPass::use(const View& view) const {
    glUseProgram(program_.id());
    glBindVertexArray(vertex_array_.id());
    const Uniforms placement = view.uniforms();
    glUniform3fv(glGetUniformLocation(program_.id(), "gt_origin"), 1, placement.at("origin").numbers.data());
    glUniformMatrix4fv(glGetUniformLocation(program_.id(), "gt_offset_to_clip"), 1, GL_TRUE,
                       placement.at("offset_to_clip").numbers.data());
    for (const auto& [target, binding, buffer] : buffers_) glBindBufferBase(target, binding, buffer.id());
    for (GLuint i = 0; i < units_.size(); ++i) {
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(units_[i].bound.target, units_[i].bound.texture);
        glBindSampler(i, units_[i].bound.sampler);
    }
}

}  // namespace gt::gl

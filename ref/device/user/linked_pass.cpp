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

/// Our own text needs only OpenGL 3.3. The extension is for a loop over samplers.
std::string for_this_device(std::string glsl, bool ours) {
    if (ours && epoxy_gl_version() < 43)
        glsl.replace(0, glsl.find('\n'), "#version 330\n#extension GL_ARB_gpu_shader5 : enable");
    return glsl;
}

/// A uniform that is not bound keeps its initialiser, so those that are bound are part of the key.
SharedProgram& program_for(const ShaderPass& pass, const PassText& text, bool is_translation,
                           const Bindings& bindings, Context& context) {
    std::string key = text.vertex.glsl + text.pixel.glsl;
    for (const auto& entry : bindings.numbers) key += entry.first + ' ';
    if (const auto known = context.pass_programs().find(key); known != context.pass_programs().end())
        return known->second;

    SharedProgram shared;
    for (const VaryingDeclaration& output : pass.pixel->outputs) {
        if (!is_translation && !output.name.starts_with("gl_"))
            glBindFragDataLocation(shared.program.id(), static_cast<GLuint>(output.location),
                                   output.name.c_str());
    }
    const char* clip_position = "gl_Position";
    if (pass.vertex)
        glTransformFeedbackVaryings(shared.program.id(), 1, &clip_position, GL_INTERLEAVED_ATTRIBS);
    const bool our_vertices = is_translation || !pass.vertex;
    link_program(shared.program,
                 {file_of(pass.vertex ? *pass.vertex : *pass.pixel),
                  for_this_device(text.vertex.glsl, our_vertices), our_vertices},
                 {file_of(*pass.pixel), for_this_device(text.pixel.glsl, is_translation), is_translation});
    return context.pass_programs().emplace(key, std::move(shared)).first->second;
}

}  // namespace

LinkedPass::LinkedPass(const ShaderPass& pass, const PassSite& site) {
    const Bindings bindings = bindings_of(site.scene, pass);
    if (!pass.pixel->driver_source.empty()) {
        try {
            if (site.place_location && !pass.state.is_opaque())
                throw InputError("its state needs each pixel's fragments in order");
            link(pass, pass_as_written(pass, bindings, *site.draw.clip, site.place_location), false, bindings,
                 site);
            return;
        } catch (const InputError& error) {
            const std::string_view reason = error.what();
            translation_note_ = fmt::format("the device drew a translation of {}, and not its text: {}",
                                            file_of(*pass.pixel), reason.substr(0, reason.find('\n')));
        }
    }
    link(pass, pass_translated(pass, bindings, *site.draw.clip, site.place_location), true, bindings, site);
}

void LinkedPass::link(const ShaderPass& pass, const PassText& text, bool is_translation,
                      const Bindings& bindings, const PassSite& site) {
    const std::string file = file_of(*pass.pixel);
    if (text.pixel.writes_depth)
        throw InputError(fmt::format("{}: the device cannot capture a shader that writes its depth", file));
    reads_window_position_ = text.pixel.reads_window_position;
    shared_ = &program_for(pass, text, is_translation, bindings, site.context);
    const GLuint program = shared_->program.id();

    numbers_ = std::make_shared<NumberTable>(text.pixel.numbers);
    numbers_->insert(text.vertex.numbers.begin(), text.vertex.numbers.end());
    numbers_->emplace("gt_screen_size",
                      NamedNumbers{{1.0 * site.scene.camera.width, 1.0 * site.scene.camera.height}});
    placing_.clear();
    for (const Resource& uniform : resources_of(program, GL_UNIFORM)) {
        if (!uniform.name.starts_with(placing_prefix)) continue;
        numbers_->emplace(uniform.name, NamedNumbers{});
        placing_[uniform.name.substr(placing_prefix.size())] = {uniform[GL_LOCATION],
                                                                static_cast<GLenum>(uniform[GL_TYPE])};
    }
    shared_->user.reset();
    set_numbers(program, *numbers_);  // It throws if the driver has other names than ours.
    bind_textures(text, bindings, site);

    attributes_.clear();
    for (const Resource& input : resources_of(program, GL_PROGRAM_INPUT)) {
        if (input.name.starts_with("gl_VertexID") || input.name == "gl_InstanceID") continue;
        const auto binding = text.attributes.find(input.name);
        if (binding == text.attributes.end() || input[GL_LOCATION] < 0)
            throw InputError(fmt::format("the driver asks for the attribute \"{}\"", input.name));
        attributes_[input[GL_LOCATION]] = &site.triangles.attribute(binding->second);
    }
    check_errors("linking " + file);
}

void LinkedPass::bind_textures(const PassText& text, const Bindings& bindings, const PassSite& site) {
    units_.clear();
    samplers_.clear();
    for (const Resource& uniform : resources_of(shared_->program.id(), GL_UNIFORM)) {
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
        samplers_.emplace_back(uniform[GL_LOCATION], std::move(numbers));
    }
}

void LinkedPass::use(const Uniforms& placing) {
    glUseProgram(shared_->program.id());
    if (shared_->user.lock() != numbers_) {
        shared_->user = numbers_;
        buffers_ = set_numbers(shared_->program.id(), *numbers_);
        for (const auto& [location, units] : samplers_)
            glUniform1iv(location, static_cast<GLsizei>(units.size()), units.data());
    }
    for (const auto& [name, slot] : placing_) set_uniform(slot.first, slot.second, placing.at(name).numbers);
    for (const BoundBuffer& buffer : buffers_) buffer.bind();
    for (GLuint i = 0; i < units_.size(); ++i) bind_unit(i, units_[i].bound);
}

}  // namespace gt::gl

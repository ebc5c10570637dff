#include "load/material/material_shader.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"

namespace gt {
namespace {

CompiledShader compile_hlsl(const std::string& text, const std::filesystem::path& file,
                            const ShaderSource& like) {
    ShaderSource source{.file = file.lexically_normal(), .language = Language::hlsl, .entry = "main"};
    source.defines = like.defines;
    source.include = like.include;
    source.prelude = like.prelude;
    source.texts[file.lexically_normal()] = text;
    return compile_shader(source);
}

}  // namespace

unreal::Setup material_setup(const ShaderSource& source) {
    unreal::Setup setup;
    for (const auto& file : source.prelude) setup.prelude += read_text(file) + "\n";
    setup.compile_error = [source](const std::string& hlsl) -> std::string {
        const std::filesystem::path file = (source.file.parent_path() / "Custom").lexically_normal();
        try {
            compile_hlsl(hlsl, file, source);
            return "";
        } catch (const InputError& error) {
            std::string message = error.what();
            message.resize(std::min(message.find('\n'), message.size()));
            // Its line is not one of the node's.
            const std::size_t cause = message.find(": ", to_utf8(file).size());
            return message.starts_with(to_utf8(file)) && cause != std::string::npos
                       ? message.substr(cause + 2)
                       : message;
        }
    };
    return setup;
}

std::string binding_name(const unreal::TextureSlot& slot) {
    return slot.use == unreal::TextureSlot::Use::layer_weight ? "layer " + slot.name : slot.name;
}

ShaderModulePtr compile_material(const unreal::Translation& translation, const unreal::Material& material,
                                 const ShaderSource& source, Assets& assets) {
    const CompiledShader shader = compile_hlsl(translation.hlsl, material.asset->file, source);
    for (const auto& file : shader.files) assets.record(file);
    auto module = std::make_shared<ShaderModule>(*shader.pixel);
    module->sources.at(0).nodes = translation.lines;
    for (UniformDeclaration& declared : module->uniforms) {
        const auto own = std::ranges::find(translation.uniforms, declared.name, &unreal::Uniform::variable);
        if (own != translation.uniforms.end()) declared.name = own->name;
    }
    for (TextureDeclaration& declared : module->textures) {
        const auto own =
            std::ranges::find(translation.textures, declared.name, &unreal::TextureSlot::variable);
        if (own != translation.textures.end()) declared.name = binding_name(*own);
    }
    return module;
}

}  // namespace gt

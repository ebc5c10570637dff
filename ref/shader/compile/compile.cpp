#include "shader/compile/compile.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "shader/compile/languages.hpp"

namespace gt {

Language language_of(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    for (const char* hlsl : {".hlsl", ".hlsli", ".fx", ".fxh", ".usf", ".ush"}) {
        if (extension == hlsl) return Language::hlsl;
    }
    return extension == ".spv" ? Language::spirv : Language::glsl;
}

CompiledShader compile_shader(const ShaderSource& source) {
    using namespace compile;
    CompiledShader compiled;
    const auto run = [&](const StageRequest& request, Api api) {
        const Language language = source.language.value_or(language_of(request.file));
        if (language == Language::spirv) return read_spirv(request, api);
        return compile_glsl(request, language == Language::vulkan ||
                                         (request.stage == ShaderStage::vertex && api == Api::vulkan));
    };
    const auto finish = [&](Stage stage) {
        compiled.blocks.merge(stage.blocks);
        compiled.files.merge(stage.files);
        return std::make_shared<const ShaderModule>(std::move(stage.module));
    };
    compiled.pixel =
        finish(run({source, ShaderStage::pixel, source.file, source.entry, source.defines}, Api::vulkan));
    if (!source.vertex.empty() || !source.vertex_entry.empty()) {
        compiled.vertex =
            finish(run({source, ShaderStage::vertex, source.vertex.empty() ? source.file : source.vertex,
                        source.vertex_entry, source.vertex_defines.value_or(source.defines)},
                       compiled.pixel->api));
    }
    return compiled;
}

ShaderModulePtr compile_text(std::string_view text, const std::filesystem::path& name) {
    return compile_shader({.file = name, .texts = {{name, std::string(text)}}}).pixel;
}

}  // namespace gt

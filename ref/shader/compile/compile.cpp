#include "shader/compile/compile.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "shader/compile/bytecode/bytecode.hpp"
#include "shader/compile/hlsl/stages.hpp"
#include "shader/compile/languages.hpp"
#include "shader/compile/macro_growth.hpp"

namespace gt {

Language language_of(const std::filesystem::path& file) {
    if (has_extension(file, {".cso", ".dxbc", ".dxil", ".dxso"}) || is_bytecode_file(file))
        return Language::bytecode;
    if (has_extension(file, {".hlsl", ".hlsli", ".fx", ".fxh", ".usf", ".ush"})) return Language::hlsl;
    return extension_of(file) == ".spv" ? Language::spirv : Language::glsl;
}

CompiledShader compile_shader(const ShaderSource& source) {
    using namespace compile;
    const std::filesystem::path& file = source.vertex.empty() ? source.file : source.vertex;
    const bool is_hlsl = source.language.value_or(language_of(source.file)) == Language::hlsl;
    if (!source.language && (language_of(file) == Language::hlsl) != is_hlsl) {
        throw InputError(fmt::format("{} and {} are in different languages; both stages must be in one",
                                     to_utf8(file), to_utf8(source.file)));
    }
    if (is_hlsl) return hlsl::compile_source(source);

    CompiledShader compiled;
    const auto run = [&](const StageRequest& request, std::optional<Api> api) {
        const Language language = source.language.value_or(language_of(request.file));
        if (language == Language::bytecode)
            return compile_bytecode(source, request.file, request.stage, compiled);
        if (language != Language::spirv) check_macro_growth(source, request.file, request.defines);
        Stage stage = language == Language::spirv
                          ? read_spirv(request, api.value_or(Api::vulkan))
                          : compile_glsl(request, language == Language::vulkan || api == Api::vulkan);
        compiled.blocks.merge(stage.blocks);
        compiled.files.merge(stage.files);
        return std::make_shared<const ShaderModule>(std::move(stage.module));
    };
    compiled.pixel =
        run({source, ShaderStage::pixel, source.file, source.entry, source.defines}, std::nullopt);
    if (source.vertex.empty() && source.vertex_entry.empty()) return compiled;

    compiled.vertex = run({source, ShaderStage::vertex, file, source.vertex_entry,
                           source.vertex_defines.value_or(source.defines)},
                          compiled.pixel->api);
    if (compiled.vertex->api == Api::vulkan && compiled.pixel->api == Api::opengl && !source.language) {
        ShaderSource vulkan = source;  // Only the vertex stage showed it.
        vulkan.language = Language::vulkan;
        return compile_shader(vulkan);
    }
    return compiled;
}

ShaderModulePtr compile_text(std::string_view text, const std::filesystem::path& name) {
    return compile_shader({.file = name, .texts = {{name, std::string(text)}}}).pixel;
}

}  // namespace gt

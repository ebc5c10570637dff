#include "device/replaced_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "device/user/stage_text.hpp"

namespace gt::gl {
namespace {

struct FedInput {
    std::string_view name;
    std::string_view semantic;
    InputSource source;
};

constexpr auto fed_inputs = std::to_array<FedInput>({{"v_offset", "TEXCOORD0", InputSource::position},
                                                     {"v_normal", "TEXCOORD1", InputSource::normal},
                                                     {"v_tangent", "TEXCOORD2", InputSource::tangent},
                                                     {"v_bitangent", "TEXCOORD3", InputSource::bitangent},
                                                     {"v_uv", "TEXCOORD4", InputSource::uv}});

/// Drivers link an input that nothing feeds, and leave its value undefined.
const FedInput& fed_input(const ShaderModule& module, const VaryingDeclaration& input) {
    const bool glsl = module.api == Api::opengl;
    const auto* const fed = std::ranges::find(fed_inputs, glsl ? input.name : input.semantic,
                                              glsl ? &FedInput::name : &FedInput::semantic);
    if (fed != fed_inputs.end() && input.span.count <= 4) return *fed;
    throw InputError(fmt::format("{}: there is no input \"{}\"; the inputs are {}", module.sources[0].name,
                                 input.name,
                                 glsl ? "v_offset, v_normal, v_tangent, v_bitangent and v_uv"
                                      : "those with the semantics TEXCOORD0 to TEXCOORD4, and VPOS"));
}

ShaderText users_own_text(const ShaderModule& module) {
    std::string glsl = module.driver_source;
    glsl.insert(glsl.find('\n') + 1, "#line 1\n");
    return {module.sources[0].name, std::move(glsl), module.sources.size() > 1};
}

void require_outputs(std::string_view name, const ShaderModule& module, std::span<const std::size_t> needed) {
    const std::string place = fmt::format("{}: {}", module.sources[0].name, name);
    for (std::size_t i = 0; i < needed.size(); ++i) {
        const auto output =
            std::ranges::find(module.outputs, static_cast<int>(i), &VaryingDeclaration::location);
        if (output == module.outputs.end() || output->span.count < needed[i])
            throw InputError(fmt::format("{} must write a float4 with the semantic COLOR{}", place, i));
    }
    if (module.outputs.size() > needed.size())
        throw InputError(fmt::format("{} must write nothing past COLOR{}", place, needed.size() - 1));
}

std::string main_around(const ShaderModule& module, const StageText& stage) {
    std::string head = "in vec3 v_offset, v_normal, v_tangent, v_bitangent;\nin vec2 v_uv;\n";
    std::string body;
    for (std::size_t i = 0; i < module.inputs.size(); ++i) {
        if (!module.inputs[i].used) continue;
        const FedInput& fed = fed_input(module, module.inputs[i]);
        for (std::size_t c = 0; c < stage.inputs[i].size(); ++c) {
            body += fmt::format("{} = vec4({}, {}1.0)[{}];\n", stage.inputs[i][c], fed.name,
                                fed.source == InputSource::uv ? "0.0, " : "", c);
        }
    }
    body += "gt_main();\n";
    for (std::size_t i = 0; i < module.outputs.size(); ++i) {
        const int location = module.outputs[i].location;
        Scalars scalars = stage.outputs[i];
        scalars.resize(4, "0.0");
        head += fmt::format("layout(location = {0}) out vec4 gt_out{0};\n", location);
        body += fmt::format("gt_out{} = vec4({});\n", location, fmt::join(scalars, ", "));
    }
    return fmt::format("{}void main() {{\n{}}}\n", head, body);
}

ShaderText translated_text(const ShaderModule& module) {
    // Each uniform is given its own index, which shows the name that the translation has for it.
    Bindings indices;
    for (std::size_t i = 0; i < module.uniforms.size(); ++i)
        indices.numbers[module.uniforms[i].name].assign(module.uniforms[i].span.count,
                                                        static_cast<double>(i));
    const StageText stage = translated(module, indices);

    ShaderText text{module.sources[0].name, stage.glsl + main_around(module, stage), true};
    for (const auto& [name, numbers] : stage.numbers) {
        const UniformDeclaration* uniform =
            numbers.values.empty() ? nullptr
                                   : &module.uniforms.at(static_cast<std::size_t>(numbers.values[0]));
        text.uniform_names[name] = uniform != nullptr && uniform->used ? uniform->name : "";
    }
    for (const auto& [name, read] : stage.textures) {
        if (read.texture != nullptr) text.uniform_names[name] = read.texture->name;
    }
    // The built-in passes need only OpenGL 3.3. The extension is for a loop over samplers.
    if (epoxy_gl_version() < 43)
        text.glsl.replace(0, text.glsl.find('\n'), "#version 330\n#extension GL_ARB_gpu_shader5 : enable");
    return text;
}

}  // namespace

ReplacedPass connect_pass(std::string_view name, ShaderModulePtr module,
                          std::span<const std::size_t> outputs) {
    if (module->api == Api::vulkan)
        throw InputError(module->sources[0].name +
                         ": a built-in pass takes OpenGL's GLSL, and this is Vulkan's");
    ReplacedPass replaced{.pass = {.name = std::string(name)}};
    for (const VaryingDeclaration& input : module->inputs) {
        if (input.used) replaced.pass.inputs[input.name] = {fed_input(*module, input).source};
    }
    if (module->api != Api::opengl) require_outputs(name, *module, outputs);
    replaced.text = module->api == Api::opengl ? users_own_text(*module) : translated_text(*module);
    replaced.pass.pixel = std::move(module);
    return replaced;
}

}  // namespace gt::gl

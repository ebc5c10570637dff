#include "device/hlsl.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <array>
#include <deque>
#include <spirv_cross/spirv_glsl.hpp>
#include <sstream>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "device/shader_outline.hpp"

namespace gt::gl {
namespace {

/// Reads `#include "file"` relative to the file that holds the line.
class HlslIncluder : public glslang::TShader::Includer {
public:
    IncludeResult* includeLocal(const char* header, const char* includer, std::size_t depth) override {
        std::string relative = header;
        std::ranges::replace(relative, '\\', '/');
        const std::filesystem::path file = path_from_utf8(includer).parent_path() / path_from_utf8(relative);
        std::error_code ignored;
        if (depth > limits::nesting || !std::filesystem::is_regular_file(file, ignored)) return nullptr;
        const std::string& text = texts_.emplace_back(without_effect_syntax(read_shader(file)));
        return &results_.emplace_back(to_utf8(file), text.data(), text.size(), nullptr);
    }
    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    std::deque<std::string> texts_;
    std::deque<IncludeResult> results_;
};

/// glslang words a message as "ERROR: FILE:12: what" or as "FILE(12): error at column 3, what".
[[noreturn]] void refuse_hlsl(const std::string& file, const char* log) {
    std::string message;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("ERROR: ")) line.erase(0, std::string_view("ERROR: ").size());
        if (const std::size_t close = line.find("): error at column"); close != std::string::npos) {
            line.erase(close, 1);
            line[line.rfind('(', close)] = ':';
        }
        if (!line.empty() && line.find("compilation errors.") == std::string::npos) {
            message += (message.empty() ? "" : "\n") + line;
        }
    }
    throw InputError(message.find("Linking") == std::string::npos ? message : file + ": " + message);
}

std::vector<std::uint32_t> to_spirv(const std::string& file, const std::string& text,
                                    const std::string& entry) {
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
    constexpr int version = 100;
    const char* source = text.c_str();
    const char* name = file.c_str();
    glslang::TShader shader(EShLangFragment);
    shader.setStringsWithLengthsAndNames(&source, nullptr, &name, 1);
    shader.setEntryPoint(entry.c_str());
    shader.setEnvInput(glslang::EShSourceHlsl, EShLangFragment, glslang::EShClientVulkan, version);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    shader.setEnvTargetHlslFunctionality1();  // Keeps the semantics.
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);

    const auto rules =
        static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgReadHlsl |
                                 EShMsgHlslDX9Compatible | EShMsgHlslLegalization | EShMsgSuppressWarnings);
    HlslIncluder includer;
    if (!shader.parse(GetDefaultResources(), version, false, rules, includer))
        refuse_hlsl(file, shader.getInfoLog());
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules) || !program.mapIO()) refuse_hlsl(file, program.getInfoLog());

    glslang::SpvOptions options;
    options.disableOptimizer = false;  // It removes the samplers held in variables, which GLSL forbids.
    std::vector<std::uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), words, &options);
    return words;
}

struct HlslInput {
    std::string_view semantic;
    std::string_view declaration;
    std::string_view value;  // Four components, padded as Direct3D 9 pads them.
};

constexpr auto hlsl_inputs = std::to_array<HlslInput>({
    {"texcoord0", "in vec3 v_offset;", "vec4(v_offset, 1.0)"},
    {"texcoord1", "in vec3 v_normal;", "vec4(v_normal, 1.0)"},
    {"texcoord2", "in vec3 v_tangent;", "vec4(v_tangent, 1.0)"},
    {"texcoord3", "in vec3 v_bitangent;", "vec4(v_bitangent, 1.0)"},
    {"texcoord4", "in vec2 v_uv;", "vec4(v_uv, 0.0, 1.0)"},
    {"vpos", "", "vec4(gl_FragCoord.xy - 0.5, 0.0, 1.0)"},  // Direct3D 9's centres are whole numbers.
});

/// In lower case, and with the index 0 if it was left out.
std::string semantic_of(const spirv_cross::CompilerGLSL& compiler, spirv_cross::ID id) {
    std::string semantic = lower_case(compiler.get_decoration_string(id, spv::DecorationHlslSemanticGOOGLE));
    if (semantic == "texcoord" || semantic == "color" || semantic == "sv_target") semantic += '0';
    return semantic;
}

void connect_input(spirv_cross::CompilerGLSL& compiler, const spirv_cross::Resource& input,
                   const std::string& file) {
    const std::string semantic = semantic_of(compiler, input.id);
    const auto* const known = std::ranges::find(hlsl_inputs, semantic, &HlslInput::semantic);
    if (known == hlsl_inputs.end()) {
        throw InputError(
            fmt::format("{}: the input {} must have one of the semantics TEXCOORD0 to TEXCOORD4 or VPOS",
                        file, input.name));
    }
    const std::string name = "input_" + semantic;
    const std::string_view components =
        std::string_view("xyzw").substr(0, compiler.get_type(input.type_id).vecsize);
    compiler.set_name(input.id, name);
    compiler.set_remapped_variable_state(input.id, true);
    compiler.add_header_line(
        fmt::format("{}\n#define {} {}.{}", known->declaration, name, known->value, components));
}

void connect_outputs(spirv_cross::CompilerGLSL& compiler, const spirv_cross::ShaderResources& resources,
                     std::span<const unsigned> needed, const std::string& place) {
    const auto& outputs = resources.stage_outputs;
    for (std::uint32_t i = 0; i < needed.size(); ++i) {
        const auto* const output = std::find_if(outputs.begin(), outputs.end(), [&](const auto& candidate) {
            const std::string semantic = semantic_of(compiler, candidate.id);
            return semantic == fmt::format("color{}", i) || semantic == fmt::format("sv_target{}", i);
        });
        if (output == outputs.end() || compiler.get_type(output->type_id).vecsize < needed[i]) {
            throw InputError(fmt::format("{} must write a float4 with the semantic COLOR{}", place, i));
        }
        compiler.set_decoration(output->id, spv::DecorationLocation, i);
    }
    if (outputs.size() > needed.size()) {
        throw InputError(fmt::format("{} must write nothing past COLOR{}", place, needed.size() - 1));
    }
}

/// Globals become members of one struct, all of which a driver may report as in use.
void connect_globals(spirv_cross::CompilerGLSL& compiler, const spirv_cross::Resource& buffer,
                     std::size_t index) {
    compiler.set_name(buffer.id, fmt::format("{}{}", hlsl_globals_prefix, index));
    const auto read = compiler.get_active_buffer_ranges(buffer.id);
    for (std::uint32_t member = 0; member < compiler.get_type(buffer.base_type_id).member_types.size();
         ++member) {
        if (std::none_of(read.begin(), read.end(),
                         [&](const auto& range) { return range.index == member; })) {
            compiler.set_member_name(buffer.base_type_id, member,
                                     fmt::format("{}{}", hlsl_unread_prefix, member));
        }
    }
}

}  // namespace

std::string hlsl_to_glsl(const std::filesystem::path& file, std::string_view text, std::string_view entry,
                         std::span<const unsigned> outputs) {
    const std::string name = to_utf8(file);
    try {
        spirv_cross::CompilerGLSL compiler(to_spirv(name, without_effect_syntax(text), std::string(entry)));
        spirv_cross::CompilerGLSL::Options options;
        options.version = 330;
        options.enable_420pack_extension = false;
        options.emit_uniform_buffer_as_plain_uniforms = true;
        compiler.set_common_options(options);
        compiler.add_header_line("#extension GL_ARB_gpu_shader5 : enable");  // For a loop over samplers.

        const auto used = compiler.get_active_interface_variables();
        const spirv_cross::ShaderResources resources = compiler.get_shader_resources(used);
        compiler.set_enabled_interface_variables(used);
        if (!resources.separate_images.empty()) {
            throw InputError(fmt::format("{}: declare {} as a sampler2D and read it with tex2D", name,
                                         resources.separate_images[0].name));
        }
        for (const auto& input : resources.stage_inputs) connect_input(compiler, input, name);
        connect_outputs(compiler, resources, outputs, fmt::format("{}: {}", name, entry));
        for (std::size_t i = 0; i < resources.uniform_buffers.size(); ++i) {
            connect_globals(compiler, resources.uniform_buffers[i], i);
        }
        return compiler.compile();
    } catch (const spirv_cross::CompilerError& error) {
        throw InputError(fmt::format("{}: {} has no GLSL 3.30 form: {}", name, entry, error.what()));
    }
}

}  // namespace gt::gl

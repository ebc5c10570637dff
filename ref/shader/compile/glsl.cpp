#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/error.hpp"
#include "core/files.hpp"
#include "shader/compile/glsl_constants.hpp"
#include "shader/compile/glslang.hpp"
#include "shader/compile/languages.hpp"
#include "shader/compile/low_precision.hpp"

namespace gt::compile {
namespace {

/// Engines put a version in front of a file that has none. Each of these takes more than the one before.
constexpr auto likely_versions =
    std::to_array<std::string_view>({"110", "120", "100", "130", "450 compatibility"});

bool is_vulkans(TokenSpan tokens) {
    constexpr auto only_vulkans = std::to_array<std::string_view>(
        {"gl_VertexIndex", "gl_InstanceIndex", "subpassInput", "nonuniformEXT"});
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (std::ranges::count(only_vulkans, tokens[i].text) > 0) return true;
        if (tokens[i] == "uniform" &&
            (tokens[i + 1] == "sampler" || tokens[i + 1].text.starts_with("texture")) &&
            tokens[i + 2].is_name())
            return true;
        if (tokens[i] != "layout") continue;
        for (const Token& word : inside(tokens, i + 1)) {
            if (word == "set" || word == "push_constant" || word == "constant_id") return true;
        }
    }
    return false;
}

/// What a compatibility profile joins although the names differ.
void name_fixed_varyings(ShaderModule& module) {
    const bool vertex = module.stage == ShaderStage::vertex;
    for (VaryingDeclaration& varying : vertex ? module.outputs : module.inputs) {
        if (varying.name == (vertex ? "gl_FrontColor" : "gl_Color")) varying.semantic = "COLOR0";
        if (varying.name == (vertex ? "gl_FrontSecondaryColor" : "gl_SecondaryColor"))
            varying.semantic = "COLOR1";
    }
}

/// Nothing if the shader needs a constant that this takes away.
std::optional<SpirvCode> translate_loosened(TokenSpan tokens, Language language, ShaderStage stage,
                                            Sources& sources) {
    for (const bool cautious : {false, true}) {
        Tokens loosened = with_constants_loosened(tokens, cautious);
        const std::string& version = tokens[0].text;
        for (Token& token : loosened) token.line -= numbers_its_own_line(version) ? 1 : 0;
        try {
            // The second token is the extension that lets #line name a file.
            return translate(
                fmt::format("{}\n{}{}", version, tokens[1].text, text_of(TokenSpan(loosened).subspan(2))),
                language, stage, sources);
        } catch (const InputError&) {
            continue;
        }
    }
    return std::nullopt;
}

/// As written, unless glslang would fold arithmetic. It also cannot work out some functions of constants,
/// such as transpose, which the language lets a constant hold.
SpirvCode translate_glsl(const std::string& root, Language language, ShaderStage stage, Sources& sources) {
    const Tokens tokens = preprocess(root, language, stage, sources);
    std::optional<SpirvCode> code;
    try {
        code = translate(root, language, stage, sources);
        std::optional<SpirvCode> loosened = translate_loosened(tokens, language, stage, sources);
        if (loosened && arithmetic_in(*loosened) > arithmetic_in(*code)) code = std::move(loosened);
    } catch (const InputError& error) {
        const std::string_view message = error.what();
        if (message.find("non-constant") != std::string_view::npos ||
            message.find("const initializers") != std::string_view::npos)
            code = translate_loosened(tokens, language, stage, sources);
        if (!code) throw;
    }
    if (language == Language::vulkan || tokens[0].text.ends_with("es") || tokens[0] == "#version 100")
        remark_on_lowp(tokens, *code);
    return std::move(*code);
}

/// The names of EXT_gpu_shader4 and EXT_texture_array, which glslang lacks, as those of GLSL 1.30.
std::string gpu_shader4_macros() {
    std::string macros;
    for (const char* shape : {"1D", "2D", "3D", "Cube", "2DRect", "1DArray", "2DArray"}) {
        macros +=
            fmt::format("#define texelFetch{0} texelFetch\n#define textureSize{0} textureSize\n", shape);
        for (const char* kind : {"Grad", "Offset", "LodOffset", "GradOffset"})
            macros += fmt::format("#define texture{0}{1} texture{1}\n", shape, kind);
    }
    for (const char* shape : {"1DArray", "2DArray"})
        macros += fmt::format("#define texture{0} texture\n#define texture{0}Lod textureLod\n", shape);
    return macros;
}

/// What glslang is given in front of a shader of this version and with these tokens. Drivers take more than
/// it does.
std::string head_for(std::string_view version, TokenSpan tokens) {
    int number = 0;
    std::from_chars(version.data(), version.data() + version.size(), number);
    const bool embedded = version.ends_with("es") || number == 100;
    bool old_reads = false;
    bool gpu_shader4 = false;
    std::string macros = "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n";
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::string& word = tokens[i].text;
        for (const char* start :
             {"texture1D", "texture2D", "texture3D", "textureCube", "shadow1D", "shadow2D"}) {
            old_reads = old_reads || (word.starts_with(start) && tokens[i + 1] == "(");
        }
        for (const char* extension : {"GL_EXT_gpu_shader4", "GL_EXT_texture_array"})
            gpu_shader4 = gpu_shader4 || word.find(extension) != std::string::npos;
        // SPIR-V has no blocks whose layout is left to the driver.
        for (const Token& layout : word == "layout" ? inside(tokens, i + 1) : TokenSpan{}) {
            if (layout == "shared" || layout == "packed")
                macros += fmt::format("#define {} std140\n", layout.text);
        }
    }
    if (number >= 140) macros += "layout(std140) uniform;\n";
    if (number >= (embedded ? 310 : 430)) macros += "layout(std430) buffer;\n";
    std::string taken_as(version);
    if (gpu_shader4 && !embedded) {
        macros += gpu_shader4_macros();
        if (number < 130) taken_as = "130";
    }
    if (old_reads && number >= 140 && !embedded)
        taken_as = fmt::format("{} compatibility", std::max(number, 150));
    return fmt::format("#version {}\n#extension GL_GOOGLE_include_directive : enable\n{}", taken_as, macros);
}

Stage compile_version(const StageRequest& request, Sources& sources, std::string_view version, bool vulkan) {
    std::string body = sources.root();
    if (!request.entry.empty() && request.entry != "main") {
        body = fmt::format("#define main gt_main\n{}#undef main\nvoid main() {{ {}(); }}\n", body,
                           request.entry);
    }
    const std::string first_line = fmt::format("#version {}\n", version);
    const Tokens tokens = preprocess(head_for(version, {}) + body, vulkan ? Language::vulkan : Language::glsl,
                                     request.stage, sources);
    vulkan = vulkan || is_vulkans(tokens);

    Stage stage{.module = {.stage = request.stage, .api = vulkan ? Api::vulkan : Api::opengl}};
    if (!vulkan) stage.module.driver_source = first_line + sources.with_includes(body);
    reflect(translate_glsl(head_for(version, vulkan ? TokenSpan{} : tokens) + body,
                           vulkan ? Language::vulkan : Language::glsl, request.stage, sources),
            to_utf8(request.file), stage);
    record_sources(sources, stage);
    name_fixed_varyings(stage.module);
    return stage;
}

int line_of(std::string_view message) {
    int line = 0;
    const std::string_view place = message.substr(0, message.find(": "));
    const std::string_view digits = place.substr(place.rfind(':') + 1);
    std::from_chars(digits.data(), digits.data() + digits.size(), line);
    return line;
}

}  // namespace

Stage compile_glsl(const StageRequest& request, bool vulkan) {
    Sources sources(request.source, request.file, request.defines);
    if (!sources.version().empty()) return compile_version(request, sources, sources.version(), vulkan);
    if (vulkan) return compile_version(request, sources, "450", true);
    std::string furthest;
    for (const std::string_view version : likely_versions) {
        try {
            return compile_version(request, sources, version, false);
        } catch (const InputError& error) {
            if (furthest.empty() || line_of(error.what()) > line_of(furthest)) furthest = error.what();
        }
    }
    throw InputError(furthest);
}

}  // namespace gt::compile

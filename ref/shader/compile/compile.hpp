#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scene/shader_module.hpp"

/// A user's shader as it stands in their repository, to SPIR-V. Errors are InputError, with file and line.
namespace gt {

/// `glsl` is Vulkan's too if it uses what only Vulkan has.
enum class Language { glsl, vulkan, hlsl, spirv, bytecode };

using Defines = std::map<std::string, std::string>;

struct ShaderSource {
    std::filesystem::path file;
    std::optional<Language> language;  // Else by each file's extension.
    std::string entry;                 // Else the technique's, or `main`.
    std::string technique;             // Else, in an effect with no `main`, the only one.
    std::string technique_pass;        // A name or an index, if the technique has several.
    bool technique_vertex = true;      // Whether to take the technique's vertex stage.

    std::filesystem::path vertex;  // Else `file`, if there is a `vertex_entry`.
    std::string vertex_entry;

    Defines defines;
    std::optional<Defines> vertex_defines;  // Else `defines`.
    std::vector<std::filesystem::path> include;
    std::vector<std::filesystem::path> prelude;

    std::map<std::filesystem::path, std::string> texts;  // Read in place of the files on disk.
};

/// An effect's block of "name = value;". Names are in lower case, with any index: "blendenable[0]". Values
/// are as written, without spaces. "SetBlendState(a, b, c);" is the name "setblendstate" with the value
/// "a,b,c".
struct StateBlock {
    std::string place;  // "FILE:LINE"
    std::map<std::string, std::string, std::less<>> values;
    std::map<std::string, std::string, std::less<>> places;  // Of each value.
};

/// "compile ps_2_0 Function(arguments)"
struct StageCall {
    std::string profile;                 // Empty unless a technique names the function.
    std::string function;                // Empty if there is no such stage.
    std::vector<std::string> arguments;  // As written, without spaces.
    std::string place;                   // "FILE:LINE"
    int index = -1;                      // Among the calls of its file.
};

struct CompiledShader {
    ShaderModulePtr vertex;  // May be null.
    ShaderModulePtr pixel;
    std::map<std::string, StateBlock, std::less<>> sampler_states;  // By the sampler's name.
    std::set<std::string, std::less<>> effect_textures;             // Those that only samplers' states name.
    std::map<std::string, StateBlock, std::less<>> state_objects;   // Each BlendState and its like, by name.
    StageCall vertex_call, pixel_call;                              // Of HLSL.
    /// What an engine finds each of HLSL's globals by, other than its name: "register(t3)", "Frame+16",
    /// "WORLD0".
    std::map<std::string, std::string, std::less<>> placements;
    StateBlock pass_state;
    StateBlock annotations;                     // The technique's.
    std::set<std::string, std::less<>> blocks;  // The names of uniform blocks and of their instances.
    std::set<std::filesystem::path> files;      // Every file read.
};

CompiledShader compile_shader(const ShaderSource& source);

/// A pixel stage whose entry point is `main`. The extension of `name` gives the language.
ShaderModulePtr compile_text(std::string_view text, const std::filesystem::path& name = "shader.frag");

/// By its extension, but bytecode by its content too.
Language language_of(const std::filesystem::path& file);

/// What a file offers for `entry` and `technique`, if it is HLSL, and for `defines`.
struct Outline {
    std::vector<std::string> functions;
    std::vector<std::string> techniques;
    std::vector<std::string> switches;  // The macros that its conditions test.
};

/// As much as can be read of it.
Outline outline_of(const ShaderSource& source);

namespace limits {
inline constexpr std::size_t shader_source_bytes = std::size_t{4} << 20;  // With includes in place.
inline constexpr std::size_t shader_tokens = 1'000'000;                   // With macros expanded.
inline constexpr std::size_t shader_includes = 1024;
inline constexpr std::size_t shader_nesting = 200;
inline constexpr std::size_t shader_operators = 2000;  // In one expression.
inline constexpr std::size_t spirv_bytes = std::size_t{16} << 20;
inline constexpr std::size_t shader_scalars = std::size_t{1} << 20;  // Of one uniform, block or input.
inline constexpr std::size_t shader_declarations = 16384;
inline constexpr std::size_t shader_parts =
    65000;  // Of one HLSL array as a value: SPIR-V counts them in 16 bits.
inline constexpr std::size_t shader_parameters = 255;  // Of one function, as in SPIR-V.
}  // namespace limits

}  // namespace gt

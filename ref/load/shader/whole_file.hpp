#pragma once

#include "load/shader/starter_scene.hpp"
#include "shader/compile/compile.hpp"

/// A shader file with no scene: every technique of an effect, or else every entry point.
namespace gt {

struct FilePass {
    std::string name;
    std::string entry;      // Of a lone shader, if it has a name.
    CompiledShader shader;  // Either stage may be null.
    StateBlock annotations;
    std::string error;  // If it did not compile.
};

struct FileTechnique {
    std::string name;  // Or the entry point's; empty if the language has only one.
    StateBlock annotations;
    std::vector<FilePass> passes;

    /// "Ground", or "Ground, pass P1" if there are several.
    std::string label(std::size_t pass) const;
};

struct WholeFile {
    bool is_effect = false;
    std::vector<FileTechnique> techniques;
    std::vector<std::string> faults;  // Each error in the file, once, whether or not a technique reaches it.
    Defines guessed;                  // Macros that a lone shader does not compile without.
};

/// By its extension, or by its content if it is bytecode.
bool is_shader_file(const std::filesystem::path& file);

/// Takes the file, defines, include and prelude. Throws only if a file is missing or cannot be read.
WholeFile compile_whole_file(const ShaderHints& hints);

/// Whether an error is about something valid that we lack, and so says nothing against the file.
bool is_our_limit(std::string_view error);

}  // namespace gt

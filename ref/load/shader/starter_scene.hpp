#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shader/compile/compile.hpp"

namespace gt {

/// What the user says of a shader. All but the file may be empty, and is then guessed.
struct ShaderHints {
    std::filesystem::path file, vertex, map;
    std::string entry, technique;
    std::vector<std::string> defines;  // NAME or NAME=VALUE.
    std::vector<std::filesystem::path> include, prelude;

    bool adds_text() const { return !defines.empty() || !include.empty() || !prelude.empty(); }
    ShaderSource source() const;
};

/// The source's own macros, and any that make it compile where it does not.
Defines guessed_defines(ShaderSource source);

/// A scene to lie in `folder` that draws the shader at once, with each guess marked.
std::string starter_scene(const ShaderHints& hints, const std::filesystem::path& folder);

}  // namespace gt

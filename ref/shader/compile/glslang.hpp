#pragma once

#include <functional>

#include "shader/compile/reflect.hpp"
#include "shader/compile/tokens.hpp"

/// All that we ask of glslang.
namespace gt::compile {

/// Here `Language::glsl` is OpenGL's alone.
Tokens preprocess(const std::string& root, Language language, ShaderStage stage, Sources& sources);

/// Gives the text that the preprocessor is to read in place of a file's, line for line.
using Respelling = std::function<std::string(std::string_view)>;

/// The preprocessor alone, for a language other than GLSL.
Tokens preprocess_as_c(Sources& sources, const Respelling& respelled);

/// Unoptimised, with the users' files and lines. Each output of a GLSL pixel stage has a location.
SpirvCode translate(const std::string& root, Language language, ShaderStage stage, Sources& sources);

/// Lists the files in the stage and its module.
void record_sources(const Sources& sources, Stage& stage);

}  // namespace gt::compile

#pragma once

#include "shader/compile/reflect.hpp"
#include "shader/compile/tokens.hpp"

/// All that we ask of glslang.
namespace gt::compile {

/// Here `Language::glsl` is OpenGL's alone.
Tokens preprocess(const std::string& root, Language language, ShaderStage stage, Sources& sources);

/// Unoptimised, with the users' files and lines. Each output of a GLSL pixel stage has a location.
SpirvCode translate(const std::string& root, Language language, ShaderStage stage, const std::string& entry,
                    Sources& sources);

/// Lists the files in the stage and its module.
void record_sources(const Sources& sources, Stage& stage);

}  // namespace gt::compile

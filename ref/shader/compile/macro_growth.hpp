#pragma once

#include "shader/compile/compile.hpp"

namespace gt::compile {

/// glslang's preprocessor has no limit and cannot be stopped, so this refuses beforehand a source that its
/// macros would take past limits::shader_tokens. It counts both sides of each #if, and misses macros whose
/// names are pasted together or passed as arguments.
void check_macro_growth(const ShaderSource& source, const std::filesystem::path& file,
                        const Defines& defines);

}  // namespace gt::compile

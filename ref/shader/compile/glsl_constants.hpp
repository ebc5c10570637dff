#pragma once

#include "shader/compile/spirv_code.hpp"
#include "shader/compile/tokens.hpp"

/// glslang works out expressions of constants in double precision, and we would take its answers as exact. A
/// driver may work them out in float32, and library functions with the error of its own formulas.
namespace gt::compile {

/// The same shader with no real constants for glslang to fold: they lose their `const`, and literals go
/// behind a comma operator, which is never constant. If `cautious`, all that an integer constant or an index
/// is made of stays, since it may be the size of an array.
Tokens with_constants_loosened(TokenSpan tokens, bool cautious);

/// The instructions whose results folding could change.
std::size_t arithmetic_in(const SpirvCode& code);

}  // namespace gt::compile

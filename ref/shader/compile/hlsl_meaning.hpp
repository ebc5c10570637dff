#pragma once

#include "shader/compile/spirv_code.hpp"
#include "shader/compile/tokens.hpp"

/// Where glslang's HLSL is not Microsoft's. The meanings are those of "Intrinsic Functions" and "Operators"
/// in the HLSL reference.
namespace gt::compile {

/// Before compiling: calls functions of our own in place of some intrinsics, other than those in `defined`.
Tokens with_microsofts_intrinsics(TokenSpan tokens, const std::set<std::string>& defined, Api api);

/// "a *= b" as "a = a * (b)". glslang would first give b the type of a, and refuses a vector there for a
/// scalar.
Tokens with_assignments_written_out(TokenSpan tokens);

/// After compiling: mends instructions, and takes the names and lines from our own functions.
void mend_instructions(SpirvCode& code);

/// Gives Direct3D 9's semantics their built-in variables and locations.
void connect_semantics(SpirvCode& code, ShaderStage stage, const std::string& file);

/// Removes a global variable with its name, its decorations and each store to it.
void remove_variable(SpirvCode& code, Id variable);

}  // namespace gt::compile

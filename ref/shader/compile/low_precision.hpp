#pragma once

#include "shader/compile/spirv_code.hpp"
#include "shader/compile/tokens.hpp"

/// SPIR-V does not tell lowp from mediump, so a remark of ours names each lowp variable.
namespace gt::compile {

inline constexpr std::string_view lowp_remark = "lowp ";

/// A name that is also declared with another precision is left out.
void remark_on_lowp(TokenSpan tokens, SpirvCode& code);

}  // namespace gt::compile

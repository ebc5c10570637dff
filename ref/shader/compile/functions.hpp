#pragma once

#include <set>
#include <string>

#include "shader/compile/compile.hpp"

namespace gt {

/// The functions that a GLSL or HLSL file defines or calls, once its includes and macros are in place.
std::set<std::string, std::less<>> functions_named_in(const ShaderSource& source);

}  // namespace gt

#pragma once

#include <set>

#include "shader/compile/tokens.hpp"

/// glslang works out expressions of constants itself, and we would take its answers as exact.
namespace gt::compile {

/// It folds by GLSL's rules: % of floating-point numbers, * of matrices, and comparisons, `any` and `all` of
/// vectors. Gives the index after the first operand of each.
std::set<std::size_t> folded_against_hlsl(TokenSpan tokens);

/// A driver folds library functions with the error of its own formulas, and a division of integers by 0 to
/// anything. In functions, this puts such an operand behind a comma operator, which is never a constant.
Tokens with_inexact_folds_prevented(TokenSpan tokens);

}  // namespace gt::compile

#pragma once

#include "shader/compile/hlsl/syntax.hpp"

namespace gt::hlsl {

/// HLSL's tokens, as parts of `text`. A comment is left out.
std::vector<std::string_view> split_tokens(std::string_view text);

/// The unit's tokens, from those of a preprocessor, which may have run several together. Of its directives,
/// "#pragma pack_matrix(row_major)" becomes the token "#row_major", and likewise for columns.
void take_tokens(Unit& unit, compile::TokenSpan preprocessed);

/// Fills in the unit's tokens.
void preprocess(Unit& unit);

/// The type and value of a number's token.
Expression read_number(const Unit& unit, const Token& token);

}  // namespace gt::hlsl

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shader/compile/sources.hpp"

/// Preprocessed source, for the little that we read and rewrite before the compiler does.
namespace gt::compile {

struct Token {
    std::string text;  // A directive other than #line is one token.
    std::string file;  // Its alias.
    int line = 0;

    bool is_name() const;
    bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// Before GLSL 3.30, #line gives the number of its own line and not of the next.
inline bool numbers_its_own_line(std::string_view directive) {
    return directive.starts_with("#version 1") && directive != "#version 100";
}

Tokens tokens_of(std::string_view code);

/// Refuses what would overflow the compiler's stack.
void check_depth(TokenSpan tokens, const Sources& sources);

/// Source again, in which each token keeps its file and line.
std::string text_of(TokenSpan tokens);

/// The tokens of `code`, all at the place of `where`.
Tokens tokens_at(const Token& where, std::string_view code);

/// The index of the bracket that closes the one at `open`; the size if none does.
std::size_t closing(TokenSpan tokens, std::size_t open);

/// The index of the first of these one-character tokens that is outside all brackets; the size if none is.
std::size_t find_outside(TokenSpan tokens, std::string_view any_of, std::size_t from = 0);

/// What lies between the brackets that open at `open`.
TokenSpan inside(TokenSpan tokens, std::size_t open);

/// The non-empty runs between separators that are outside all brackets.
std::vector<TokenSpan> split(TokenSpan tokens, std::string_view separator);

void append(Tokens& to, TokenSpan more);

}  // namespace gt::compile

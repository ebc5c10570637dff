#include <set>

#include "shader/compile/hlsl_meaning.hpp"

namespace gt::compile {
namespace {

/// The index of the token that ends the expression at `from`.
std::size_t end_of_expression(TokenSpan tokens, std::size_t from) {
    return find_outside(tokens, ";,)]}", from);
}

/// Where "name.member[index]" starts, if it ends before `end` and starts a statement; else `end`.
std::size_t start_of_target(TokenSpan tokens, std::size_t end) {
    int depth = 0;
    for (std::size_t i = end; i-- > 0;) {
        const Token& token = tokens[i];
        if (depth == 0 && (token == "else" || token.text.find_first_of(";{}()") == 0)) return i + 1;
        depth += token == "]" ? 1 : token == "[" ? -1 : 0;
        const bool part = token.is_name() || token == "." || token == "[";
        if (depth == 0
                ? !part
                : token == "(" || token == "++" || token == "--" || token.text.ends_with('=') || end - i > 32)
            break;
    }
    return end;
}

}  // namespace

Tokens with_assignments_written_out(TokenSpan tokens) {
    Tokens code;
    std::multiset<std::size_t> ends;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        for (std::size_t open = ends.erase(i); open > 0; --open) append(code, tokens_at(token, ")"));
        const bool compound =
            token == "+=" || token == "-=" || token == "*=" || token == "/=" || token == "%=";
        const std::size_t start = compound ? start_of_target(tokens, i) : i;
        if (start == i || !tokens[start].is_name()) {
            code.push_back(token);
            continue;
        }
        append(code, tokens_at(token, "="));
        append(code, tokens.subspan(start, i - start));
        append(code, tokens_at(token, token.text.substr(0, 1) + "("));
        ends.insert(end_of_expression(tokens, i));
    }
    return code;
}

}  // namespace gt::compile

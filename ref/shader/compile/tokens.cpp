#include "shader/compile/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace gt::compile {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_one_of(const Token& token, std::string_view characters) {
    return token.text.size() == 1 && characters.find(token.text[0]) != std::string_view::npos;
}

std::size_t token_length(std::string_view code) {
    if (code[0] == '#') return std::min(code.find('\n'), code.size());
    if (code[0] == '"') return std::min(code.find_first_of("\"\n", 1), code.size() - 1) + 1;
    const bool number = is_digit(code[0]) || (code[0] == '.' && code.size() > 1 && is_digit(code[1]));
    if (number || is_letter(code[0])) {
        const auto continues = [&](std::size_t i) {
            const char c = code[i];
            const bool signed_exponent = (c == '+' || c == '-') && (code[i - 1] == 'e' || code[i - 1] == 'E');
            return is_letter(c) || is_digit(c) || (number && (c == '.' || c == '#' || signed_exponent));
        };
        std::size_t end = 1;
        while (end < code.size() && continues(end)) ++end;
        return end;
    }
    constexpr auto operators =
        std::to_array<std::string_view>({"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
                                         "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::"});
    const auto* const found = std::ranges::find_if(operators, [&](auto op) { return code.starts_with(op); });
    return found == operators.end() ? 1 : found->size();
}

}  // namespace

bool Token::is_name() const { return !text.empty() && is_letter(text[0]); }

Tokens tokens_of(std::string_view code) {
    Tokens tokens;
    Token place{.line = 1};
    bool numbers_next_line = true;
    while (!code.empty()) {
        if (static_cast<unsigned char>(code[0]) <= ' ') {
            if (code[0] == '\n') ++place.line;
            code.remove_prefix(1);
            continue;
        }
        const std::string_view text = code.substr(0, token_length(code));
        code.remove_prefix(text.size());
        if (constexpr std::string_view line = "#line "; text.starts_with(line)) {
            std::from_chars(text.data() + line.size(), text.data() + text.size(), place.line);
            place.line = std::clamp(place.line, 0, 1 << 30) - (numbers_next_line ? 1 : 0);
            const std::size_t quote = text.find('"');
            if (quote != std::string_view::npos)
                place.file = text.substr(quote + 1, text.rfind('"') - quote - 1);
        } else {
            if (numbers_its_own_line(text)) numbers_next_line = false;
            tokens.push_back({std::string(text), place.file, place.line});
        }
    }
    return tokens;
}

void check_depth(TokenSpan tokens, const Sources& sources) {
    std::vector<std::size_t> outer;  // For each open bracket, the operators that came before it.
    std::size_t operators = 0;
    std::size_t statement = 0;  // Those of the chain of `else` that leads to this statement.
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        const bool chained = i + 1 < tokens.size() && tokens[i + 1] == "else";
        if (is_one_of(token, "([{")) {
            outer.push_back(operators);
        } else if (is_one_of(token, ")]}") && !outer.empty()) {
            operators = outer.back();
            outer.pop_back();
        } else if (token.text.find_first_of("+-*/%<>=!~&|^?.") == 0 || token == "if" || token == "for" ||
                   token == "while" || token == "do") {
            ++operators;
        }
        if (token == "else") statement = operators;
        if (is_one_of(token, ";,}")) {
            const std::size_t base = outer.empty() ? 0 : outer.back();
            operators = chained ? std::max(base, statement) + 1 : base;
        }
        if (outer.size() > limits::shader_nesting) {
            sources.fail(token.file, token.line,
                         fmt::format("brackets are nested more than {} deep", limits::shader_nesting));
        }
        if (operators > limits::shader_operators) {
            sources.fail(token.file, token.line,
                         fmt::format("a statement has more than {} operators", limits::shader_operators));
        }
    }
}

std::string text_of(TokenSpan tokens) {
    std::string text;
    const Token* last = nullptr;
    for (const Token& token : tokens) {
        if (last == nullptr || token.file != last->file || token.line != last->line || token.text[0] == '#' ||
            last->text[0] == '#') {
            text += fmt::format("\n#line {} \"{}\"\n", token.line, token.file);
        }
        text += token.text + ' ';
        last = &token;
    }
    return text + '\n';
}

Tokens tokens_at(const Token& where, std::string_view code) {
    Tokens tokens = tokens_of(code);
    for (Token& token : tokens) token = {token.text, where.file, where.line};
    return tokens;
}

std::size_t closing(TokenSpan tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i) {
        if (is_one_of(tokens[i], "([{")) ++depth;
        if (is_one_of(tokens[i], ")]}") && --depth <= 0) return i;
    }
    return tokens.size();
}

std::size_t find_outside(TokenSpan tokens, std::string_view any_of, std::size_t from) {
    for (std::size_t i = from; i < tokens.size(); ++i) {
        if (is_one_of(tokens[i], any_of)) return i;
        if (is_one_of(tokens[i], "([{")) i = closing(tokens, i);
    }
    return tokens.size();
}

TokenSpan inside(TokenSpan tokens, std::size_t open) {
    if (open >= tokens.size() || !is_one_of(tokens[open], "([{")) return {};
    return tokens.subspan(open + 1, closing(tokens, open) - open - 1);
}

std::vector<TokenSpan> split(TokenSpan tokens, std::string_view separator) {
    std::vector<TokenSpan> runs;
    for (std::size_t from = 0; from < tokens.size();) {
        const std::size_t end = find_outside(tokens, separator, from);
        if (end > from) runs.push_back(tokens.subspan(from, end - from));
        from = end + 1;
    }
    return runs;
}

void append(Tokens& to, TokenSpan more) { to.insert(to.end(), more.begin(), more.end()); }

}  // namespace gt::compile

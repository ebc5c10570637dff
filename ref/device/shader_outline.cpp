#include "device/shader_outline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"

namespace gt::gl {
namespace {

void blank(std::string& text, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < std::min(end, text.size()); ++i) {
        if (text[i] != '\n') text[i] = ' ';
    }
}

bool is_word_letter(char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Words and single signs outside all braces, the outermost braces included. They point into `code`.
std::vector<std::string_view> outer_tokens(std::string_view code) {
    std::vector<std::string_view> tokens;
    int depth = 0;
    for (std::size_t at = 0; at < code.size();) {
        std::size_t end = at + 1;
        while (is_word_letter(code[at]) && end < code.size() && is_word_letter(code[end])) ++end;
        if (code[at] == '}') depth = std::max(depth - 1, 0);
        if (depth == 0 && static_cast<unsigned char>(code[at]) > ' ')
            tokens.push_back(code.substr(at, end - at));
        if (code[at] == '{') ++depth;
        at = end;
    }
    return tokens;
}

}  // namespace

std::string read_shader(const std::filesystem::path& file) {
    std::string text = read_text(file);
    if (text.find('\0') != std::string::npos) {
        throw InputError(fmt::format("{}: this is UTF-16 or not text; save it as UTF-8", to_utf8(file)));
    }
    int depth = 0;
    int line = 1;
    for (const char c : without_comments(text)) {
        if (c == '\n') ++line;
        if (c == ')' || c == ']' || c == '}') depth = std::max(depth - 1, 0);
        if ((c == '(' || c == '[' || c == '{') && ++depth > limits::nesting) {
            throw InputError(fmt::format("{}:{}: brackets may nest at most {} deep", to_utf8(file), line,
                                         limits::nesting));
        }
    }
    return text;
}

std::string without_comments(std::string_view text) {
    std::string code(text);
    for (std::size_t at = code.find('/'); at != std::string::npos; at = code.find('/', at + 1)) {
        if (code.compare(at, 2, "//") == 0) blank(code, at, code.find('\n', at));
        if (code.compare(at, 2, "/*") != 0) continue;
        const std::size_t close = code.find("*/", at + 2);
        if (close == std::string::npos) break;  // The compiler will say so.
        blank(code, at, close + 2);
    }
    return code;
}

bool defines_function(std::string_view text, std::string_view name) {
    const std::string code = without_comments(text);
    const std::vector<std::string_view> tokens = outer_tokens(code);
    // A brace left open hides what follows, so a name anywhere counts then, and the compiler finds the brace.
    if (std::ranges::count(code, '{') != std::ranges::count(code, '}'))
        return code.find(name) != std::string::npos;
    return std::ranges::adjacent_find(tokens, [&](auto a, auto b) { return a == name && b == "("; }) !=
           tokens.end();
}

std::vector<std::string> glsl_inputs(std::string_view text) {
    const std::string code = without_comments(text);
    const std::vector<std::string_view> tokens = outer_tokens(code);
    std::vector<std::string> names;
    for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
        if (tokens[i] == "in" && tokens[i + 3] == ";") names.emplace_back(tokens[i + 2]);
    }
    return names;
}

std::string without_effect_syntax(std::string_view text) {
    const std::string code = without_comments(text);
    const std::vector<std::string_view> tokens = outer_tokens(code);
    const auto place = [&](std::string_view token) {
        return static_cast<std::size_t>(token.data() - code.data());
    };
    std::string result = code;
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        const bool state = *token == "=" && token + 1 != tokens.end() && token[1] == "sampler_state";
        if (!state && *token != "technique" && *token != "texture") continue;
        const auto last = std::find(token, tokens.end(), *token == "texture" ? ";" : "}");
        if (last == tokens.end()) break;
        blank(result, place(*token), place(*last) + 1);
        token = last;
    }
    return result;
}

}  // namespace gt::gl

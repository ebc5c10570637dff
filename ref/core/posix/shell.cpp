#include "core/shell.hpp"

#include <fmt/core.h>

#include <string_view>

#include "core/unicode.hpp"

namespace gt {
namespace {

constexpr std::string_view quoted_quote = R"('\'')";
constexpr std::string_view plain_marks = "_-./:=+,";

bool is_plain(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           plain_marks.find(c) != std::string_view::npos;
}

std::string shell_word(const std::string& word) {
    std::string text;
    bool plain = !word.empty();
    const bool is_utf8 = valid_utf8(word) == word;
    for (const char c : word) {
        plain = plain && is_plain(c);
        // Such a byte, as in a Latin-1 file name, would not survive JSON, a page or a terminal.
        if (const auto byte = static_cast<unsigned char>(c); byte > 127 && !is_utf8) {
            text += fmt::format(R"sh('"$(printf '\{:o}')"')sh", byte);
        } else {
            text += c == '\'' ? quoted_quote : std::string_view(&c, 1);
        }
    }
    return plain ? word : '\'' + text + '\'';
}

}  // namespace

std::string shell_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty()) line += ' ';
        line += shell_word(word);
    }
    return line;
}

std::string shell_then() { return " && "; }

}  // namespace gt

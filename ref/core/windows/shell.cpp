#include "core/shell.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace gt {
namespace {

/// PowerShell ends a string at any of these, unless it is doubled.
constexpr std::array<std::string_view, 5> single_quotes{"'", "\u2018", "\u2019", "\u201A", "\u201B"};

bool is_plain(char c) {
    constexpr std::string_view marks = "_-./\\:=+";  // A bare comma makes an array.
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           marks.find(c) != std::string_view::npos;
}

std::string shell_word(const std::string& word) {
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
    std::string text;
    for (const char c : word) {
        text += c;
        for (const std::string_view quote : single_quotes) {
            if (text.ends_with(quote)) text += quote;
        }
    }
    return '\'' + text + '\'';
}

}  // namespace

std::string shell_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty()) line += ' ';
        line += shell_word(word);
    }
    return line.starts_with('\'') ? "& " + line : line;  // Or it would be a string, and not be run.
}

// The PowerShell that comes with Windows has no &&.
std::string shell_then() { return "; "; }

}  // namespace gt

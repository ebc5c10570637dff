#include "core/toml/syntax_advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace gt {
namespace {

constexpr std::string_view about_quotes = "a quote is not closed; close it on the line where it opens";
constexpr std::string_view about_paths =
    "write a path with backslashes in single quotes, as in 'textures\\rock.png'";
constexpr std::string_view about_twice = "that key or table is given twice; keep one";
constexpr std::string_view about_values =
    "put text in straight quotes, and write other values as 12, 0.5, 1e-3, true or [1, 2]";
constexpr std::string_view about_lines = "write one key = value a line, and start a comment with #";

/// Words of toml++'s description, and our advice. The first that matches is taken.
constexpr auto syntax_advices = std::to_array<std::array<std::string_view, 2>>({
    {"utf-8", "the file is not UTF-8 text; save it as UTF-8"},
    {"maximum nested", "values are nested too deep"},
    {"cannot redefine", about_twice},
    {"cannot insert", about_twice},
    {"string: unescaped control", about_quotes},
    {"string: control", about_quotes},
    {"string: encountered end-of-file", about_quotes},
    {"escape sequence", about_paths},
    {"unicode", about_paths},
    {"parsing array", "a list lacks a comma or its closing ], here or on the line before"},
    {"parsing inline table", "write a table on one line, as in { a = 1, b = 2 }"},
    {"parsing table header", "write a heading alone on its line, as in [camera] or [[mesh]]"},
    {"parsing value", about_values},
    {"parsing boolean", about_values},
    {"parsing floating-point", about_values},
    {"integer:", about_values},
    {"parsing key", about_lines},
    {"parsing root table", about_lines},
});

}  // namespace

std::string syntax_advice(std::string_view description, std::string_view line) {
    const auto known = std::ranges::find_if(
        syntax_advices, [&](const auto& row) { return description.find(row[0]) != std::string_view::npos; });
    const std::string_view advice = known == syntax_advices.end() ? description : (*known)[1];
    line = trimmed(line);
    constexpr std::size_t longest_quoted = 100;
    if (line.empty() || line.size() > longest_quoted || known == syntax_advices.begin())
        return std::string(advice);
    return fmt::format("cannot read `{}`: {}", line, advice);
}

}  // namespace gt

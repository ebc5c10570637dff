#include "shader/compile/hlsl/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/text.hpp"

namespace gt::hlsl {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

bool has_at(std::string_view text, std::size_t i, std::string_view any_of) {
    return i < text.size() && any_of.find(text[i]) != std::string_view::npos;
}

std::size_t past(std::string_view text, std::size_t from, std::string_view any_of) {
    return std::min(text.find_first_not_of(any_of, from), text.size());
}

/// "1.xxx" is a swizzle of 1.
std::size_t number_length(std::string_view text) {
    std::size_t end = past(text, 0, decimal_digits);
    if (has_at(text, end, ".") && !has_at(text, end + 1, "xyzwrgba"))
        end = past(text, end + 1, decimal_digits);
    if (text.substr(end).starts_with("#INF")) ++end;
    if (has_at(text, end, "eE") && has_at(text, end + 1, "+-")) end += 2;
    return past(text, end, name_letters);
}

std::size_t length_of_token(std::string_view text) {
    if (has_at(text, text[0] == '.' ? 1 : 0, decimal_digits)) return number_length(text);
    if (has_at(text, 0, name_letters)) return past(text, 0, name_letters);
    std::size_t end = 1;
    if (text[0] == '"') {
        while (end < text.size() && !has_at(text, end, "\"\n")) end += text[end] == '\\' ? 2 : 1;
        return std::min(has_at(text, end, "\"") ? end + 1 : end, text.size());
    }
    for (const std::string_view op : {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
                                      "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::", "##"}) {
        if (text.starts_with(op)) return op.size();
    }
    while (end < text.size() && (text[0] & text[end] & 0x80) != 0)
        ++end;  // Letters outside ASCII stay whole.
    return end;
}

}  // namespace

std::vector<std::string_view> split_tokens(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        std::size_t length = 1;
        if (text.starts_with("//")) {
            length = text.find('\n');
        } else if (text.starts_with("/*")) {
            length = std::min(text.find("*/", 2), text.size()) + 2;
        } else if (static_cast<unsigned char>(text[0]) > ' ') {
            length = length_of_token(text);
            tokens.push_back(text.substr(0, length));
        }
        text.remove_prefix(std::min(length, text.size()));
    }
    return tokens;
}

void take_tokens(Unit& unit, compile::TokenSpan preprocessed) {
    const std::string& main = unit.sources.main().alias;
    for (const Token& token : preprocessed) {
        const std::string& file = token.file.empty() ? main : token.file;
        if (token.text.starts_with('#') && token.text.size() > 1) {
            for (const std::string order : {"row_major", "column_major"}) {
                if (token.text.find("pack_matrix") != std::string::npos &&
                    token.text.find(order) != std::string::npos)
                    unit.tokens.push_back({'#' + order, file, token.line});
            }
            continue;
        }
        for (const std::string_view part : split_tokens(token.text))
            unit.tokens.push_back({std::string(part), file, token.line});
    }
    compile::check_depth(unit.tokens, unit.sources);
    unit.tokens.push_back(unit.tokens.empty() ? Token{"", main, 1}
                                              : Token{"", unit.tokens.back().file, unit.tokens.back().line});
}

Expression read_number(const Unit& unit, const Token& token) {
    const std::string text = lower_case(token.text);
    const char* const end = text.data() + text.size();
    Expression number{.kind = Expression::Kind::literal, .at = &token};
    const bool hexadecimal = text.starts_with("0x");
    std::from_chars_result read{};
    bool known_suffix = false;
    if (text.starts_with("1.#inf")) {
        number.value = std::numeric_limits<double>::infinity();
        known_suffix = true;
    } else if (!hexadecimal && text.find_first_of(".efh") != std::string::npos) {
        read = std::from_chars(text.data(), end, number.value);
        const std::string_view suffix(read.ptr, end);
        number.base = suffix == "h" ? Base::half : suffix.starts_with('l') ? Base::wide : Base::real;
        known_suffix = suffix.empty() || suffix == "f" || suffix == "h" || suffix == "l" || suffix == "lf";
    } else {
        std::uint32_t whole = 0;
        read = std::from_chars(text.data() + (hexadecimal ? 2 : 0), end, whole,
                               hexadecimal      ? 16
                               : text[0] == '0' ? 8
                                                : 10);
        const std::string_view suffix(read.ptr, end);
        if (suffix == "ll" || suffix == "ull") unit.refuse_model_6(token);
        number.value = whole;
        number.base =
            suffix.find('u') != std::string_view::npos || whole > 0x7FFFFFFF ? Base::natural : Base::integer;
        known_suffix = suffix.empty() || suffix == "u" || suffix == "l" || suffix == "ul" || suffix == "lu";
    }
    if (read.ec == std::errc::result_out_of_range)
        unit.fail(token, fmt::format("{} is out of range for its type", token.text));
    if (read.ec != std::errc{} || !known_suffix)
        unit.fail(token, fmt::format("expected a number such as 12, 0x1F, 3u or 1.5e-3f, and found '{}'",
                                     token.text));
    return number;
}

}  // namespace gt::hlsl

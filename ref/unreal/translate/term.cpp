#include "unreal/translate/term.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/text.hpp"
#include "unreal/translate/translate.hpp"

namespace gt::unreal {
namespace {

bool is_letter_or_digit(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

}  // namespace

std::string type_of(int width) {
    return width == 1 ? "float" : fmt::format("float{}", width == open_width ? 4 : width);
}

Term expression(std::string_view code, int width) { return {fmt::format("({})", code), width}; }

Term literal(double value) {
    constexpr double greatest = std::numeric_limits<float>::max();
    const auto held = static_cast<float>(std::isnan(value) ? 0 : std::clamp(value, -greatest, greatest));
    std::string digits = fmt::format("{}", held);
    if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
    return {std::signbit(held) ? fmt::format("({})", digits) : digits};
}

Term literal(const Vector& value, int width) {
    if (width == 1) return literal(value[0]);
    std::vector<std::string> parts;
    for (int c = 0; c < (width == open_width ? 4 : width); ++c) parts.push_back(literal(value[c]).code);
    return {fmt::format("{}({})", type_of(width), fmt::join(parts, ", ")), width};
}

Vector numbers_of(const Value& value) {
    if (const auto* vector = std::get_if<Vector>(&value)) return *vector;
    const auto* number = std::get_if<double>(&value);
    const double x = number != nullptr ? *number : static_cast<double>(value == Value(true));
    return {x, x, x, x};
}

Term cast(Term term, int width) {
    if (term.is_texture()) return literal({}, width);
    const int from = term.components();
    term.width = width;
    const int to = term.components();
    if (from == 1 && to > 1) {
        term.code = fmt::format("(({}){})", type_of(to), term.code);
    } else if (from > to) {
        term.code += std::string_view(".xyz").substr(0, 1 + to);
    } else if (from < to) {
        term.code = fmt::format("{}({}{})", type_of(to), term.code, to - from == 1 ? ", 0.0" : ", 0.0, 0.0");
    }
    return term;
}

Term masked(Term term, std::string_view channels) {
    if (channels.empty() || term.is_texture()) return term;
    const auto width = static_cast<int>(channels.size());
    if (term.width == 1) return cast(std::move(term), width);
    constexpr std::string_view all = "rgba";
    const int needed = static_cast<int>(all.find(channels.back())) + 1;
    if (needed > term.components()) term = cast(std::move(term), needed);
    if (channels != all.substr(0, term.components())) term.code += fmt::format(".{}", channels);
    term.width = width;
    return term;
}

int common_width(std::span<const Term> terms) {
    int width = 1;
    for (const Term& term : terms) width = std::max(width, term.width);
    return width == 1 && std::ranges::count(terms, open_width, &Term::width) > 0 ? open_width : width;
}

std::string identifier(std::string_view name) {
    std::string word;
    for (const char c : name.substr(0, 80)) {
        if (is_letter_or_digit(c) || (c == '_' && !word.empty() && word.back() != '_')) word += c;
    }
    if (word.ends_with('_')) word.pop_back();
    return word;
}

std::string plain_name(std::string_view name) {
    std::string word = lower_case(name);
    std::erase_if(word, [](char c) { return !is_letter_or_digit(c) && static_cast<unsigned char>(c) < 128; });
    return word;
}

std::string comment(std::string_view text) {
    std::string line(text.substr(0, 200));
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' ' || c > '~' || c == '\\' || c == '?'; }, '_');
    return "  // " + line;
}

Term attribute_default(std::string_view attribute) {
    struct Default {
        std::string_view attribute;
        int width;
        Vector value;
    };
    constexpr auto defaults = std::to_array<Default>({
        {"BaseColor", 3, {}},
        {"Refraction", 2, {1}},
        {"EmissiveColor", 3, {}},
        {"WorldPositionOffset", 3, {}},
        {"WorldDisplacement", 3, {}},
        {"SubsurfaceColor", 3, {1, 1, 1}},
        {"Normal", 3, {0, 0, 1}},
        {"Tangent", 3, {1, 0, 0}},
        {"Specular", 1, {0.5}},
        {"Roughness", 1, {0.5}},
        {"Opacity", 1, {1}},
        {"OpacityMask", 1, {1}},
        {"AmbientOcclusion", 1, {1}},
    });
    const auto found = std::ranges::find(defaults, attribute, &Default::attribute);
    if (found != defaults.end()) return literal(found->value, found->width);
    return literal({}, attribute.starts_with("CustomizedUV") ? 2 : 1);
}

}  // namespace gt::unreal

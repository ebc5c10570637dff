#include "unreal/properties.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gt::unreal {
namespace {

template <class T>
const T& held(const Properties& properties, std::string_view key) {
    static const T nothing{};
    const auto found = properties.values.find(key);
    const T* value = found == properties.values.end() ? nullptr : std::get_if<T>(&found->second);
    return value ? *value : nothing;
}

/// Unreal stores most numbers as floats, and 0.1f should read 0.1.
std::string number_text(double number) {
    const bool is_float = std::abs(number) < 1e38 && static_cast<float>(number) == number;
    return is_float ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
}

}  // namespace

bool Properties::has(std::string_view key) const { return values.contains(key); }
bool Properties::flag(std::string_view key) const { return held<bool>(*this, key); }
double Properties::number(std::string_view key) const { return held<double>(*this, key); }
Vector Properties::vector(std::string_view key) const { return held<Vector>(*this, key); }
const std::string& Properties::text(std::string_view key) const { return held<std::string>(*this, key); }
const std::string& Properties::reference(std::string_view key) const {
    return held<Reference>(*this, key).path;
}
int Properties::count(std::string_view key) const { return held<Length>(*this, key).count; }

std::string element(std::string_view array, int index, std::string_view member) {
    return fmt::format("{}[{}]{}{}", array, index, member.empty() ? "" : ".", member);
}

std::string value_text(const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* length = std::get_if<Length>(&value)) return fmt::format("{} entries", length->count);
    if (const auto* other = std::get_if<Reference>(&value)) {
        const std::string package = other->path.substr(0, other->path.find('.'));
        if (package.empty()) return "none";
        return other->path == package + "." + asset_name(package) ? package : other->path;
    }
    const auto& v = std::get<Vector>(value);
    return fmt::format("({}, {}, {}, {})", number_text(v[0]), number_text(v[1]), number_text(v[2]),
                       number_text(v[3]));
}

std::string asset_name(std::string_view path) {
    return std::string(path.substr(path.find_last_of("./") + 1));
}

}  // namespace gt::unreal

#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <variant>

namespace gt::unreal {

/// A colour or a vector. Components that it lacks are 0.
using Vector = std::array<double, 4>;

/// Another asset, as "/Game/Rocks/MF_Blend.MF_Blend". Empty for none.
struct Reference {
    std::string path;
    bool operator==(const Reference&) const = default;
};

/// How many elements an array has.
struct Length {
    int count = 0;
    bool operator==(const Length&) const = default;
};

/// A string is a name, a text, an enumerator without its type ("TRANSFORM_Tangent"), or a GUID in 32
/// upper-case hexadecimal digits.
using Value = std::variant<bool, double, std::string, Vector, Reference, Length>;

/// An object's properties, flat: "ConstB", "Layers" (a Length), "Layers[0].LayerName". A key that is absent,
/// or holds another type, reads as 0, false or empty.
struct Properties {
    std::map<std::string, Value, std::less<>> values;

    bool has(std::string_view key) const;
    bool flag(std::string_view key) const;
    double number(std::string_view key) const;
    Vector vector(std::string_view key) const;
    const std::string& text(std::string_view key) const;
    const std::string& reference(std::string_view key) const;
    int count(std::string_view key) const;
};

/// "Layers[2].LayerName", or "Inputs[2]" without a member.
std::string element(std::string_view array, int index, std::string_view member = {});

/// As `inspect` and `diff` print it.
std::string value_text(const Value& value);

/// "MF_Blend" of "/Game/Rocks/MF_Blend.MF_Blend".
std::string asset_name(std::string_view path);

}  // namespace gt::unreal

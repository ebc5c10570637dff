#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "unreal/properties.hpp"

namespace gt::unreal {

/// The width of what an unknown function gives. It is held as four numbers, and its user takes what it needs.
inline constexpr int open_width = 0;

/// An HLSL expression that needs no brackets around it.
struct Term {
    std::string code;
    int width = 1;

    int texture = -1;  // If it is a texture object: in Translation::textures.
    std::string sampler_type;

    std::set<int> remarks, textures;  // Those of the Translation that it depends on.
    std::string fade;                 // If it holds the pages' colour: their share of it.

    int components() const { return width == open_width ? 4 : width; }
    bool is_texture() const { return texture >= 0; }
};

/// "float3"
std::string type_of(int width);

/// Any expression, in brackets.
Term expression(std::string_view code, int width);

/// A value that is not finite becomes the greatest float, or 0.
Term literal(double value);
Term literal(const Vector& value, int width);

/// A number or a flag is repeated. What holds no numbers is 0.
Vector numbers_of(const Value& value);

/// A scalar is repeated, a longer vector is cut, and a shorter one is filled with 0. A texture
/// object is 0.
Term cast(Term term, int width);

/// The channels named, of "rgba". Those of a scalar are all that scalar.
Term masked(Term term, std::string_view channels);

/// The width in which they meet: that of the widest, or open if no vector says otherwise.
int common_width(std::span<const Term> terms);

/// Letters, digits and single underscores.
std::string identifier(std::string_view name);

/// A user's words, safe at the end of a line of HLSL.
std::string comment(std::string_view text);

/// What a material attribute is where nothing sets it. Its width is the attribute's.
Term attribute_default(std::string_view attribute);

}  // namespace gt::unreal

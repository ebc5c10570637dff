#pragma once

#include <initializer_list>
#include <optional>

#include "scene/render_state.hpp"
#include "shader/compile/compile.hpp"

namespace gt {

/// Reads the values of an effect's states, which Direct3D takes in any letter case.
struct EffectStates {
    const StateBlock& block;

    /// The uniforms that a value may name, in lower case.
    std::map<std::string, std::vector<double>, std::less<>> uniforms;

    /// Empty if the block does not set it.
    std::string operator[](std::string_view key) const;

    [[noreturn]] void refuse(std::string_view key, std::string_view expected) const;

    /// The index of the value among `words`, or its number less `first`. Underscores do not count.
    std::optional<int> choice(std::string_view key, std::initializer_list<std::string_view> words,
                              int first) const;
    std::optional<Comparison> comparison(std::string_view key) const;

    /// A number, a flag, or the numbers of "float4(1,1,1,1)" or "{1,1,1,1}".
    std::vector<double> numbers(std::string_view key) const;
    double number(std::string_view key, double fallback) const;
    bool flag(std::string_view key, bool fallback) const { return number(key, fallback ? 1 : 0) != 0; }

    /// Four numbers, or a D3DCOLOR.
    std::array<double, 4> colour(std::string_view key, const std::array<double, 4>& fallback) const;
};

}  // namespace gt

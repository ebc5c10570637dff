#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "unreal/translate/translate.hpp"

namespace gt::unreal {

/// Widths that are not numbers.
inline constexpr int shared_width = -1;  // That of the widest operand which has it.
inline constexpr int texture_object = -2;

struct Operand {
    std::string_view pin;
    int width = shared_width;

    /// Serves an unwired pin: HLSL; or ".A", or ".A,B", for the node's properties; or "@normal", "@time" or
    /// "@uv". If empty, the pin must be wired.
    std::string_view fallback;
};

enum class Standing : std::uint8_t { documented, assumed, unknown };

/// A class of node, or an output of one of Epic's functions.
struct Formula {
    std::string_view name;

    /// Empty for any. Of a class: "Property=Value", or a pin that is wired. Of a function: an output or an
    /// attribute. The first row that fits is taken.
    std::string_view variant;

    std::vector<Operand> operands;
    std::string_view code;  // $0 is the first operand. If it is unknown, this is what frames show.
    int width = shared_width;
    Standing standing = Standing::documented;
    Range range = {};
    std::string_view words;  // For a user, where the code of an assumed one would not do.
};

std::span<const Formula> class_formulas();
std::span<const Formula> function_formulas();

}  // namespace gt::unreal

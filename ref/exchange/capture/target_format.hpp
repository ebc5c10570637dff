#pragma once

#include <array>
#include <span>
#include <string_view>

#include "image/image.hpp"

/// The render targets that a layer may have passed through before its file: a layer table's `gbuffer`.
namespace gt {

/// Coarsest first.
inline constexpr std::array<std::string_view, 7> target_formats{"unorm8", "srgb8",   "r11g11b10", "unorm10",
                                                                "half",   "unorm16", "float"};

/// For one of those formats, by its index. A target with no sign holds a direction as (n + 1) / 2.
Encoding target_encoding(std::size_t format, std::size_t channel, bool direction);

/// The coarsest format that holds all of a decoded layer's values, where that cannot be chance or the file's
/// own doing. Empty if there is none.
std::string_view narrower_target(std::span<const Channel> channels, bool direction);

}  // namespace gt

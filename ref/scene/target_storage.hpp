#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "image/image.hpp"

namespace gt {

/// The format of a render target. The numbers are part of a golden.
enum class TargetStorage {
    single,
    half,
    unorm8,
    srgb8,
    unorm10,
    unorm16,
    r11g11b10,
    snorm8,
    snorm16,
    rgb565
};

inline constexpr auto storage_names = std::to_array<std::string_view>(
    {"float", "half", "unorm8", "srgb8", "unorm10", "unorm16", "r11g11b10", "snorm8", "snorm16", "rgb565"});

constexpr bool has_alpha(TargetStorage storage) {
    return storage != TargetStorage::r11g11b10 && storage != TargetStorage::rgb565;
}

/// How it holds red, green, blue or alpha.
Encoding encoding_of(TargetStorage storage, std::size_t channel);

/// The least and greatest finite values that it holds.
std::array<double, 2> range_of(const Precision& precision);

/// The nearest value that it holds.
double nearest_stored(double value, const Encoding& encoding);

}  // namespace gt

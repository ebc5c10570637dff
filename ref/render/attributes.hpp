#pragma once

#include <array>
#include <cstddef>

/// What the pixel stage knows of a triangle: a flat list of numbers, so that it loads into lanes quickly.
namespace gt::field {

inline constexpr std::size_t origin = 0;  // x and y of the first vertex, in pixels.

// Screen planes (value, dx, dy) of 1 / w, and of the weights of the second and third corners over w.
inline constexpr std::size_t q = 2;
inline constexpr std::size_t u = 5;
inline constexpr std::size_t v = 8;

// Each component of an attribute is its value at the first corner, and its steps to the other two.
inline constexpr std::size_t position = 11;  // In ground axes.
inline constexpr std::size_t depth = 20;
inline constexpr std::size_t normal = 23;  // For FAF techniques, the direction to the camera.
inline constexpr std::size_t tangent = 32;
inline constexpr std::size_t bitangent = 41;
inline constexpr std::size_t uv = 50;

// For bounds. A device's pixel sees what ours would at most reach + reach_per_q / w pixels away.
inline constexpr std::size_t reach = 56;
inline constexpr std::size_t reach_per_q = 57;
inline constexpr std::size_t stretch = 58;  // x and y: the relative error of a step of one pixel.
inline constexpr std::size_t error = 60;    // Of a position in float32.

inline constexpr std::size_t count = 61;

}  // namespace gt::field

namespace gt {

using Attributes = std::array<double, field::count>;

}  // namespace gt

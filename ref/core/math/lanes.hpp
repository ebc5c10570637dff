#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "core/math/scalar.hpp"

/// A number type holds one pixel's value in each of its lanes. These move values in and out of lanes.
namespace gt {

template <class Real>
struct LaneTraits;

template <>
struct LaneTraits<double> {
    static constexpr std::size_t count = 1;
    using Point = double;   // One exact value in each lane.
    using Single = double;  // What one lane holds.
    using Floats = float;   // As many floats as take one step together.
    static constexpr bool is_interval = false;

    static std::array<double, 1> split(double x) { return {x}; }
    static double load(const double* from) { return *from; }
    static double load(const float* from) { return *from; }
    static double join(const std::array<double, 1>& x) { return x[0]; }
};

template <class Real>
using PointOf = typename LaneTraits<Real>::Point;
template <class Real>
using SingleOf = typename LaneTraits<Real>::Single;
template <class Real>
using ConditionOf = decltype(std::declval<Real>() < std::declval<Real>());
template <class Real>
using Lanes = std::array<SingleOf<Real>, LaneTraits<Real>::count>;
template <class Real>
inline constexpr std::size_t lane_count = LaneTraits<Real>::count;
template <class Real>
inline constexpr bool is_interval = LaneTraits<Real>::is_interval;

template <class Real>
Lanes<Real> split(const Real& x) {
    return LaneTraits<Real>::split(x);
}

template <class Real>
Real join(const Lanes<Real>& lanes) {
    return LaneTraits<Real>::join(lanes);
}

inline double least_lane(double x) { return x; }
inline void store(double* to, double x) { *to = x; }
inline void store(float* to, double x) { *to = static_cast<float>(x); }

template <class Floats>
Floats load_floats(const float* from) {
    if constexpr (std::is_same_v<Floats, float>) {
        return *from;
    } else {
        return Floats::load(from);
    }
}

/// Bit k is set if the condition holds, or may hold, in lane k.
inline unsigned lane_bits(bool condition) { return condition ? 1U : 0U; }

/// The eight bytes of two RGBA8 texels, in each lane.
struct TexelPair {
    std::array<const std::uint8_t*, 2> texels;

    std::uint8_t code(int index) const { return texels[index / 4][index % 4]; }
    double byte(int index) const { return code(index); }
    double look_up(int index, const double* table) const { return table[code(index)]; }
};

/// `row` is the index of the row's first texel; `right` is left + 1 unless it wraps or clamps.
inline TexelPair load_texel_pairs(const std::uint8_t* texels, double row, double left, double right) {
    return {{texels + 4 * static_cast<std::ptrdiff_t>(row + left),
             texels + 4 * static_cast<std::ptrdiff_t>(row + right)}};
}

}  // namespace gt

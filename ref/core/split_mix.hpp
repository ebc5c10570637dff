#pragma once

#include <cstdint>

/// SplitMix64 (Steele, Lea and Flood), which gives the same numbers on every platform.
namespace gt {

/// What the generator adds to its state for each number.
inline constexpr std::uint64_t split_mix_step = 0x9E3779B97F4A7C15U;

/// Its finaliser: every bit of the result depends on every bit of `x`.
constexpr std::uint64_t split_mix(std::uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31U);
}

}  // namespace gt

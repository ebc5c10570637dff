#pragma once

#include <array>
#include <cstdint>

namespace gt {

/// The PCG3D hash of Jarzynski and Olano, JCGT 9(3), 2020.
constexpr std::array<std::uint32_t, 3> pcg3d(std::array<std::uint32_t, 3> v) {
    const auto stir = [&v] {
        v[0] += v[1] * v[2];
        v[1] += v[2] * v[0];
        v[2] += v[0] * v[1];
    };
    for (std::uint32_t& a : v) a = a * 1664525U + 1013904223U;
    stir();
    for (std::uint32_t& a : v) a ^= a >> 16U;
    stir();
    return v;
}

}  // namespace gt

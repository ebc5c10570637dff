#pragma once

#include <cstddef>

namespace gt::limits {

inline constexpr std::size_t shader_operations = 1'000'000;  // Scalar, with calls inlined and loops unrolled.
inline constexpr std::size_t variable_scalars = 1 << 20;     // In one variable.
inline constexpr int flow_nesting = 512;                     // Branches and calls, one inside another.
inline constexpr int shader_iterations =
    65'535;  // Of all one pixel's loops that are not unrolled. llvmpipe stops there.

}  // namespace gt::limits

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "shader/program/builder.hpp"

/// The functions of GLSL.std.450 in our operations. Each follows the formula from which Vulkan derives its
/// precision.
namespace gt::shader {

using Scalars = std::vector<Scalar>;

Scalar dot(const Scalars& a, const Scalars& b);
Scalar is_nan(Scalar x);
Scalar unsigned_less(Scalar a, Scalar b);

/// Which functions are defined with their two ends in either order.
struct AnyOrder {
    bool clamp = false;
    bool smoothstep = false;
};

/// Nothing if we do not evaluate the function.
std::optional<Scalars> library_function(std::uint32_t function, std::span<const Scalars> arguments,
                                        AnyOrder any_order);

}  // namespace gt::shader

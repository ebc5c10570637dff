#pragma once

#include "shader/program/builder.hpp"

namespace gt::shader {

/// DXBC keeps integers and masks in float registers, and chooses between floats by their bits. No bounds
/// survive that, so casts that cancel are left out, and a mask becomes a choice again. Nothing if neither
/// applies.
std::optional<Register> without_bit_casts(Builder& builder, Discrete function, Register a, Register b);

}  // namespace gt::shader

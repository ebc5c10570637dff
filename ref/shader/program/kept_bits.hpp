#pragma once

#include <optional>

#include "shader/program/builder.hpp"

/// What is packed into a word and taken out again is what it was. Bounds on the word could not show that: one
/// uncertain field leaves every lower one unknown.
namespace gt::shader {

/// The bits that may be set in the result of a discrete function or a choice, or in a constant.
std::uint32_t possible_bits(const Builder& builder, const Instruction& instruction);

/// What a discrete function gives, if it only undoes others.
std::optional<Register> as_it_was_packed(Builder& builder, Discrete function, Register a, Register b);

}  // namespace gt::shader

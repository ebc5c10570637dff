#pragma once

#include <cstdint>
#include <optional>

#include "core/math/interval.hpp"

/// Functions of 32-bit patterns. They run a lane at a time.
namespace gt::shader {

enum class Discrete : std::uint8_t {
    add,
    subtract,
    multiply,
    high_product,
    high_product_unsigned,
    divide,
    divide_unsigned,
    remainder,  // With the dividend's sign.
    remainder_unsigned,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    shift_right_unsigned,
    bit_count,
    bit_reverse,
    lowest_bit,
    highest_bit,  // Of an unsigned number.
    as_unsigned,  // The number that the bits stand for, from 0 to 2^32 - 1.
    from_float_bits,
    from_half_bits,

    // Of a real number.
    to_integer,
    to_unsigned,
    to_float_bits,
    to_half_bits,
    exponent,  // As frexp gives it.
};

/// Nothing where SPIR-V leaves the result undefined.
std::optional<double> discrete(Discrete function, double a, double b);

/// Holds every result over the two ranges; nothing if any may be undefined.
std::optional<Interval<double>> discrete(Discrete function, const Interval<double>& a,
                                         const Interval<double>& b);

}  // namespace gt::shader

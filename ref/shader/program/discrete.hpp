#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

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

enum class DiscreteKind : std::uint8_t {
    total,      // Defined for all patterns.
    division,   // Undefined for a divisor of 0.
    shift,      // Undefined for a count outside 0 to 31.
    from_bits,  // Gives a real number.
    of_real,
};

struct DiscreteFunction {
    Discrete function;
    std::string_view name;
    std::size_t arity;
    DiscreteKind kind;
};

// clang-format off
inline constexpr auto discrete_functions = std::to_array<DiscreteFunction>({
    {Discrete::add,                   "add",                   2, DiscreteKind::total},
    {Discrete::subtract,              "subtract",              2, DiscreteKind::total},
    {Discrete::multiply,              "multiply",              2, DiscreteKind::total},
    {Discrete::high_product,          "high_product",          2, DiscreteKind::total},
    {Discrete::high_product_unsigned, "high_product_unsigned", 2, DiscreteKind::total},
    {Discrete::divide,                "divide",                2, DiscreteKind::division},
    {Discrete::divide_unsigned,       "divide_unsigned",       2, DiscreteKind::division},
    {Discrete::remainder,             "remainder",             2, DiscreteKind::division},
    {Discrete::remainder_unsigned,    "remainder_unsigned",    2, DiscreteKind::division},
    {Discrete::bit_and,               "bit_and",               2, DiscreteKind::total},
    {Discrete::bit_or,                "bit_or",                2, DiscreteKind::total},
    {Discrete::bit_xor,               "bit_xor",               2, DiscreteKind::total},
    {Discrete::shift_left,            "shift_left",            2, DiscreteKind::shift},
    {Discrete::shift_right,           "shift_right",           2, DiscreteKind::shift},
    {Discrete::shift_right_unsigned,  "shift_right_unsigned",  2, DiscreteKind::shift},
    {Discrete::bit_count,             "bit_count",             1, DiscreteKind::total},
    {Discrete::bit_reverse,           "bit_reverse",           1, DiscreteKind::total},
    {Discrete::lowest_bit,            "lowest_bit",            1, DiscreteKind::total},
    {Discrete::highest_bit,           "highest_bit",           1, DiscreteKind::total},
    {Discrete::as_unsigned,           "as_unsigned",           1, DiscreteKind::total},
    {Discrete::from_float_bits,       "from_float_bits",       1, DiscreteKind::from_bits},
    {Discrete::from_half_bits,        "from_half_bits",        1, DiscreteKind::from_bits},
    {Discrete::to_integer,            "to_integer",            1, DiscreteKind::of_real},
    {Discrete::to_unsigned,           "to_unsigned",           1, DiscreteKind::of_real},
    {Discrete::to_float_bits,         "to_float_bits",         1, DiscreteKind::of_real},
    {Discrete::to_half_bits,          "to_half_bits",          1, DiscreteKind::of_real},
    {Discrete::exponent,              "exponent",              1, DiscreteKind::of_real},
});
// clang-format on

static_assert(
    [] {
        for (std::size_t i = 0; i < discrete_functions.size(); ++i) {
            if (discrete_functions[i].function != static_cast<Discrete>(i)) return false;
        }
        return discrete_functions.back().function == Discrete::exponent;
    }(),
    "each Discrete needs its row, in the same order");

constexpr DiscreteKind kind_of(Discrete function) {
    return discrete_functions[static_cast<std::size_t>(function)].kind;
}

/// Nothing where SPIR-V leaves the result undefined.
std::optional<double> discrete(Discrete function, double a, double b);

/// Holds every result over the two ranges; nothing if any may be undefined.
std::optional<Interval<double>> discrete(Discrete function, const Interval<double>& a,
                                         const Interval<double>& b);

}  // namespace gt::shader

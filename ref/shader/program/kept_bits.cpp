#include "shader/program/kept_bits.hpp"

#include <bit>
#include <cmath>

namespace gt::shader {
namespace {

constexpr std::uint32_t all_bits = ~0U;

std::optional<Discrete> function_of(const Instruction& instruction) {
    if (instruction.op != Op::discrete) return std::nullopt;
    return static_cast<Discrete>(instruction.index);
}

std::optional<unsigned> shift_count(const Builder& builder, Register count) {
    const double n = builder.constant_of(count).value_or(-1);
    return n >= 0 && n < 32 ? std::optional(static_cast<unsigned>(n)) : std::nullopt;
}

/// The register that equals `count` bits of the word, from bit `first`.
std::optional<Register> field_of(const Builder& builder, Register word, unsigned first, unsigned count) {
    constexpr int most_steps = 16;
    for (int step = 0; step < most_steps; ++step) {
        const std::uint32_t mask = all_bits >> (32 - count) << first;
        const auto [a, b, unused] = builder[word].operands;
        const std::optional<Discrete> function = function_of(builder[word]);
        const unsigned shift = shift_count(builder, b).value_or(32);
        const bool joins = function == Discrete::bit_or ||
                           (function == Discrete::add && (builder.bits(a) & builder.bits(b)) == 0);
        if (joins && ((builder.bits(a) & mask) == 0 || (builder.bits(b) & mask) == 0)) {
            word = (builder.bits(a) & mask) == 0 ? b : a;
        } else if (first == 0 && (builder.bits(word) & ~mask) == 0) {
            return word;
        } else if (function == Discrete::shift_left && shift <= first) {
            word = a;
            first -= shift;
        } else if (function == Discrete::shift_right_unsigned && first + shift + count <= 32) {
            word = a;
            first += shift;
        } else if (function == Discrete::bit_and && builder.constant_of(b) &&
                   (builder.bits(b) & mask) == mask) {
            word = a;
        } else {
            break;
        }
    }
    return std::nullopt;
}

}  // namespace

std::uint32_t possible_bits(const Builder& builder, const Instruction& instruction) {
    const auto [a, b, c] = instruction.operands;
    if (instruction.op == Op::constant && std::abs(instruction.value) <= 0x1p32)
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(instruction.value));
    if (instruction.op == Op::select) return builder.bits(b) | builder.bits(c);
    const std::optional<Discrete> function = function_of(instruction);
    if (!function) return all_bits;
    if (function == Discrete::to_half_bits) return 0xFFFF;
    if (function == Discrete::bit_and) return builder.bits(a) & builder.bits(b);
    if (function == Discrete::bit_or) return builder.bits(a) | builder.bits(b);
    const std::optional<unsigned> shift = shift_count(builder, b);
    if (shift && function == Discrete::shift_left) return builder.bits(a) << *shift;
    if (shift && function == Discrete::shift_right_unsigned) return builder.bits(a) >> *shift;
    return all_bits;
}

std::optional<Register> as_it_was_packed(Builder& builder, Discrete function, Register a, Register b) {
    const std::optional<unsigned> shift = shift_count(builder, b);
    if (function == Discrete::shift_right_unsigned && shift) return field_of(builder, a, *shift, 32 - *shift);
    if (function == Discrete::bit_and && builder.constant_of(b) > 0.0 &&
        std::has_single_bit(builder.bits(b) + 1))
        return field_of(builder, a, 0, static_cast<unsigned>(std::bit_width(builder.bits(b))));

    if (function != Discrete::from_half_bits) return std::nullopt;
    const Instruction half = builder[field_of(builder, a, 0, 16).value_or(a)];
    if (function_of(half) != Discrete::to_half_bits) return std::nullopt;
    return builder.rounded(half.operands[0], Precision::converted_half);
}

}  // namespace gt::shader

#include "shader/program/bit_casts.hpp"

#include <cmath>

namespace gt::shader {
namespace {

/// Through nested choices. Each level may double the work.
constexpr int deepest_choice = 4;

bool is_cast(const Instruction& in, Discrete cast) {
    return in.op == Op::discrete && in.index == static_cast<std::uint32_t>(cast);
}

/// Whether some choice of the value is a constant or the result of `cast`.
bool cancels_somewhere(const Builder& builder, Register r, Discrete cast, int depth) {
    const Instruction& in = builder[r];
    if (in.op != Op::select) return in.op == Op::constant || is_cast(in, cast);
    return depth > 0 && (cancels_somewhere(builder, in.operands[1], cast, depth - 1) ||
                         cancels_somewhere(builder, in.operands[2], cast, depth - 1));
}

Register cast_choices(Builder& builder, Discrete cast, Register r, int depth) {
    const Discrete inverse =
        cast == Discrete::to_float_bits ? Discrete::from_float_bits : Discrete::to_float_bits;
    const Instruction in = builder[r];
    if (is_cast(in, inverse)) return in.operands[0];
    if (in.op == Op::constant && cast == Discrete::to_float_bits && std::isnan(in.value))
        return builder.constant(discrete(cast, in.value, 0).value_or(-1));
    if (in.op != Op::select || !cancels_somewhere(builder, r, inverse, depth))
        return builder.make(Op::discrete, r, always, always, static_cast<std::uint32_t>(cast));
    const Register if_so = cast_choices(builder, cast, in.operands[1], depth - 1);
    return builder.select(in.operands[0], if_so, cast_choices(builder, cast, in.operands[2], depth - 1));
}

/// All bits or none, whatever is chosen.
bool is_mask(const Builder& builder, Register r, int depth) {
    const Instruction& in = builder[r];
    if (in.op != Op::select) return in.op == Op::constant && (in.value == 0 || in.value == -1);
    return depth > 0 && is_mask(builder, in.operands[1], depth - 1) &&
           is_mask(builder, in.operands[2], depth - 1);
}

Register apply_mask(Builder& builder, Discrete function, Register mask, Register value) {
    const Instruction in = builder[mask];
    if (in.op == Op::constant) return (in.value != 0) == (function == Discrete::bit_and) ? value : mask;
    const Register if_so = apply_mask(builder, function, in.operands[1], value);
    return builder.select(in.operands[0], if_so, apply_mask(builder, function, in.operands[2], value));
}

}  // namespace

std::optional<Register> without_bit_casts(Builder& builder, Discrete function, Register a, Register b) {
    if (function == Discrete::to_float_bits || function == Discrete::from_float_bits)
        return cast_choices(builder, function, a, deepest_choice);
    if (function != Discrete::bit_and && function != Discrete::bit_or) return std::nullopt;
    if (is_mask(builder, a, deepest_choice)) return apply_mask(builder, function, a, b);
    if (is_mask(builder, b, deepest_choice)) return apply_mask(builder, function, b, a);
    return std::nullopt;
}

}  // namespace gt::shader

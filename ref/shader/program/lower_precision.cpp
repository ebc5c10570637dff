#include "shader/program/lowering.hpp"

// Numbers of fewer than 32 bits: those that the shader names, and those that a device may choose.
namespace gt::shader {
namespace {

bool holds_numbers(const Type& type) {
    return !type.opaque && type.scalars > 0 && type.scalar != ScalarType::flag && type.members.empty();
}

/// The low bits of an integer, with or without their sign.
Scalar extended(Scalar x, unsigned bits, bool is_signed) {
    if (bits == 32) return x;
    if (!is_signed) return x.apply(Discrete::bit_and, (1U << bits) - 1);
    return x.apply(Discrete::shift_left, 32 - bits).apply(Discrete::shift_right, 32 - bits);
}

Scalar within(Scalar x, double low, double high, Hazard hazard) {
    const Scalar above = Scalar{x.builder, x.builder->constant(low)} <= x;
    return x.require(above && x <= Scalar{x.builder, x.builder->constant(high)}, hazard);
}

}  // namespace

bool Lowering::is_short(Id id, const Type& type) const {
    return type.bits < 32 || (relaxes_ && spirv_.has(id, spv::DecorationRelaxedPrecision));
}

bool Lowering::computes_in_halves(const Statement& s) {
    if (!options_.for_bounds || s.type == 0) return false;
    const Type& type = types_.at(s.type);
    if (type.scalar == ScalarType::real) return is_short(s.result, type);
    if (s.op < spv::OpFOrdEqual || s.op > spv::OpFUnordGreaterThanEqual) return false;
    // A comparison has the precision of its operands, and a constant has none.
    const auto narrow_operand = [&](Id id) { return is_short(id, type_of(id)); };
    return std::ranges::any_of(s.operands, narrow_operand) && std::ranges::all_of(s.operands, [&](Id id) {
               return narrow_operand(id) || builder_.constant_of(value(id)[0]);
           });
}

/// As the result or the variable `id` holds them. GLSL ES promises a mediump integer 16 bits.
void Lowering::narrow(Id id, const Type& type, Value& numbers) {
    if (!holds_numbers(type) || !is_short(id, type)) return;
    const bool is_signed = type.scalar == ScalarType::integer;
    for (Register& r : numbers) {
        if (type.scalar == ScalarType::real) {
            r = builder_.rounded(r, Precision::half);
        } else if (type.bits < 32) {
            r = extended(scalar(r), type.bits, is_signed).r;
        } else {
            r = within(scalar(r), is_signed ? -32768 : 0, is_signed ? 32767 : 65535, Hazard::short_integer).r;
        }
    }
}

/// A shift by as many bits as the number has is undefined (GLSL ES 3.20, 5.9), even where the result would
/// fit.
void Lowering::require_short_shift(const Statement& s, Scalars& counts) {
    if (s.op < spv::OpShiftRightLogical || s.op > spv::OpShiftLeftLogical ||
        !is_short(s.result, types_.at(s.type)))
        return;
    for (Scalar& count : counts) count = within(count, 0, 15, Hazard::short_integer);
}

/// GLSL ES promises a lowp float only the range from -2 to 2.
void Lowering::require_low_range(Id variable, const Type& type, Value& numbers) {
    if (!options_.portable || type.scalar != ScalarType::real ||
        !spirv_.low_precision.contains(spirv_.name_of(variable)))
        return;
    for (Register& r : numbers) r = within(scalar(r), -2, 2, Hazard::low_precision).r;
}

bool Lowering::lower_conversion(const Statement& s) {
    if (s.op != spv::OpBitcast && (s.op < spv::OpUConvert || s.op > spv::OpFConvert)) return false;
    const Type& from = type_of(s.operands[0]);
    const Type& to = types_.at(s.type);
    Scalars parts = scalars(s.operands[0]);
    for (Scalar& x : parts) {
        if (s.op == spv::OpFConvert) {
            if (to.bits == 16 && !options_.for_bounds)
                x = x.apply(Discrete::to_half_bits).apply(Discrete::from_half_bits);
        } else if (from.scalar != ScalarType::real) {
            x = extended(x, from.bits, s.op == spv::OpSConvert);
        } else {
            x = scalar(unflushed(x.r))
                    .apply(from.bits == 16 ? Discrete::to_half_bits : Discrete::to_float_bits);
        }
    }
    if (s.op != spv::OpBitcast) {
        define(s.result, parts);
        return true;
    }
    // The first component has the lowest bits.
    Scalars result;
    for (std::size_t bit = 0; bit < to.scalars * to.bits; bit += to.bits) {
        Scalar word = parts[bit / from.bits];
        if (bit % from.bits != 0)
            word = word.apply(Discrete::shift_right_unsigned, static_cast<double>(bit % from.bits));
        for (unsigned more = from.bits; more < to.bits; more += from.bits)
            word = word.apply(Discrete::bit_or,
                              parts[(bit + more) / from.bits].apply(Discrete::shift_left, more));
        if (to.scalar == ScalarType::real)
            word = word.apply(to.bits == 16 ? Discrete::from_half_bits : Discrete::from_float_bits);
        result.push_back(word);
    }
    define(s.result, result);
    return true;
}

}  // namespace gt::shader

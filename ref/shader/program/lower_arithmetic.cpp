#include <limits>

#include "shader/program/lowering.hpp"

namespace gt::shader {
namespace {

/// One component of each operand of an instruction.
struct Operands {
    Scalar a, b, c, d;
};

Scalar unsigned_value(Scalar x) { return x.apply(Discrete::as_unsigned); }
Scalar fixed(Scalar like, double value) { return {like.builder, like.builder->constant(value)}; }

/// `count` bits of x from bit `first`, by shifting up and down again.
Scalar bit_field(Scalar x, Scalar first, Scalar count, Discrete shift_down) {
    const Scalar spare = fixed(x, 32).apply(Discrete::subtract, count);
    const Scalar field =
        x.apply(Discrete::shift_left, spare.apply(Discrete::subtract, first)).apply(shift_down, spare);
    return select(count.apply(Op::equal, fixed(x, 0)), count, field);
}

Scalar with_bit_field(const Operands& o) {
    const Scalar mask = bit_field(fixed(o.a, -1), fixed(o.a, 0), o.d, Discrete::shift_right_unsigned)
                            .apply(Discrete::shift_left, o.c);
    const Scalar changed = o.a.apply(Discrete::bit_xor, o.b.apply(Discrete::shift_left, o.c));
    return o.a.apply(Discrete::bit_xor, changed.apply(Discrete::bit_and, mask));
}

/// Takes the divisor's sign. GLSL and Vulkan leave a negative operand undefined.
Scalar signed_modulus(Scalar a, Scalar b) {
    const Scalar rest = a.apply(Discrete::remainder, b);
    const Scalar differs = (rest < 0 && fixed(a, 0) < b) || (fixed(a, 0) < rest && b < 0);
    return select(differs, rest.apply(Discrete::add, b), rest)
        .require(!(a < 0 || b < 0), Hazard::negative_remainder);
}

std::optional<Scalar> number_operation(spv::Op op, const Operands& o) {
    const auto [a, b, c, d] = o;
    // clang-format off
    switch (op) {
        case spv::OpFNegate:              return -a;
        case spv::OpFAdd:                 return a + b;
        case spv::OpFSub:                 return a - b;
        case spv::OpFMul:
        case spv::OpVectorTimesScalar:
        case spv::OpMatrixTimesScalar:    return a * b;
        case spv::OpFDiv:                 return a / b;
        case spv::OpFRem:                 return a - b * (a / b).apply(Op::truncate);
        case spv::OpFMod:                 return a - b * (a / b).apply(Op::floor);
        case spv::OpSNegate:              return fixed(a, 0).apply(Discrete::subtract, a);
        case spv::OpIAdd:                 return a.apply(Discrete::add, b);
        case spv::OpISub:                 return a.apply(Discrete::subtract, b);
        case spv::OpIMul:                 return a.apply(Discrete::multiply, b);
        case spv::OpSDiv:                 return a.apply(Discrete::divide, b);
        case spv::OpUDiv:                 return a.apply(Discrete::divide_unsigned, b);
        case spv::OpSRem:                 return a.apply(Discrete::remainder, b);
        case spv::OpSMod:                 return signed_modulus(a, b);
        case spv::OpUMod:                 return a.apply(Discrete::remainder_unsigned, b);
        case spv::OpShiftLeftLogical:     return a.apply(Discrete::shift_left, b);
        case spv::OpShiftRightArithmetic: return a.apply(Discrete::shift_right, b);
        case spv::OpShiftRightLogical:    return a.apply(Discrete::shift_right_unsigned, b);
        case spv::OpBitwiseAnd:           return a.apply(Discrete::bit_and, b);
        case spv::OpBitwiseOr:            return a.apply(Discrete::bit_or, b);
        case spv::OpBitwiseXor:           return a.apply(Discrete::bit_xor, b);
        case spv::OpNot:                  return fixed(a, -1).apply(Discrete::subtract, a);
        case spv::OpBitCount:             return a.apply(Discrete::bit_count);
        case spv::OpBitReverse:           return a.apply(Discrete::bit_reverse);
        case spv::OpBitFieldInsert:       return with_bit_field(o);
        case spv::OpBitFieldSExtract:     return bit_field(a, b, c, Discrete::shift_right);
        case spv::OpBitFieldUExtract:     return bit_field(a, b, c, Discrete::shift_right_unsigned);
        case spv::OpConvertFToS:          return a.apply(Discrete::to_integer);
        case spv::OpConvertFToU:          return a.apply(Discrete::to_unsigned);
        case spv::OpConvertSToF:          return a.apply(Op::round_float);
        case spv::OpConvertUToF:          return unsigned_value(a).apply(Op::round_float);
        case spv::OpQuantizeToF16:        return a.apply(Discrete::to_half_bits).apply(Discrete::from_half_bits);
        default:                          return std::nullopt;
    }
    // clang-format on
}

std::optional<Scalar> flag_operation(spv::Op op, const Operands& o) {
    const auto [a, b, c, d] = o;
    // clang-format off
    switch (op) {
        case spv::OpSelect:                 return select(a, b, c);
        case spv::OpLogicalAnd:             return a && b;
        case spv::OpLogicalOr:              return a || b;
        case spv::OpLogicalNot:             return !a;
        case spv::OpLogicalEqual:
        case spv::OpIEqual:
        case spv::OpFOrdEqual:              return a.apply(Op::equal, b);
        case spv::OpLogicalNotEqual:
        case spv::OpINotEqual:
        case spv::OpFUnordNotEqual:         return !a.apply(Op::equal, b);
        case spv::OpFOrdNotEqual:           return a < b || b < a;
        case spv::OpFUnordEqual:            return !(a < b || b < a);
        case spv::OpSLessThan:
        case spv::OpFOrdLessThan:           return a < b;
        case spv::OpSGreaterThan:
        case spv::OpFOrdGreaterThan:        return b < a;
        case spv::OpSLessThanEqual:
        case spv::OpFOrdLessThanEqual:      return a <= b;
        case spv::OpSGreaterThanEqual:
        case spv::OpFOrdGreaterThanEqual:   return b <= a;
        case spv::OpFUnordLessThan:         return !(b <= a);
        case spv::OpFUnordGreaterThan:      return !(a <= b);
        case spv::OpFUnordLessThanEqual:    return !(b < a);
        case spv::OpFUnordGreaterThanEqual: return !(a < b);
        case spv::OpULessThan:              return unsigned_less(a, b);
        case spv::OpUGreaterThan:           return unsigned_less(b, a);
        case spv::OpULessThanEqual:         return !unsigned_less(b, a);
        case spv::OpUGreaterThanEqual:      return !unsigned_less(a, b);
        case spv::OpIsNan:                  return is_nan(a);
        case spv::OpIsInf:                  return fixed(a, std::numeric_limits<float>::max()) < a.apply(Op::abs);
        default:                            return std::nullopt;
    }
    // clang-format on
}

/// The low and the high word of a wide result.
std::optional<std::array<Scalar, 2>> wide_operation(spv::Op op, Scalar a, Scalar b) {
    switch (op) {
        case spv::OpIAddCarry:
            return std::array{a.apply(Discrete::add, b), unsigned_less(a.apply(Discrete::add, b), a)};
        case spv::OpISubBorrow:
            return std::array{a.apply(Discrete::subtract, b), unsigned_less(a, b)};
        case spv::OpSMulExtended:
            return std::array{a.apply(Discrete::multiply, b), a.apply(Discrete::high_product, b)};
        case spv::OpUMulExtended:
            return std::array{a.apply(Discrete::multiply, b), a.apply(Discrete::high_product_unsigned, b)};
        default:
            return std::nullopt;
    }
}

/// Of a matrix that is stored by columns.
Scalars every(const Scalars& matrix, std::size_t first, std::size_t stride, std::size_t count) {
    Scalars line;
    for (std::size_t i = 0; i < count; ++i) line.push_back(matrix[first + i * stride]);
    return line;
}

}  // namespace

bool Lowering::lower_arithmetic(const Statement& s) {
    const bool in_range = (s.op >= spv::OpConvertFToU && s.op <= spv::OpFUnordGreaterThanEqual) ||
                          (s.op >= spv::OpShiftRightLogical && s.op <= spv::OpBitCount);
    if (!in_range) return false;
    std::vector<Scalars> operands;
    for (std::size_t i = 0; i < 4; ++i)
        operands.push_back(scalars(s.operands[std::min(i, s.operands.size() - 1)]));
    require_short_shift(s, operands[1]);
    const Type& type = types_.at(s.type);
    Scalars result;
    if (s.op == spv::OpAny || s.op == spv::OpAll) {
        result = {operands[0][0]};
        for (const Scalar x : std::span(operands[0]).subspan(1))
            result[0] = s.op == spv::OpAny ? result[0] || x : result[0] && x;
    }
    for (std::size_t i = result.size(); i < type.scalars; ++i) {
        const auto at = [&](std::size_t k) { return operands[k][i % operands[k].size()]; };
        const Operands o{at(0), at(1), at(2), at(3)};
        std::optional<Scalar> component = number_operation(s.op, o);
        if (!component) component = flag_operation(s.op, o);
        if (const auto words = wide_operation(s.op, o.a, o.b)) component = (*words)[2 * i / type.scalars];
        if (!component) return false;
        result.push_back(*component);
    }
    define(s.result, result);
    return true;
}

bool Lowering::lower_matrix(const Statement& s) {
    if (s.op != spv::OpTranspose && (s.op < spv::OpVectorTimesMatrix || s.op > spv::OpDot)) return false;
    const Scalars a = scalars(s.operands[0]);
    const Type& left = type_of(s.operands[0]);
    Scalars result;
    if (s.op == spv::OpTranspose) {
        const std::size_t rows = a.size() / left.length;
        for (std::size_t i = 0; i < a.size(); ++i)
            result.push_back(a[i % left.length * rows + i / left.length]);
    } else {
        // Each is a product of matrices, in which a vector is a row or a column.
        const Scalars b = scalars(s.operands[1]);
        const std::size_t inner = s.op == spv::OpOuterProduct ? 1 : left.length;
        const std::size_t rows = a.size() / inner;
        for (std::size_t column = 0; column < b.size() / inner; ++column) {
            for (std::size_t row = 0; row < rows; ++row)
                result.push_back(dot(every(a, row, rows, inner), every(b, column * inner, 1, inner)));
        }
    }
    define(s.result, result);
    return true;
}

bool Lowering::lower_derivative(const Statement& s) {
    if (s.op < spv::OpDPdx || s.op > spv::OpFwidthCoarse) return false;
    // SPIR-V lists x, y and width, three times: plain, fine and coarse.
    const unsigned axis = (s.op - spv::OpDPdx) % 3;
    const unsigned first = 2 * ((s.op - spv::OpDPdx) / 3);
    Scalars result;
    for (const Register r : value(s.operands[0])) {
        const Scalar x = derivative(r, static_cast<Derivative>(first));
        const Scalar y = derivative(r, static_cast<Derivative>(first + 1));
        const Scalar upwards = options_.rows_run_up ? -y : y;
        result.push_back(axis == 0 ? x : axis == 1 ? upwards : x.apply(Op::abs) + y.apply(Op::abs));
    }
    define(s.result, result);
    return true;
}

Scalar Lowering::derivative(Register of, Derivative kind) {
    return scalar(builder_.make(Op::derivative, of, always, always, static_cast<std::uint32_t>(kind)));
}

}  // namespace gt::shader

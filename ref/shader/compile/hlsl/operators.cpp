#include "shader/compile/hlsl/operators.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace gt::hlsl {
namespace {

template <class Function, class Number>
Number folded_by(Number a, Number b) {
    return static_cast<Number>(Function{}(a, b));
}

template <class Function>
constexpr Operator on_all(std::string_view symbol, int precedence, Operator::Kind kind, spv::Op real,
                          spv::Op integer, spv::Op natural) {
    return {symbol,
            precedence,
            kind,
            real,
            integer,
            natural,
            folded_by<Function, std::int64_t>,
            folded_by<Function, double>};
}

template <class Function>
constexpr Operator on_whole(std::string_view symbol, int precedence, Operator::Kind kind, spv::Op op) {
    return {symbol, precedence, kind, spv::OpNop, op, op, folded_by<Function, std::int64_t>};
}

constexpr auto make_operators() {
    using enum Operator::Kind;
    using namespace spv;
    using Whole = std::int64_t;
    // clang-format off
    return std::to_array<Operator>({
        {"*", 10, arithmetic, OpFMul, OpIMul, OpIMul,
         [](Whole a, Whole b) { return static_cast<Whole>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b)); },
         folded_by<std::multiplies<>, double>},
        {"%", 10, arithmetic, OpFRem, OpSRem, OpUMod, folded_by<std::modulus<>, Whole>,
         [](double a, double b) { return std::fmod(a, b); }},
        on_all<std::divides<>>("/", 10, arithmetic, OpFDiv, OpSDiv, OpUDiv),
        on_all<std::plus<>>("+", 9, arithmetic, OpFAdd, OpIAdd, OpIAdd),
        on_all<std::minus<>>("-", 9, arithmetic, OpFSub, OpISub, OpISub),
        {"<<", 8, shift, OpNop, OpShiftLeftLogical, OpShiftLeftLogical, [](Whole a, Whole b) { return a << b; }},
        {">>", 8, shift, OpNop, OpShiftRightArithmetic, OpShiftRightLogical, [](Whole a, Whole b) { return a >> b; }},
        on_all<std::less<>>("<", 7, comparison, OpFOrdLessThan, OpSLessThan, OpULessThan),
        on_all<std::greater<>>(">", 7, comparison, OpFOrdGreaterThan, OpSGreaterThan, OpUGreaterThan),
        on_all<std::less_equal<>>("<=", 7, comparison, OpFOrdLessThanEqual, OpSLessThanEqual, OpULessThanEqual),
        on_all<std::greater_equal<>>(">=", 7, comparison, OpFOrdGreaterThanEqual, OpSGreaterThanEqual, OpUGreaterThanEqual),
        on_all<std::equal_to<>>("==", 6, comparison, OpFOrdEqual, OpIEqual, OpIEqual),
        on_all<std::not_equal_to<>>("!=", 6, comparison, OpFUnordNotEqual, OpINotEqual, OpINotEqual),
        on_whole<std::bit_and<>>("&", 5, bits, OpBitwiseAnd),
        on_whole<std::bit_xor<>>("^", 4, bits, OpBitwiseXor),
        on_whole<std::bit_or<>>("|", 3, bits, OpBitwiseOr),
        on_whole<std::bit_and<>>("&&", 2, logic, OpLogicalAnd),
        on_whole<std::bit_or<>>("||", 1, logic, OpLogicalOr),
    });
    // clang-format on
}

}  // namespace

const Operator* find_operator(std::string_view symbol) {
    static constexpr auto operators = make_operators();
    const auto found = std::ranges::find(operators, symbol, &Operator::symbol);
    return found == operators.end() ? nullptr : &*found;
}

}  // namespace gt::hlsl

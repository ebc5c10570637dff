#include "shader/program/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "shader/program/bit_casts.hpp"
#include "shader/program/limits.hpp"
#include "shader/program/operations.hpp"

namespace gt::shader {
namespace {

constexpr bool is_rounded(Op op) { return operation(op).kind == OpKind::rounded; }

/// IEEE 754 fixes its result, so a device makes no error where float32 holds that.
constexpr bool is_correctly_rounded(Op op) {
    return op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::square;
}

bool is_float(double x) { return fits_float(x) && abs(x) < 0x1p127 && (x == 0 || abs(x) > 0x1p-126); }

bool is_power_of_two(double x) { return is_float(x) && x != 0 && abs(x) == std::ldexp(1.0, std::ilogb(x)); }

bool same_content(const Instruction& a, const Instruction& b) {
    return a.op == b.op && a.operands == b.operands && a.index == b.index &&
           std::bit_cast<std::uint64_t>(a.value) == std::bit_cast<std::uint64_t>(b.value);
}

}  // namespace

Builder::Builder(Program& program, bool for_bounds) : program_(program), for_bounds_(for_bounds) {
    constant(1);
}

void Builder::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}{}", program_.where(place), program_.in_node(place), cause));
}

Register Builder::push(const Instruction& instruction) {
    if (size() >= limits::shader_operations || ++added_ > 8 * limits::shader_operations) {
        fail(fmt::format("with its calls inlined, the shader grows past the limit of {} operations here",
                         grouped(limits::shader_operations)));
    }
    program_.instructions.push_back(instruction);
    return size() - 1;
}

Register Builder::reuse(const Instruction& instruction) {
    ContentHash hash;
    hash.add_word(static_cast<std::uint64_t>(instruction.op) << 32U | instruction.index);
    for (const Register operand : instruction.operands) hash.add_word(operand);
    hash.add_word(std::bit_cast<std::uint64_t>(instruction.value));
    Register& known = by_content_.try_emplace(hash.value(), ~Register{0}).first->second;
    if (known >= size() || !same_content((*this)[known], instruction) ||
        !encloses((*this)[known].guard, guard))
        known = push(instruction);
    return known;
}

Register Builder::constant(double value) { return reuse({.value = value, .place = place}); }

std::optional<double> Builder::constant_of(Register r) const {
    return (*this)[r].op == Op::constant ? std::optional((*this)[r].value) : std::nullopt;
}

Register Builder::append(Op op, Register a, Register b, std::uint32_t index) {
    return push({.op = op, .operands = {a, b, always}, .index = index, .guard = guard, .place = place});
}

Register Builder::make(Op op, Register a, Register b, Register c, std::uint32_t index) {
    if (operation(op).kind == OpKind::for_bounds && !for_bounds_)
        return op == Op::round_tie || op == Op::round_code ? make(Op::round_even, a) : a;
    Instruction instruction{.op = op, .operands = {a, b, c}, .index = index, .guard = guard, .place = place};
    if (const std::optional<Register> simpler = simplify(instruction)) return *simpler;
    const bool halved = relaxed && is_rounded(op);
    for (Register& operand : instruction.operands) operand = halved ? make(Op::round_half, operand) : operand;
    const std::optional<Register> folded = fold(instruction);
    const Register result = folded ? *folded : reuse(instruction);
    return halved ? make(Op::round_half, result) : result;
}

Register Builder::make(Discrete function, Register a, Register b) {
    if (const auto plainer = without_bit_casts(*this, function, a, b)) return *plainer;
    return make(Op::discrete, a, b, always, static_cast<std::uint32_t>(function));
}

std::optional<Register> Builder::simplify(const Instruction& instruction) {
    const auto [a, b, c] = instruction.operands;
    const std::optional<double> x = constant_of(a);
    const std::optional<double> y = constant_of(b);
    switch (instruction.op) {
        case Op::add:
            if (x == 0.0) return b;
            if (const std::optional<Register> sum = over_one_divisor(a, b)) return sum;
            [[fallthrough]];
        case Op::subtract:
            if (y == 0.0) return a;
            break;
        case Op::multiply:
            if (x == 1.0) return b;
            if (y == 1.0) return a;
            if (a == b) return make(Op::square, a);
            break;
        case Op::divide:
            if (y && is_power_of_two(*y)) return make(Op::multiply, a, constant(1 / *y));
            if (!for_bounds_ || c != always) break;
            if (x || y || relaxed) return make(Op::multiply, a, make(Op::reciprocal, b));
            return make(Op::divide, a, b, make(Op::reciprocal, b));
        case Op::select:
            if (x) return *x > 0 ? b : c;
            if (b == c) return b;
            if (y == 1.0 && constant_of(c) == 0.0) return a;
            // A short-circuit && or || gives its first operand where that decides, and there its value is
            // known.
            if (b == a || negates(a, b)) return select(a, constant(b == a ? 1 : 0), c);
            if (c == a || negates(a, c)) return select(a, b, constant(c == a ? 0 : 1));
            break;
        case Op::derivative:
            if (x && std::isfinite(*x)) return constant(0);
            break;
        case Op::round_float:
            if (x && is_float(*x)) return a;
            break;
        case Op::round_half:  // A half has 13 bits fewer than a float.
            if ((*this)[a].op == Op::round_half) return a;
            if (x && (*x == 0 || (fits_float(*x * (0x1p13 + 1)) && abs(*x) > 0x1p-14 && abs(*x) < 0x1p15)))
                return a;
            break;
        case Op::require:
            if (y == 1.0) return a;
            break;
        case Op::possibly:
            if (x) return a;
            break;
        default:
            break;
    }
    return std::nullopt;
}

/// In a weighted mean, (w / s) x + (v / s) y, the weights' errors cancel only in (w x + v y) / s. That has
/// the same roundings once its sum is multiplied out, which bounds allow for.
std::optional<Register> Builder::over_one_divisor(Register a, Register b) {
    struct Term {
        Register weight, divisor, factor;
    };
    const auto term_of = [&](Register r) -> std::optional<Term> {
        const auto [x, y, unused] =
            (*this)[r].op == Op::multiply ? (*this)[r].operands : std::array{r, always, always};
        const Instruction& quotient = (*this)[(*this)[x].op == Op::divide ? x : y];
        if (quotient.op != Op::divide) return std::nullopt;
        return Term{quotient.operands[0], quotient.operands[1], (*this)[x].op == Op::divide ? y : x};
    };
    const std::optional<Term> first = term_of(a);
    const std::optional<Term> second = term_of(b);
    if (!for_bounds_ || relaxed || !first || !second || first->divisor != second->divisor)
        return std::nullopt;
    const Register left = make(Op::multiply, first->weight, first->factor);
    const Register right = make(Op::multiply, second->weight, second->factor);
    return make(Op::divide, make(Op::add, left, right), first->divisor);
}

std::optional<Register> Builder::fold(const Instruction& instruction) {
    const Op op = instruction.op;
    if (!is_arithmetic(op) ||
        !std::ranges::all_of(instruction.operands, [&](Register r) { return constant_of(r).has_value(); }))
        return std::nullopt;
    const double a = (*this)[instruction.operands[0]].value;
    const double b = (*this)[instruction.operands[1]].value;
    double result = 0;
    with_operation<double>(op, instruction.index,
                           [&](const auto& f) { result = f(a, b, (*this)[instruction.operands[2]].value); });
    if (!for_bounds_) return constant(result);

    if (op == Op::discrete) {
        const auto range = discrete(static_cast<Discrete>(instruction.index), Interval(a), Interval(b));
        return range && range->lo == range->hi ? std::optional(constant(result)) : std::nullopt;
    }
    const bool exact = op == Op::fract ? fits_float(result)
                                       : !is_rounded(op) || (is_correctly_rounded(op) && is_float(result));
    return exact ? std::optional(constant(result)) : std::nullopt;
}

Register Builder::negation(Register a) {
    const Register operand = (*this)[a].operands[0];
    return negates(a, operand) ? operand : select(a, constant(0), always);
}

bool Builder::negates(Register a, Register of) const {
    const auto [flag, if_so, if_not] = (*this)[a].operands;
    return (*this)[a].op == Op::select && flag == of && constant_of(if_so) == 0.0 && if_not == always;
}

Register Builder::either(Register a, Register b) {
    return negates(a, b) || negates(b, a) ? always : select(a, always, b);
}

Register Builder::require(Register value, Register holds, Hazard hazard) {
    return make(Op::require, value, holds, always, static_cast<std::uint32_t>(hazard));
}

Register Builder::narrowed(Register outer_guard, Register condition) {
    if (condition == always) return outer_guard;
    return reuse({.op = Op::guard,
                  .operands = {outer_guard, condition, always},
                  .index = depth(outer_guard) + 1,
                  .place = place});
}

bool Builder::encloses(Register outer_guard, Register inner) const {
    if (outer_guard == always) return true;
    while (depth(inner) > depth(outer_guard)) inner = outer(inner);
    return inner == outer_guard;
}

}  // namespace gt::shader

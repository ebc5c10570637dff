#include "shader/program/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "shader/program/bit_casts.hpp"
#include "shader/program/kept_bits.hpp"
#include "shader/program/limits.hpp"
#include "shader/program/means.hpp"
#include "shader/program/operations.hpp"

namespace gt::shader {
namespace {

constexpr bool is_rounded(Op op) { return operation(op).kind == OpKind::rounded; }

/// IEEE 754 fixes its result, so a device makes no error where float32 holds that.
constexpr bool is_correctly_rounded(Op op) {
    return op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::square;
}

bool is_float(double x) { return fits_float(x) && abs(x) < 0x1p127 && (x == 0 || abs(x) > 0x1p-126); }

bool is_half(double x) {
    return fits_float(x, half_splitter) && abs(x) <= 65504 && (x == 0 || abs(x) >= 0x1p-14);
}

bool fits(double x, Precision precision) { return precision == Precision::single ? is_float(x) : is_half(x); }

bool is_power_of_two(double x) { return is_float(x) && x != 0 && abs(x) == std::ldexp(1.0, std::ilogb(x)); }

bool same_content(const Instruction& a, const Instruction& b) {
    return a.op == b.op && a.precision == b.precision && a.operands == b.operands && a.index == b.index &&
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
    for (const Register operand : instruction.operands) {
        if (is_arithmetic(instruction.op) && instruction.op != Op::select) locate(operand);
    }
    facts_.push_back(facts_of(instruction));
    program_.instructions.push_back(instruction);
    return size() - 1;
}

void Builder::roll_back(Register size) {
    program_.instructions.resize(size);
    facts_.resize(size);
}

Builder::Facts Builder::facts_of(const Instruction& instruction) const {
    const Op op = instruction.op;
    const OpKind kind = operation(op).kind;
    Facts facts{.bits = possible_bits(*this, instruction)};
    if (op == Op::undefined || !std::isfinite(instruction.value)) facts.unlocated = size();
    if (op == Op::constant) {
        facts.half = is_half(instruction.value);
        facts.uniform = true;
        return facts;
    }
    const auto [a, b, c] = instruction.operands;
    const auto [x, y, z] = std::tie(facts_[a], facts_[b], facts_[c]);
    if (op == Op::guard) {
        // Myers's skew-binary jumps (1983).
        const Register far = x.far_outer;
        facts.far_outer =
            depth(a) - depth(far) == depth(far) - depth(facts_[far].far_outer) ? facts_[far].far_outer : a;
    }
    if (op == Op::select || op == Op::carry)
        facts.unlocated = std::max({x.unlocated, y.unlocated, z.unlocated});
    if (op == Op::select) {
        facts.half = y.half && z.half;
    } else if (op == Op::require || op == Op::unit_range || op == Op::mean) {
        facts.half = x.half;
    } else {
        facts.half = instruction.precision != Precision::single ||
                     (kind == OpKind::exact && op != Op::discrete && op != Op::fract && x.half && y.half);
    }
    facts.uniform =
        (is_arithmetic(op) || op == Op::look_up || (kind == OpKind::for_bounds && op != Op::stranger)) &&
        x.uniform && y.uniform && z.uniform;
    facts.per_pixel = x.per_pixel || y.per_pixel || z.per_pixel;
    if (op == Op::input) facts.per_pixel = !program_.inputs[instruction.index].flat;
    if (op == Op::read) {
        facts.per_pixel = std::ranges::any_of(program_.reads[instruction.index].operands,
                                              [&](Register r) { return is_per_pixel(r); });
    }
    return facts;
}

void Builder::locate(Register r) {
    Place& known = program_.instructions[facts_[r].unlocated].place;
    if (facts_[r].unlocated != always && known.line == 0) known = place;
}

Register Builder::reuse(const Instruction& instruction) {
    ContentHash hash;
    hash.add_word(static_cast<std::uint64_t>(instruction.op) << 32U | instruction.index);
    for (const Register operand : instruction.operands) hash.add_word(operand);
    hash.add_word(std::bit_cast<std::uint64_t>(instruction.value));
    // A derivative under a branch is undefined where the same one before the branch is not.
    const bool tied = for_bounds_ && instruction.op == Op::derivative;
    hash.add_word(static_cast<std::uint64_t>(instruction.precision) << 32U | (tied ? guard : always));
    Register& known = by_content_.try_emplace(hash.value(), ~Register{0}).first->second;
    if (known >= size() || !same_content((*this)[known], instruction) ||
        !(tied ? (*this)[known].guard == guard : encloses((*this)[known].guard, guard)))
        known = push(instruction);
    return known;
}

Register Builder::constant(double value) {
    return reuse({.value = value, .place = std::isfinite(value) ? place : Place{}});
}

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
    if (relaxed) take_halves(instruction);
    if (const std::optional<Register> simpler = simplify(instruction)) return *simpler;
    const std::optional<Register> folded = fold(instruction);
    return folded ? *folded : reuse(instruction);
}

void Builder::take_halves(Instruction& instruction) {
    const Op op = instruction.op;
    if (is_rounded(op) || op == Op::fract || op == Op::round_float || op == Op::unit_range)
        instruction.precision = Precision::half;
    if ((!is_arithmetic(op) && op != Op::round_tie) || op == Op::select || op == Op::discrete) return;
    for (Register& operand : instruction.operands) {
        // A constant too large for a half becomes infinite, which a comparison takes as it was meant.
        const Register before =
            (*this)[operand].op == Op::round_float ? (*this)[operand].operands[0] : operand;
        const bool compares = op == Op::min || op == Op::max || op == Op::less || op == Op::less_equal;
        operand = compares && abs(constant_of(before).value_or(0)) > 65504
                      ? before
                      : rounded(operand, Precision::half);
    }
}

Register Builder::rounded(Register value, Precision precision) {
    const Instruction rounding{
        .op = Op::round_float, .precision = precision, .operands = {value}, .guard = guard, .place = place};
    const std::optional<Register> simpler = for_bounds_ ? simplify(rounding) : value;
    return simpler ? *simpler : reuse(rounding);
}

std::optional<Register> Builder::as_mean(Register dividend, Register divisor) {
    const std::optional<WeightedMean> mean = as_weighted_mean(*this, dividend, divisor);
    if (!mean) return std::nullopt;
    const Register quotient = make(Op::divide, dividend, divisor, make(Op::reciprocal, divisor));
    return reuse({.op = Op::mean,
                  .precision = relaxed ? Precision::half : Precision::single,
                  .operands = {quotient, mean->range, divisor},
                  .index = mean->steps,
                  .guard = guard,
                  .place = place});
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
            if (!for_bounds_ || x || y) break;
            if ((*this)[b].op == Op::reciprocal) return as_mean(a, (*this)[b].operands[0]);
            if ((*this)[a].op == Op::reciprocal) return as_mean(b, (*this)[a].operands[0]);
            break;
        case Op::divide:
            if (y && is_power_of_two(*y) && (!relaxed || is_half(1 / *y)))
                return make(Op::multiply, a, constant(1 / *y));
            if (!for_bounds_ || c != always) break;
            if (x || y) return make(Op::multiply, a, make(Op::reciprocal, b));
            if (const std::optional<Register> mean = as_mean(a, b)) return mean;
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
            if (x ? fits(*x, instruction.precision)
                  : instruction.precision == Precision::half && facts_[a].half)
                return a;
            break;
        case Op::discrete:
            if (for_bounds_ && !x)
                return as_it_was_packed(*this, static_cast<Discrete>(instruction.index), a, b);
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
        for (const auto& [side, factor] : {std::pair(x, y), std::pair(y, x)}) {
            const Instruction& quotient =
                (*this)[(*this)[side].op == Op::mean ? (*this)[side].operands[0] : side];
            if (quotient.op == Op::divide) return Term{quotient.operands[0], quotient.operands[1], factor};
        }
        return std::nullopt;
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
    const bool exact =
        op == Op::fract || is_correctly_rounded(op) ? fits(result, instruction.precision) : !is_rounded(op);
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
    while (depth(inner) > depth(outer_guard)) {
        const Register far = facts_[inner].far_outer;
        inner = depth(far) >= depth(outer_guard) ? far : outer(inner);
    }
    return inner == outer_guard;
}

}  // namespace gt::shader

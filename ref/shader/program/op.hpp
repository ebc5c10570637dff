#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// The operations of a flat program. A new one takes an enumerator and a row of the table; the compiler then
/// asks for its case in each machine, and the property test tries it.
namespace gt::shader {

enum class Op : std::uint8_t {
    constant,
    undefined,  // 0, where a device may have anything. Program::unset[index] names the variable.
    input,      // Program::inputs[index].
    symbol,     // Program::symbols[index]: a number that was left unbound.

    add,
    subtract,
    multiply,
    square,
    divide,  // For bounds, the third operand is the second's reciprocal, whose error all its users share.
    reciprocal,
    sqrt,
    inverse_sqrt,
    exp2,
    log2,
    power,
    sin,
    cos,
    asin,
    atan2,
    mix,
    smooth,  // t t (3 - 2 t), for t from 0 to 1.

    negate,
    abs,
    min,
    max,
    floor,
    truncate,
    round_even,
    fract,
    less,
    less_equal,
    equal,
    select,
    discrete,  // The Discrete function numbered `index`.

    round_float,  // To the instruction's Precision.
    round_tie,    // round_even, but a device may break a tie either way.
    round_code,   // The same, but a device may give any code within 0.6 (D3D11.3 3.2.3.6), as NVIDIA's do.
    unit_range,   // The value is known to be a component of a unit vector.
    require,      // The first operand, undefined for the Hazard `index` unless the second holds.
    possibly,     // 1 if the flag may hold.
    unknown,      // Anything from the first operand to the second. No two are the same value.
    stranger,     // What another pixel of the subgroup has in place of the operand: the Stranger `index`.
    share,        // a / (a + b) of two weights, with no rounding.
    weigh,        // mix, as a range alone and with no rounding.
    mean,  // The quotient a, which is known to be the WeightedMean b of `index` steps, with the divisor c.

    look_up,     // Program::look_ups[index], at a whole number.
    derivative,  // The Derivative numbered `index`. y runs down the screen.
    read,        // Program::reads[index]. Its channels follow at once.
    channel,     // `index` is 0 to 3, or 4 more for one whose denormals are not flushed.

    guard,   // Holds where the first operand, an outer guard, and the second both do. `index` is its depth.
    carry,   // A copy, which `assign` may change.
    assign,  // Gives the second operand to the first.
    loop,
    repeat,  // Back to the first operand, a `loop`, while the second holds in any lane.
    note,    // Program::notes[index].
};

enum class OpKind : std::uint8_t {
    source,      // Brings a value in.
    rounded,     // Arithmetic in which a device errs.
    exact,       // Arithmetic that a device does without error.
    for_bounds,  // Matters to bounds alone, and is in no other program.
    fetch,       // Needs a table, a texture or other pixels.
    control,
};

struct Operation {
    Op op;
    std::string_view name;
    std::size_t arity;
    OpKind kind;
    bool commutes = false;
};

// clang-format off
inline constexpr auto operations = std::to_array<Operation>({
    {Op::constant,     "constant",     0, OpKind::source},
    {Op::undefined,    "undefined",    0, OpKind::source},
    {Op::input,        "input",        0, OpKind::source},
    {Op::symbol,       "symbol",       0, OpKind::source},
    {Op::add,          "add",          2, OpKind::rounded, true},
    {Op::subtract,     "subtract",     2, OpKind::rounded},
    {Op::multiply,     "multiply",     2, OpKind::rounded, true},
    {Op::square,       "square",       1, OpKind::rounded},
    {Op::divide,       "divide",       2, OpKind::rounded},
    {Op::reciprocal,   "reciprocal",   1, OpKind::rounded},
    {Op::sqrt,         "sqrt",         1, OpKind::rounded},
    {Op::inverse_sqrt, "inverse_sqrt", 1, OpKind::rounded},
    {Op::exp2,         "exp2",         1, OpKind::rounded},
    {Op::log2,         "log2",         1, OpKind::rounded},
    {Op::power,        "power",        2, OpKind::rounded},
    {Op::sin,          "sin",          1, OpKind::rounded},
    {Op::cos,          "cos",          1, OpKind::rounded},
    {Op::asin,         "asin",         1, OpKind::rounded},
    {Op::atan2,        "atan2",        2, OpKind::rounded},
    {Op::mix,          "mix",          3, OpKind::rounded},
    {Op::smooth,       "smooth",       1, OpKind::rounded},
    {Op::negate,       "negate",       1, OpKind::exact},
    {Op::abs,          "abs",          1, OpKind::exact},
    {Op::min,          "min",          2, OpKind::exact, true},
    {Op::max,          "max",          2, OpKind::exact, true},
    {Op::floor,        "floor",        1, OpKind::exact},
    {Op::truncate,     "truncate",     1, OpKind::exact},
    {Op::round_even,   "round_even",   1, OpKind::exact},
    {Op::fract,        "fract",        1, OpKind::exact},
    {Op::less,         "less",         2, OpKind::exact},
    {Op::less_equal,   "less_equal",   2, OpKind::exact},
    {Op::equal,        "equal",        2, OpKind::exact, true},
    {Op::select,       "select",       3, OpKind::exact},
    {Op::discrete,     "discrete",     2, OpKind::exact},
    {Op::round_float,  "round_float",  1, OpKind::for_bounds},
    {Op::round_tie,    "round_tie",    1, OpKind::for_bounds},
    {Op::round_code,   "round_code",   1, OpKind::for_bounds},
    {Op::unit_range,   "unit_range",   1, OpKind::for_bounds},
    {Op::require,      "require",      2, OpKind::for_bounds},
    {Op::possibly,     "possibly",     1, OpKind::for_bounds},
    {Op::unknown,      "unknown",      2, OpKind::for_bounds},
    {Op::stranger,     "stranger",     1, OpKind::for_bounds},
    {Op::share,        "share",        2, OpKind::for_bounds},
    {Op::weigh,        "weigh",        3, OpKind::for_bounds},
    {Op::mean,         "mean",         3, OpKind::for_bounds},
    {Op::look_up,      "look_up",      1, OpKind::fetch},
    {Op::derivative,   "derivative",   1, OpKind::fetch},
    {Op::read,         "read",         0, OpKind::fetch},
    {Op::channel,      "channel",      1, OpKind::fetch},
    {Op::guard,        "guard",        2, OpKind::control},
    {Op::carry,        "carry",        1, OpKind::control},
    {Op::assign,       "assign",       2, OpKind::control},
    {Op::loop,         "loop",         0, OpKind::control},
    {Op::repeat,       "repeat",       2, OpKind::control},
    {Op::note,         "note",         0, OpKind::control},
});
// clang-format on

static_assert(
    [] {
        for (std::size_t i = 0; i < operations.size(); ++i) {
            if (operations[i].op != static_cast<Op>(i)) return false;
        }
        return operations.back().op == Op::note;
    }(),
    "each Op needs its row, in the same order");

constexpr const Operation& operation(Op op) { return operations[static_cast<std::size_t>(op)]; }

/// Its result follows from its operands alone.
constexpr bool is_arithmetic(Op op) {
    return operation(op).kind == OpKind::rounded || operation(op).kind == OpKind::exact;
}

}  // namespace gt::shader

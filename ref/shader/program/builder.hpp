#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>

#include "shader/program/discrete.hpp"
#include "shader/program/program.hpp"

namespace gt::shader {

/// Appends instructions. It folds what constants decide, and reuses a value that is already there.
class Builder {
public:
    /// A program for bounds folds only what a device computes without error.
    Builder(Program& program, bool for_bounds);

    Register guard = always;  // These three apply to what is added next.
    Place place;
    bool relaxed = false;  // A device may compute it in 16 bits.

    const Instruction& operator[](Register r) const { return program_.instructions[r]; }
    Register size() const { return static_cast<Register>(program_.instructions.size()); }
    void roll_back(Register size);

    Register constant(double value);
    std::optional<double> constant_of(Register r) const;

    Register make(Op op, Register a = always, Register b = always, Register c = always,
                  std::uint32_t index = 0);
    Register make(Discrete function, Register a, Register b = always);

    Register rounded(Register value, Precision precision);

    /// Always a new instruction.
    Register append(Op op, Register a = always, Register b = always, std::uint32_t index = 0);

    Register select(Register condition, Register a, Register b) { return make(Op::select, condition, a, b); }
    Register negation(Register a);
    Register both(Register a, Register b) { return select(a, b, constant(0)); }
    Register either(Register a, Register b);
    Register require(Register value, Register holds, Hazard hazard);

    // Guards form a tree, with `always` at its root.
    Register narrowed(Register outer, Register condition);
    Register outer(Register inner) const { return (*this)[inner].operands[0]; }
    std::uint32_t depth(Register of) const { return of == always ? 0 : (*this)[of].index; }
    bool encloses(Register outer_guard, Register inner) const;

    // What is known of a value in every pixel.
    std::uint32_t bits(Register r) const { return facts_[r].bits; }  // Those that may be set.
    bool is_uniform(Register r) const { return facts_[r].uniform; }  // Within a subgroup.
    bool is_per_pixel(Register r) const { return facts_[r].per_pixel; }
    void mark_uniform(Register r) { facts_[r].uniform = true; }

    /// SPIR-V gives no line to a constant or to a variable's first, undefined value. This gives the current
    /// one to any that may be in the register and would be blamed.
    void locate(Register r);

    /// Throws InputError at the current place.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    struct Facts {
        Register far_outer = always;  // Of a guard: one that encloses it, to cross many in few steps.
        Register unlocated = always;
        std::uint32_t bits = ~0U;
        bool half = false;  // It has been rounded to 16 bits, as far as it will be.
        bool uniform = false;
        bool per_pixel = false;  // It follows from an input that differs within a triangle.
    };

    Facts facts_of(const Instruction& instruction) const;
    void take_halves(Instruction& instruction);
    std::optional<Register> as_mean(Register dividend, Register divisor);
    bool negates(Register a, Register of) const;
    std::optional<Register> simplify(const Instruction& instruction);
    std::optional<Register> over_one_divisor(Register a, Register b);
    std::optional<Register> fold(const Instruction& instruction);
    Register reuse(const Instruction& instruction);
    Register push(const Instruction& instruction);

    Program& program_;
    bool for_bounds_;
    std::vector<Facts> facts_;
    std::size_t added_ = 0;                                   // What was rolled back too.
    std::unordered_map<std::uint64_t, Register> by_content_;  // May be out of date, so a hit is checked.
};

/// A register with operators, so that a library function reads as its formula.
struct Scalar {
    Builder* builder;
    Register r;

    /// A number of ours, such as pi, which a device holds rounded.
    Scalar number(double value) const {
        return {builder, builder->make(Op::round_float, builder->constant(value))};
    }
    Scalar apply(Op op) const { return {builder, builder->make(op, r)}; }
    Scalar apply(Op op, Scalar b) const { return {builder, builder->make(op, r, b.r)}; }
    Scalar apply(Discrete f, Scalar b) const { return {builder, builder->make(f, r, b.r)}; }
    Scalar apply(Discrete f, double b = 1) const {
        return {builder, builder->make(f, r, builder->constant(b))};
    }
    Scalar require(Scalar holds, Hazard hazard) const {
        return {builder, builder->require(r, holds.r, hazard)};
    }

    friend Scalar operator+(Scalar a, Scalar b) { return a.apply(Op::add, b); }
    friend Scalar operator-(Scalar a, Scalar b) { return a.apply(Op::subtract, b); }
    friend Scalar operator*(Scalar a, Scalar b) { return a.apply(Op::multiply, b); }
    friend Scalar operator/(Scalar a, Scalar b) { return a.apply(Op::divide, b); }
    friend Scalar operator<(Scalar a, Scalar b) { return a.apply(Op::less, b); }
    friend Scalar operator<=(Scalar a, Scalar b) { return a.apply(Op::less_equal, b); }
    friend Scalar operator+(Scalar a, double b) { return a + a.number(b); }
    friend Scalar operator-(Scalar a, double b) { return a - a.number(b); }
    friend Scalar operator-(double a, Scalar b) { return b.number(a) - b; }
    friend Scalar operator*(Scalar a, double b) { return a * a.number(b); }
    friend Scalar operator/(Scalar a, double b) { return a / a.number(b); }
    friend Scalar operator<(Scalar a, double b) { return a < a.number(b); }
    friend Scalar operator-(Scalar a) { return a.apply(Op::negate); }
    friend Scalar operator!(Scalar a) { return {a.builder, a.builder->negation(a.r)}; }
    friend Scalar operator&&(Scalar a, Scalar b) { return {a.builder, a.builder->both(a.r, b.r)}; }
    friend Scalar operator||(Scalar a, Scalar b) { return {a.builder, a.builder->either(a.r, b.r)}; }
    friend Scalar select(Scalar c, Scalar a, Scalar b) {
        return {c.builder, c.builder->select(c.r, a.r, b.r)};
    }
};

}  // namespace gt::shader

#pragma once

#include "core/split_mix.hpp"
#include "shader/evaluate/exact_machine.hpp"

namespace gt::shader {

/// A program's exact values, and a range around each that its bounds are known to hold.
///
/// Beside the exact value it runs a few made-up devices, each of which errs in its inputs and its reads as
/// far as a correct device may. Bounds hold whatever such a device gives, and so all between. Bounds also
/// take a comparison, a whole number, a derivative and a texel as ranges that depend on nothing else, so
/// these devices may share the exact value's. They therefore take its branches, and need no reads of their
/// own.
template <class P>
class InnerMachine final : public ExactMachine<P> {
    using Base = ExactMachine<P>;
    using Base::code_, Base::evaluation_, Base::lanes, Base::outcome_, Base::program_, Base::width,
        Base::work_;

public:
    explicit InnerMachine(const Evaluation& evaluation)
        : Base(evaluation), strays_(find_strays()), slots_(program_.slots * stride, P(0.0)) {
        outcome_.inner.resize(outcome_.results.size());
    }

private:
    /// In pairs, of which one errs the other's opposite way.
    static constexpr std::size_t devices = 4;
    static constexpr std::size_t most_packs = most_pixels(false) / width;
    static constexpr std::size_t stride = devices * most_packs + 1;

    static constexpr bool is_shared(Op op) {
        // Not `discrete`: bounds follow a number through its packing and unpacking.
        constexpr std::array shared{Op::floor, Op::truncate, Op::round_even, Op::less, Op::less_equal,
                                    Op::equal, Op::look_up,  Op::derivative, Op::guard};
        return std::ranges::count(shared, op) > 0;
    }

    /// Where the devices may differ from the exact value, and that may show.
    std::vector<std::uint8_t> find_strays() const {
        std::vector<std::uint8_t> shows(code_.size());
        for (const std::vector<Register>& result : program_.results) {
            for (const Register r : result) shows[r] = 1;
        }
        for (auto r = static_cast<Register>(code_.size()); r-- > 0;) {
            const Instruction& instruction = code_[r];
            if (instruction.op == Op::carry || instruction.op == Op::assign) shows[r] = 1;
            if (shows[r] == 0 || is_shared(instruction.op)) continue;
            for (const Register operand : instruction.operands) shows[operand] = 1;
            for (std::size_t axis = 0; instruction.op == Op::read && axis < 2; ++axis)
                shows[program_.reads[instruction.index].operands[Read::at + axis]] = 1;
        }
        std::vector<std::uint8_t> strays(code_.size());
        for (Register r = 0; r < code_.size(); ++r) {
            const Op op = code_[r].op;
            const bool starts = op == Op::input || op == Op::read || op == Op::carry;
            const bool follows =
                std::ranges::any_of(code_[r].operands, [&](Register x) { return strays[x] != 0; });
            strays[r] = shows[r] != 0 && !is_shared(op) && (starts || follows) ? 1 : 0;
        }
        return strays;
    }

    P* lanes(Register r, std::size_t device) {
        return strays_[r] != 0 ? &slots_[code_[r].slot * stride + device * most_packs] : lanes(r);
    }

    /// 1 or -1. In the first pair all errors go one way, as a rounding down does.
    static double way(std::size_t device, Register r) {
        const bool turned = device > 1 && (split_mix(r * devices + device / 2) & 1U) != 0;
        return turned == (device % 2 == 0) ? -1 : 1;
    }

    void execute(const Instruction& instruction, Register r, std::size_t packs) override {
        const Op op = instruction.op;
        // A made-up device may give weight to a read that the exact value does not.
        if (op == Op::read) return read(r, packs);
        Base::execute(instruction, r, packs);
        if (strays_[r] == 0 || op == Op::channel) return;
        const auto [a, b, c] = instruction.operands;
        const std::size_t own = work_->pixels / width;
        for (std::size_t device = 0; device < devices; ++device) {
            P* const out = lanes(r, device);
            if (op == Op::input) {
                input(work_->inputs[instruction.index], device, r, out);
            } else if (op == Op::assign) {
                std::copy_n(lanes(b, device), own, lanes(a, device));
            } else if (op == Op::fract) {  // Less the exact value's whole part.
                for (std::size_t i = 0; i < own; ++i)
                    out[i] = saturate(lanes(a, device)[i] - floor(lanes(a)[i]));
            } else {
                Base::calculate(instruction, out, lanes(a, device), lanes(b, device), lanes(c, device), own);
            }
        }
    }

    /// The devices put the pixel at the four corners of where it may lie.
    void input(const InputRows& rows, std::size_t device, Register r, P* out) const {
        const double along_x = device % 2 == 0 ? 1 : -1;
        const double along_y = device < 2 ? along_x : -along_x;
        const double apart = way(device, r);
        for (std::size_t i = 0; i < work_->pixels / width; ++i)
            out[i] = Base::load(rows.value, i) + along_x * Base::load(rows.shift_x, i) +
                     along_y * Base::load(rows.shift_y, i) + apart * Base::load(rows.apart, i);
    }

    /// How far the devices lie on both sides of the exact value.
    P reach(Register r, std::size_t pack) {
        Interval<P> all = lanes(r)[pack];
        for (std::size_t device = 0; device < devices; ++device)
            all = hull(all, Interval<P>(lanes(r, device)[pack]));
        return max(min(lanes(r)[pack] - all.lo, all.hi - lanes(r)[pack]), P(0.0));
    }

    void read(Register r, std::size_t packs) {
        const Read& what = program_.reads[code_[r].index];
        const ShaderSampler& sampler = evaluation_.samplers[what.texture];
        const std::size_t own = work_->pixels / width;
        Base::prepare(what);
        for (std::size_t i = 0; i < packs; ++i) {
            const TextureQuery<P>* const query = Base::query_of(code_[r], i);
            std::array<WithInner<P>, 4> texel;
            const auto usual = query != nullptr && i < own && what.kind != Read::Kind::query_lod;
            if (!usual ||
                !sampler.read_with_inner(
                    Base::options_of(what), *query,
                    {reach(what.operands[Read::at], i), reach(what.operands[Read::at + 1], i)}, texel)) {
                const std::array<P, 4> exact = Base::sample(what, query);
                for (std::size_t c = 0; c < 4; ++c) texel[c] = {exact[c], exact[c]};
            }
            for (Register c = r + 1; c < code_.size() && code_[c].op == Op::channel; ++c) {
                const auto& [value, inner] = texel[code_[c].index % 4];
                lanes(c)[i] = value;
                for (std::size_t device = 0; strays_[c] != 0 && i < own && device < devices; ++device)
                    lanes(c, device)[i] = way(device, c) > 0 ? inner.hi : inner.lo;
            }
        }
    }

    void give(Register r, std::size_t row) override {
        Base::give(r, row);
        for (std::size_t i = 0; i < work_->pixels / width; ++i) {
            Interval<P> all = lanes(r)[i];
            for (std::size_t device = 0; device < devices; ++device)
                all = hull(Interval<P>(lanes(r, device)[i]), all);
            store(&outcome_.inner[row].low[i * width], all.lo);
            store(&outcome_.inner[row].high[i * width], all.hi);
        }
    }

    std::vector<std::uint8_t> strays_;  // For each register.
    std::vector<P> slots_;
};

}  // namespace gt::shader

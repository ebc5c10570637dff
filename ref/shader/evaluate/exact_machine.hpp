#pragma once

#include <map>

#include "shader/evaluate/machine.hpp"

namespace gt::shader {

/// A program's exact values, an operation at a time over all lanes.
template <class P>
class ExactMachine : public Machine<P> {
    using Base = Machine<P>;

public:
    explicit ExactMachine(const Evaluation& evaluation)
        : Base(evaluation), slots_(program_.slots * stride, P(0.0)) {
        for (const Instruction& instruction : code_) lanes_.push_back(&slots_[instruction.slot * stride]);
        for (Register r = 0; r < code_.size(); ++r) {
            if (code_[r].op == Op::constant) std::fill_n(lanes(r), stride, P(code_[r].value));
        }
    }

protected:
    using Base::code_, Base::evaluation_, Base::outcome_, Base::program_, Base::width, Base::work_;

    /// Not a power of two, or the slots' first lanes would share a few sets of the cache.
    static constexpr std::size_t stride = (most_lanes + lane_group) / width;

    P* lanes(Register r) { return lanes_[r]; }

    void start() override {
        meetings_.clear();
        if (!evaluation_.counts) return;
        outcome_.reads.fill(0);
        outcome_.operations.fill(0);
    }

    void execute(const Instruction& instruction, Register r, std::size_t packs) override {
        P* const out = lanes(r);
        const P* const a = lanes(instruction.operands[0]);
        const P* const b = lanes(instruction.operands[1]);
        const P* const c = lanes(instruction.operands[2]);
        if (evaluation_.counts) count(instruction);
        switch (instruction.op) {
            case Op::undefined:
            case Op::symbol:
                std::fill_n(out, packs, P(0.0));
                break;
            case Op::input:
                for (std::size_t i = 0; i < packs; ++i)
                    out[i] = Base::load(work_->inputs[instruction.index].value, i);
                break;
            case Op::look_up:
                for (std::size_t i = 0; i < packs; ++i)
                    out[i] = look_up(program_.look_ups[instruction.index], a[i]);
                break;
            case Op::derivative:
                differentiate(static_cast<Derivative>(instruction.index), a, out, packs);
                break;
            case Op::read:
                read(r, packs);
                break;
            case Op::assign:
                std::copy_n(b, packs, lanes(instruction.operands[0]));
                break;
            case Op::note:
                note(instruction);
                break;
            case Op::stranger:
                stranger(r, packs);
                break;
            case Op::channel:  // Its read has filled it.
            case Op::constant:
            case Op::loop:
            case Op::repeat:
                break;
                // clang-format off
            case Op::add: case Op::subtract: case Op::multiply: case Op::square: case Op::divide: case Op::reciprocal:
            case Op::sqrt: case Op::inverse_sqrt: case Op::exp2: case Op::log2: case Op::power: case Op::sin:
            case Op::cos: case Op::asin: case Op::atan2: case Op::mix: case Op::smooth: case Op::negate: case Op::abs:
            case Op::min: case Op::max: case Op::floor: case Op::truncate: case Op::round_even: case Op::fract:
            case Op::less: case Op::less_equal: case Op::equal: case Op::select: case Op::discrete:
            case Op::round_float: case Op::round_tie: case Op::round_code: case Op::unit_range:
            case Op::require: case Op::possibly: case Op::guard: case Op::carry: case Op::share: case Op::weigh:
            case Op::mean: case Op::unknown:
                // clang-format on
                calculate(instruction, out, a, b, c, packs);
        }
    }

    [[gnu::noinline, gnu::flatten]] static void calculate(const Instruction& instruction, P* out, const P* a,
                                                          const P* b, const P* c, std::size_t packs) {
        with_operation<P>(instruction.op, instruction.index, [=](const auto& operation) {
            for (std::size_t i = 0; i < packs; ++i) out[i] = operation(a[i], b[i], c[i]);
        });
    }

    void prepare(const Read& what) {
        Base::prepare(what, [&](std::size_t k) { return *lanes(what.operands[k]); });
    }

    const TextureQuery<P>* query_of(const Instruction& read, std::size_t pack) {
        const Read& what = program_.reads[read.index];
        const P& guard = lanes(read.in_all_lanes ? always : read.guard)[pack];
        return Base::query_of(lane_bits(guard > 0.0),
                              [&](std::size_t k) { return lanes(what.operands[k])[pack]; });
    }

    bool may_hold(Register flag, std::size_t packs) override {
        return std::any_of(lanes(flag), lanes(flag) + packs, [](const P& x) { return any(x > 0.0); });
    }

    bool repeats(const Instruction& repeat, std::size_t packs) override {
        return may_hold(repeat.operands[1], packs);
    }

    void give(Register r, std::size_t row) override {
        for (std::size_t i = 0; i < work_->pixels / width; ++i)
            store(&outcome_.results[row].low[i * width], lanes(r)[i]);
    }

private:
    /// Past either end, which is undefined, it reads the element at that end.
    P look_up(const LookUp& elements, const P& index) const {
        const P at = clamp(index, 0, static_cast<double>(elements.count - 1));
        return each_lane(at, at, [&](double i, double) {
            return program_
                .tables[elements.table][elements.first + static_cast<std::size_t>(i) * elements.stride];
        });
    }

    /// On the quad's first row and column, unless the shader asks for fine ones.
    [[gnu::flatten]] void differentiate(Derivative kind, const P* of, P* out, std::size_t packs) {
        Row values;
        std::array<double, most_lanes + 4> differences;
        for (std::size_t i = 0; i < work_->lanes / width; ++i) store(&values[i * width], of[i]);
        const auto differ = [&](Derivative known) {
            Base::for_each_run(known, packs * width, [&](std::size_t lane) {
                const auto [from, to] = Base::neighbours(lane, known, 0);
                std::fill_n(&differences[lane], 4, values[to] - values[from]);
            });
        };
        // The two usual kinds get loops with no choice in them.
        kind == Derivative::x   ? differ(Derivative::x)
        : kind == Derivative::y ? differ(Derivative::y)
                                : differ(kind);
        for (std::size_t i = 0; i < packs; ++i) out[i] = LaneTraits<P>::load(&differences[i * width]);
    }

    /// A channel's slot may be an operand's, but each pack is read before it is written.
    void read(Register r, std::size_t packs) {
        const Read& what = program_.reads[code_[r].index];
        const auto found = program_.idle_reads.find(r);
        const IdleRead* idle = found == program_.idle_reads.end() ? nullptr : &found->second;
        Few<std::pair<P*, std::size_t>, 8> channels;
        for (Register c = r + 1; c < code_.size() && code_[c].op == Op::channel; ++c)
            channels.push_back({lanes(c), code_[c].index % 4});
        prepare(what);
        for (std::size_t i = 0; i < packs; ++i) {
            P weight = 1.0;
            for (std::size_t k = 0; idle != nullptr && k < idle->weights.size(); ++k)
                weight = weight * flag<P>(abs(lanes(idle->weights[k])[i]) > 0.0);
            const auto counts = weight > 0.0;
            if (!any(counts)) {
                for (const auto& [out, c] : channels) out[i] = idle->texel[c];
                continue;
            }
            const std::array<P, 4> texel = Base::sample(what, query_of(code_[r], i));
            // A lane's bits must not depend on the others, and the sign of a product's 0 would.
            for (const auto& [out, c] : channels)
                out[i] = idle != nullptr ? select(counts, texel[c], P(idle->texel[c])) : texel[c];
        }
    }

    /// Strangers leave in the end, or a loop that waits for them would have none.
    [[gnu::noinline]] void stranger(Register r, std::size_t packs) {
        constexpr double most_meetings = 64;
        const auto kind = static_cast<Stranger>(code_[r].index);
        const double distance = evaluation_.strangers;
        const auto other = [&](double x, double) {
            if (kind == Stranger::opposite) return 1 - x;
            if (kind == Stranger::lower_real) return x - 0.25 * distance * (1 + abs(x));
            if (kind == Stranger::higher_real) return x + 0.25 * distance * (1 + abs(x));
            if (kind == Stranger::other_bits)
                return discrete(Discrete::bit_xor, x, distance == 1 ? -1 : distance).value_or(0);
            return discrete(Discrete::add, x, kind == Stranger::lower ? -distance : distance).value_or(0);
        };
        Row& met = meetings_[r];
        for (std::size_t i = 0; i < packs; ++i) {
            const P own = lanes(code_[r].operands[0])[i];
            const P count = Base::load(met, i);
            lanes(r)[i] = distance > 0 ? select(count < most_meetings, each_lane(own, own, other), own) : own;
            store(&met[i * width], count + lanes(code_[r].guard)[i]);
        }
    }

    void note(const Instruction& instruction) {
        const Note& noted = program_.notes[instruction.index];
        if (noted.kind == Note::Kind::line) {
            if (evaluation_.line_ran && may_hold(instruction.guard, work_->pixels / width))
                evaluation_.line_ran(instruction.place);
            return;
        }
        if (!evaluation_.trace || !(split(*lanes(instruction.guard))[0] > 0)) return;
        std::vector<double> values;
        for (const Register r : noted.values) {
            const double value = split(*lanes(r))[0];
            values.push_back(noted.natural && value < 0 ? value + 0x1p32 : value);
        }
        evaluation_.trace(noted, instruction.place, values);
    }

    void count(const Instruction& instruction) {
        const bool reads =
            instruction.op == Op::read && program_.reads[instruction.index].kind != Read::Kind::query_lod;
        if (!reads && !is_arithmetic(instruction.op) && instruction.op != Op::derivative) return;
        Row& total = reads ? outcome_.reads : outcome_.operations;
        for (std::size_t i = 0; i < work_->pixels / width; ++i)
            store(&total[i * width], Base::load(total, i) + lanes(instruction.guard)[i]);
    }

    std::vector<P> slots_;
    std::vector<P*> lanes_;             // For each register.
    std::map<Register, Row> meetings_;  // How often each lane has met each stranger.
};

}  // namespace gt::shader

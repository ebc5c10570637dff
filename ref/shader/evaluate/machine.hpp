#pragma once

#include <bit>
#include <utility>

#include "core/math/few.hpp"
#include "shader/evaluate/evaluator.hpp"
#include "shader/program/limits.hpp"
#include "shader/program/operations.hpp"
#include "texture/shader_sampler.hpp"

namespace gt::shader {

/// What exact values and bounds share: the order of instructions, and which are skipped.
template <class Real>
class Machine : public Evaluator {
    using P = PointOf<Real>;

public:
    const Outcome& run(const Lanework& work) final {
        work_ = &work;
        start();
        runs_.clear();
        int iterations = 0;
        for (Register r = 0; r < code_.size(); ++r) {
            const Instruction& instruction = code_[r];
            const std::size_t packs = (instruction.in_helpers ? work.lanes : work.pixels) / width;
            const Op op = instruction.op;
            if (op == Op::constant || (taken_[instruction.guard] == 0 && !instruction.in_all_lanes)) continue;
            if (op != Op::repeat) {
                execute(instruction, r, packs);
                if (op == Op::guard) taken_[r] = may_hold(r, packs) ? 1 : 0;
            } else if (repeats(instruction, packs)) {
                if (++iterations > limits::shader_iterations)
                    refuse_endless_loop(program_, instruction.place);
                r = instruction.operands[0];
            }
        }
        std::size_t row = 0;
        for (const std::vector<Register>& result : program_.results) {
            for (const Register r : result) give(r, row++);
        }
        return outcome_;
    }

protected:
    static constexpr std::size_t width = lane_count<P>;
    static constexpr std::size_t read_operands = std::tuple_size_v<decltype(Read::operands)>;

    explicit Machine(const Evaluation& evaluation)
        : evaluation_(evaluation),
          program_(*evaluation.program),
          code_(program_.instructions),
          taken_(code_.size(), 1) {
        std::size_t rows = 0;
        for (const std::vector<Register>& result : program_.results) rows += result.size();
        outcome_.results.resize(rows);
        in_query_.fill(~Register{0});
        for (std::size_t i = 0; i < 4; ++i) members_[Read::at + i] = &query_.at[i];
        for (std::size_t i = 0; i < 3; ++i) {
            members_[Read::ddx + i] = &query_.ddx[i];
            members_[Read::ddy + i] = &query_.ddy[i];
            members_[Read::offset + i] = &query_.offset[i];
        }
        members_[Read::lod] = &query_.lod;
        members_[Read::reference] = &query_.reference;
    }

    virtual void start() = 0;
    virtual void execute(const Instruction& instruction, Register r, std::size_t packs) = 0;
    virtual bool may_hold(Register flag, std::size_t packs) = 0;
    virtual bool repeats(const Instruction& repeat, std::size_t packs) = 0;
    virtual void give(Register r, std::size_t row) = 0;

    static P load(const Row& row, std::size_t pack) { return LaneTraits<P>::load(&row[pack * width]); }

    /// The two lanes whose difference is a derivative, on the quad's first or second row or column.
    std::array<std::size_t, 2> neighbours(std::size_t lane, Derivative kind, std::size_t line) const {
        const std::array<std::uint8_t, 4>& quad = work_->quad[lane];
        const bool across =
            kind == Derivative::x || kind == Derivative::fine_x || kind == Derivative::coarse_x;
        if (kind == Derivative::fine_x) line = work_->corner[lane] / 2;
        if (kind == Derivative::fine_y) line = work_->corner[lane] % 2;
        return {quad[across ? 2 * line : line], quad[across ? 2 * line + 1 : line + 2]};
    }

    /// Calls visit(lane), in order, for the first of each run of up to four lanes that share their
    /// derivative.
    template <class Visit>
    void for_each_run(Derivative kind, std::size_t lanes, const Visit& visit) {
        if (kind == Derivative::fine_x || kind == Derivative::fine_y) {
            for (std::size_t lane = 0; lane < lanes; ++lane) visit(lane);
            return;
        }
        const auto quad = [&](std::size_t lane) { return std::bit_cast<std::uint32_t>(work_->quad[lane]); };
        for (std::size_t lane = runs_.empty() ? 0 : work_->lanes; lane < work_->lanes; ++lane) {
            if (lane == 0 || quad(lane) != quad(lane - 1) || lane == runs_.back() + 4) runs_.push_back(lane);
        }
        for (std::size_t i = 0; i < runs_.size() && runs_[i] < lanes; ++i) visit(runs_[i]);
    }

    /// Before a read's samples: gives the query its constant operands, and lists the others.
    template <class Operand>
    void prepare(const Read& read, const Operand& operand) {
        varying_ = {};
        for (std::size_t i = 0; i < read.operands.size(); ++i) {
            const Register r = read.operands[i];
            const bool held = std::exchange(in_query_[i], r) == r;
            if (code_[r].op != Op::constant) {
                varying_.push_back(i);
            } else if (!held) {
                *members_[i] = operand(i);
            }
        }
    }

    /// `operand(i)` gives the value of each of its operands. Lanes that are not `needed` copy one that is, so
    /// that they cost nothing. Null if none is.
    template <class Operand>
    const TextureQuery<Real>* query_of(unsigned needed, const Operand& operand) {
        if (needed == 0) return nullptr;
        for (const std::size_t i : varying_) {
            *members_[i] = operand(i);
            if (needed == (1U << width) - 1) continue;
            Lanes<Real> lanes = split(*members_[i]);
            for (std::size_t k = 0; k < width; ++k)
                lanes[k] = lanes[(needed >> k & 1U) != 0 ? k : std::countr_zero(needed)];
            *members_[i] = join<Real>(lanes);
        }
        return &query_;
    }

    static ReadOptions options_of(const Read& read) {
        constexpr std::array kinds{ReadKind::gradients, ReadKind::level, ReadKind::fetch, ReadKind::gather};
        return {kinds[static_cast<std::size_t>(read.kind)],
                read.explicit_gradients,
                read.compares,
                read.has_offset,
                read.component,
                read.channels};
    }

    [[gnu::flatten]] std::array<Real, 4> sample(const Read& read, const TextureQuery<Real>* query) const {
        if (query == nullptr) return {};
        const ShaderSampler& sampler = evaluation_.samplers[read.texture];
        if (read.kind != Read::Kind::query_lod) return sampler.read(options_of(read), *query);
        const auto [level, lod] = sampler.query_lod(*query);
        return {level, lod, level, lod};
    }

    const Evaluation& evaluation_;
    const Program& program_;
    std::span<const Instruction> code_;
    const Lanework* work_ = nullptr;
    Outcome outcome_;

private:
    std::vector<std::uint8_t> taken_;  // For each guard, whether it may hold in some lane.

    std::vector<std::size_t> runs_;  // Found when first needed.

    // Most of a read's operands are the constants that they were in the last one.
    TextureQuery<Real> query_;
    std::array<Real*, read_operands> members_;
    std::array<Register, read_operands> in_query_;
    Few<std::size_t, read_operands> varying_;
};

}  // namespace gt::shader

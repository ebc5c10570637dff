#include "shader/evaluate/any_grouping.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace gt::shader {
namespace {

/// Whether what a stranger brings may decide how long a loop runs.
bool strangers_steer_a_loop(const Program& program) {
    std::vector<bool> follows(program.instructions.size());
    const auto any_follows = [&](std::span<const Register> sources) {
        return std::ranges::any_of(sources, [&](Register r) { return static_cast<bool>(follows[r]); });
    };
    for (bool grew = true; std::exchange(grew, false);) {
        for (Register r = 0; r < follows.size(); ++r) {
            const Instruction& made = program.instructions[r];
            if (made.op != Op::stranger && !follows[made.guard] && !any_follows(made.operands) &&
                !(made.op == Op::read && any_follows(program.reads[made.index].operands)))
                continue;
            if (made.op == Op::repeat) return true;
            const Register changed = made.op == Op::assign ? made.operands[0] : r;
            grew = grew || !follows[changed];
            follows[changed] = true;
        }
    }
    return false;
}

class AnyGrouping final : public Evaluator {
public:
    AnyGrouping(std::unique_ptr<Evaluator> alone, const Evaluation& evaluation, Register first,
                std::string_view isa)
        : bounds_(std::move(alone)),
          trial_{.program = evaluation.program, .samplers = evaluation.samplers},
          exact_(make_evaluator(trial_, isa)),
          first_(first) {
        // One that is far off would make a loop run past the end of what it walks.
        if (!strangers_steer_a_loop(*trial_.program)) distances_.push_back(1 << 20);
    }

    const Outcome& run(const Lanework& work) override {
        outcome_ = bounds_->run(work);
        trial_.strangers = 0;
        const std::vector<ResultRows> alone = exact_->run(work).results;
        for (const int distance : distances_) {
            trial_.strangers = distance;
            const std::vector<ResultRows>& together = exact_->run(work).results;
            for (std::size_t row = 0; row < alone.size(); ++row) {
                ResultRows& bounds = outcome_.results[row];
                for (std::size_t lane = 0; lane < work.pixels; ++lane) {
                    if (together[row].low[lane] == alone[row].low[lane] || std::isinf(bounds.high[lane]))
                        continue;
                    bounds.high[lane] = std::numeric_limits<double>::infinity();
                    bounds.low[lane] = -bounds.high[lane];
                    bounds.cause[lane] = first_;
                }
            }
        }
        return outcome_;
    }

private:
    std::unique_ptr<Evaluator> bounds_;
    Evaluation trial_;
    std::unique_ptr<Evaluator> exact_;
    Register first_;  // Of the subgroup operations.
    std::vector<int> distances_{1, 2};
    Outcome outcome_;
};

}  // namespace

std::unique_ptr<Evaluator> over_any_grouping(std::unique_ptr<Evaluator> alone, const Evaluation& evaluation,
                                             std::string_view isa) {
    const std::vector<Instruction>& code = evaluation.program->instructions;
    const auto first = std::ranges::find(code, Op::stranger, &Instruction::op);
    if (first == code.end()) return alone;
    return std::make_unique<AnyGrouping>(std::move(alone), evaluation,
                                         static_cast<Register>(first - code.begin()), isa);
}

}  // namespace gt::shader

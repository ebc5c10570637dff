#include "shader/evaluate/any_grouping.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gt::shader {
namespace {

class AnyGrouping final : public Evaluator {
public:
    AnyGrouping(std::unique_ptr<Evaluator> alone, const Evaluation& evaluation, Register first,
                std::string_view isa)
        : bounds_(std::move(alone)),
          trial_{.program = evaluation.program, .samplers = evaluation.samplers},
          exact_(make_evaluator(trial_, isa)),
          first_(first) {
        // One that is far off would make a loop run past the end of what it walks.
        if (std::ranges::count(trial_.program->instructions, Op::loop, &Instruction::op) == 0)
            distances_.push_back(1 << 20);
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

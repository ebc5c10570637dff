#include "shader/evaluate/evaluator.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "shader/evaluate/any_grouping.hpp"
#include "shader/evaluate/bounds_machine.hpp"
#include "shader/evaluate/inner_machine.hpp"
#include "shader/program/endless_loop.hpp"

namespace gt::shader {
namespace {

std::unique_ptr<Evaluator> make_machine(const Evaluation& evaluation, [[maybe_unused]] std::string_view isa) {
#ifdef GT_SIMD
    if (isa == "avx2") return evaluator_avx2(evaluation);
    if (isa == "avx512") return evaluator_avx512(evaluation);
#endif
    if (evaluation.bounds) return std::make_unique<BoundsMachine<double>>(evaluation);
    if (evaluation.inner) return std::make_unique<InnerMachine<double>>(evaluation);
    return std::make_unique<ExactMachine<double>>(evaluation);
}

}  // namespace

std::unique_ptr<Evaluator> make_evaluator(const Evaluation& evaluation, std::string_view isa) {
    std::unique_ptr<Evaluator> machine = make_machine(evaluation, isa);
    return evaluation.bounds ? over_any_grouping(std::move(machine), evaluation, isa) : std::move(machine);
}

void refuse_endless_loop(const Program& program, Place place) {
    throw EndlessLoop(
        fmt::format("{}: this loop has not ended after {} iterations, the most that one pixel may run",
                    program.where(place), grouped(limits::shader_iterations)));
}

}  // namespace gt::shader

// Built once for each instruction set; see cmake/InstructionSets.cmake.
#include "core/math/pack.hpp"
#include "shader/evaluate/bounds_machine.hpp"
#include "shader/evaluate/exact_machine.hpp"

namespace gt::shader {

std::unique_ptr<Evaluator> GT_FOR_ISA(evaluator)(const Evaluation& evaluation) {
    if (evaluation.bounds) return std::make_unique<BoundsMachine<Pack>>(evaluation);
    return std::make_unique<ExactMachine<Pack>>(evaluation);
}

}  // namespace gt::shader

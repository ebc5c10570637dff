// Built once for each instruction set; see cmake/InstructionSets.cmake.
#include "core/math/pack.hpp"
#include "core/math/twice.hpp"
#include "shader/evaluate/bounds_machine.hpp"
#include "shader/evaluate/inner_machine.hpp"

namespace gt::shader {

std::unique_ptr<Evaluator> GT_FOR_ISA(evaluator)(const Evaluation& evaluation) {
    if (evaluation.bounds) return std::make_unique<BoundsMachine<Twice<Pack>>>(evaluation);
    if (evaluation.inner) return std::make_unique<InnerMachine<Twice<Pack>>>(evaluation);
    return std::make_unique<ExactMachine<Twice<Pack>>>(evaluation);
}

}  // namespace gt::shader

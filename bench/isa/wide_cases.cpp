// Built once for each instruction set; see cmake/InstructionSets.cmake.
#include "core/math/pack.hpp"

#include "../kernel_cases.hpp"

namespace gt::bench {

std::span<const KernelCase> GT_FOR_ISA(cases)() { return kernel_cases<Pack>; }

}  // namespace gt::bench

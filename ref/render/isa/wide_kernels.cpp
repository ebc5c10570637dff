// Built once for each instruction set; see cmake/InstructionSets.cmake.
#include "core/math/pack.hpp"
#include "core/math/twice.hpp"
#include "render/shade_batch.hpp"

namespace gt {

const Kernels& GT_FOR_ISA(kernels)() {
    static constexpr Kernels kernels{isa_name, shade_unprobed<Twice<Pack>>, shade_unprobed<Interval<Pack>>};
    return kernels;
}

}  // namespace gt

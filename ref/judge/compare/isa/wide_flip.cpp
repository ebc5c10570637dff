// Built once for each instruction set; see cmake/InstructionSets.cmake.
#include "judge/compare/flip_kernel.hpp"

namespace gt {

#ifdef __AVX512F__
void flip_tile_avx512(const FlipInput& input, const FlipTile& tile, Plane& errors) {
#else
void flip_tile_avx2(const FlipInput& input, const FlipTile& tile, Plane& errors) {
#endif
    float_batch::flip_tile(input, tile, errors);
}

}  // namespace gt

#include "judge/compare/flip_tile.hpp"

#include "judge/compare/flip_kernel.hpp"

namespace gt {

void flip_tile(const FlipInput& input, const FlipTile& tile, Plane& errors) {
#ifdef GT_SIMD
    if (input.simd && __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
        flip_tile_avx512(input, tile, errors);
        return;
    }
    if (input.simd && __builtin_cpu_supports("avx2")) {
        flip_tile_avx2(input, tile, errors);
        return;
    }
#endif
    float_batch::flip_tile(input, tile, errors);
}

}  // namespace gt

#include <vector>

#include "render/kernels.hpp"

namespace gt {

std::span<const Kernels* const> available_kernels() {
    static const auto kernels = [] {
        std::vector<const Kernels*> list{&kernels_scalar()};
#ifdef GT_SIMD
        if (__builtin_cpu_supports("avx2")) list.push_back(&kernels_avx2());
        if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
            list.push_back(&kernels_avx512());
        }
#endif
        return list;
    }();
    return kernels;
}

}  // namespace gt

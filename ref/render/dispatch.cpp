#include <algorithm>
#include <cstdlib>
#include <vector>

#include "render/kernels.hpp"
#include "render/render.hpp"

namespace gt {

std::span<const Kernels* const> available_kernels() {
    static const auto kernels = [] {
        std::vector<const Kernels*> list{&kernels_scalar()};
#ifdef GT_SIMD
        if (__builtin_cpu_supports("avx2")) list.push_back(&kernels_avx2());
        // So that one machine can time both.
        const char* widest =
            std::getenv("GROUNDTRUTH_SIMD");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
        if (widest != nullptr && std::string_view(widest) == "avx2") return list;
        if (__builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512vl")) {
            list.push_back(&kernels_avx512());
        }
#endif
        return list;
    }();
    return kernels;
}

const Kernels& chosen_kernels(const RenderOptions& options) {
    const auto kernels = available_kernels();
    return *kernels[options.simd ? std::min(options.widest_kernels, kernels.size() - 1) : 0];
}

}  // namespace gt

#include <benchmark/benchmark.h>

#include "cases.hpp"
#include "kernel_cases.hpp"
#include "render/kernels.hpp"

namespace gt::bench {
namespace {

double random_unit(std::size_t a, std::size_t b) {
    return pcg3d({static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b), 0})[0] * 0x1p-32;
}

void time_case(benchmark::State& state, void (*run)(const CaseInputs&, CaseResults&)) {
    constexpr int side = 256;
    std::vector<Texel> texels(std::size_t{side} * side);
    for (std::size_t i = 0; i < texels.size(); ++i)
        texels[i] = {random_unit(i, 0), random_unit(i, 1), random_unit(i, 2), random_unit(i, 3)};
    const TexturePtr texture =
        make_texture("noise", encode_texels(TexelFormat::rgba8, side, side, texels), false);
    const Tolerances device{.texel_offset = 0.6 / 256, .filter_unorm8 = 1.0 / 255};

    CaseInputs inputs{.sampler = Sampler({texture.get(), &device}, {1, 1})};
    for (std::size_t pixel = 0; pixel < case_pixels; ++pixel) {
        for (std::size_t k = 0; k < inputs.values.size(); ++k)
            inputs.values[k][pixel] = 0.01 + 0.98 * random_unit(pixel, k);
        inputs.values.back()[pixel] = static_cast<double>(pixel) / case_pixels;
    }
    CaseResults results{};
    for ([[maybe_unused]] const auto round : state) {
        run(inputs, results);
        benchmark::DoNotOptimize(results);
    }
    state.counters["pixels"] = benchmark::Counter(case_pixels, benchmark::Counter::kIsIterationInvariantRate);
}

/// For the widest instruction set that frames use on this CPU.
std::span<const KernelCase> simd_cases() {
#ifdef GT_SIMD
    if (available_kernels().back() == &kernels_avx512()) return cases_avx512();
    if (available_kernels().back() == &kernels_avx2()) return cases_avx2();
#endif
    return kernel_cases<double>;
}

}  // namespace

void register_kernel_cases() {
    benchmark::AddCustomContext("simd", std::string(available_kernels().back()->name));
    for (std::size_t i = 0; i < kernel_cases<double>.size(); ++i) {
        const std::string name(kernel_cases<double>[i].kernel);
        benchmark::RegisterBenchmark((name + "/scalar").c_str(), time_case, kernel_cases<double>[i].exact);
        benchmark::RegisterBenchmark((name + "/simd").c_str(), time_case, simd_cases()[i].exact);
        benchmark::RegisterBenchmark((name + "/interval").c_str(), time_case, simd_cases()[i].interval);
    }
}

}  // namespace gt::bench

#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <utility>

#include "render/render.hpp"

namespace gt::bench {

void register_kernel_cases();
void register_frame_cases();
void register_scaling_cases();
void register_process_cases();
void register_compile_cases();

/// A shipped scene at 1920 x 1080.
Scene showcase(const std::string& name);

/// Renders on two threads unless told otherwise.
void time_render(benchmark::State& state, const Scene& scene, std::size_t threads = 2,
                 const RenderOptions& options = {});

/// For work that uses several threads or another process, which is timed by the clock on the wall.
template <class Run>
void register_timed(const std::string& name, Run run) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
    benchmark::RegisterBenchmark(name.c_str(), std::move(run))->UseRealTime()->Unit(benchmark::kMillisecond);
}

}  // namespace gt::bench

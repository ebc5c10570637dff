#pragma once

#include <optional>

#include "app/report/bench_report.hpp"
#include "scene/scene.hpp"

namespace gt::cli {

/// What the scene's shaders execute for each pixel that they draw; none if they draw none. With a built-in
/// material, it is the terrain's two surface functions, and any of `user_passes` in place of ours.
std::optional<BenchCost> cost_of(const Scene& scene, const ShaderPasses& user_passes, bool simd);

}  // namespace gt::cli

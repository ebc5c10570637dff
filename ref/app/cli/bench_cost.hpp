#pragma once

#include <optional>

#include "app/cli/bench_variants.hpp"
#include "app/report/bench_report.hpp"

namespace gt::cli {

/// What a variant's shaders execute for each pixel that they draw; none if they draw none. Of a built-in
/// material, that is the terrain's two surface functions, ours or the user's.
std::optional<BenchCost> cost_of(const Variant& variant, bool simd);

}  // namespace gt::cli

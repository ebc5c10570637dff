#pragma once

#include <array>
#include <span>
#include <string_view>

#include "texture/sampler.hpp"

namespace gt::bench {

inline constexpr std::size_t case_pixels = 128;  // Small enough to stay in the first-level cache.

/// Numbers in [0, 1] for each pixel, and a sampler to read.
struct CaseInputs {
    std::array<std::array<double, case_pixels>, 24> values;
    Sampler sampler;
};

using CaseResults = std::array<double, case_pixels>;

/// One kernel on one number type, over all the inputs.
struct KernelCase {
    std::string_view kernel;
    void (*exact)(const CaseInputs&, CaseResults&);
    void (*interval)(const CaseInputs&, CaseResults&);
};

std::span<const KernelCase> cases_avx2();
std::span<const KernelCase> cases_avx512();

}  // namespace gt::bench

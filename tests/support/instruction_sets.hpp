#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <string>

#include "render/kernels.hpp"

namespace gt::test {

/// The parameter is RenderOptions::widest_kernels. Where the CPU lacks that set, a narrower one would run and
/// prove nothing, so the test skips.
class OnInstructionSet : public testing::TestWithParam<std::size_t> {
protected:
    void SetUp() override {
        if (GetParam() >= available_kernels().size()) GTEST_SKIP() << "this CPU or build lacks it";
    }
};

inline auto wide_instruction_sets() { return testing::Values(std::size_t{1}, std::size_t{2}); }

inline std::string instruction_set_name(const testing::TestParamInfo<std::size_t>& set) {
    return set.param == 1 ? "avx2" : "avx512";
}

}  // namespace gt::test

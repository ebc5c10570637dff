#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <utility>

#include "groundtruth/groundtruth.hpp"

namespace groundtruth {

// NOLINTBEGIN(readability-identifier-naming): GoogleTest's names.

class PassesCheckMatcher {
public:
    using is_gtest_matcher = void;

    PassesCheckMatcher(Scene scene, CheckOptions options)
        : scene_(std::move(scene)), options_(std::move(options)) {}

    /// GoogleTest asks once with no stream and, if that fails, again with one. Only then is a cause sought.
    bool MatchAndExplain(const Frame& capture, std::ostream* explanation) const {
        CheckOptions options = options_;
        options.diagnose = options.diagnose && explanation != nullptr;
        const Result result = check(scene_, capture, options);
        if (explanation != nullptr) *explanation << '\n' << result.text;
        return result.passed();
    }
    static void DescribeTo(std::ostream* out) { *out << "has every pixel within the scene's bounds"; }
    static void DescribeNegationTo(std::ostream* out) { *out << "fails its check, or is inconclusive"; }

private:
    Scene scene_;
    CheckOptions options_;
};

/// EXPECT_THAT(capture, groundtruth::PassesCheck(scene)) fails with the verdict and the diagnosis.
inline testing::Matcher<const Frame&> PassesCheck(Scene scene, CheckOptions options = {}) {
    return PassesCheckMatcher(std::move(scene), std::move(options));
}

inline void PrintTo(const Frame& frame, std::ostream* out) {
    *out << "a frame of " << frame.width() << " x " << frame.height();
}

// NOLINTEND(readability-identifier-naming)

}  // namespace groundtruth

#pragma once

#include <gmock/gmock.h>

#include "explain/lint/lint.hpp"

namespace gt::test {

using testing::HasSubstr;

/// Each test starts from a clean scene and plants one thing.
class LintTest : public testing::Test {
public:
    /// The rules that fire, in order, with spaces between.
    std::string rules() const {
        std::string names;
        for (const LintFinding& finding : lint(loaded)) names += (names.empty() ? "" : " ") + finding.rule;
        return names;
    }

    /// The scene's one finding, which must be of this rule and complete.
    LintFinding only(const std::string& rule) const {
        EXPECT_EQ(rules(), rule);
        const std::vector<LintFinding> findings = lint(loaded);
        LintFinding finding = findings.empty() ? LintFinding{} : findings.front();
        for (const std::string& text : {finding.place, finding.message, finding.unit, finding.fix})
            EXPECT_NE(text, "");
        return finding;
    }

    /// Whether a finding's picture is red at a position from 0 to 1 across it.
    static bool red_at(const LintFinding& finding, double u, double v) {
        const Image picture = finding.picture();
        const std::size_t i =
            picture.index(static_cast<int>(u * picture.width), static_cast<int>(v * picture.height));
        return picture.channels[0].values[i] > picture.channels[1].values[i] + 0.2;
    }

    LoadedScene loaded;
    Scene& scene = loaded.scene;
    Terrain& terrain = scene.terrain;
};

}  // namespace gt::test

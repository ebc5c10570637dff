#include <gmock/gmock.h>

#include "explain/lint/lint.hpp"
#include "support/shader_scene.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// "RULE LINE PIXELS" for each finding on 16 x 8 pixels.
std::vector<std::string> shader_findings(const std::string& body) {
    std::vector<std::string> found;
    const LoadedScene loaded = FlatShaderScene().with("void main() {\n" + body + "\n}");
    for (const LintFinding& finding : lint(loaded)) {
        EXPECT_THAT(finding.file, testing::EndsWith("a.frag"));
        found.push_back(fmt::format("{} {} {:g}", finding.rule, finding.line, finding.size));
    }
    return found;
}

TEST(ShaderRules, ANanIsBlamedOnTheLineThatMakesIt) {
    EXPECT_THAT(shader_findings("float a = sqrt(p.x - 2.0);\no = vec4(a * 2.0);"),
                ElementsAre("not-finite 4 16"));
}

TEST(ShaderRules, EachUndefinedResultIsFoundThoughAClampHidesIt) {
    EXPECT_THAT(shader_findings("float a = pow(p.x - 4.0, 2.0);\nvec3 n = normalize(max(p - 9.0, 0.0));\no = "
                                "vec4(clamp(a + n.x, 0.0, 1.0));"),
                UnorderedElementsAre("undefined-result 4 32", "undefined-result 5 72"));
}

TEST(ShaderRules, ADerivativeIsDivergentOnlyWhereItsQuadParts) {
    EXPECT_THAT(shader_findings("o = vec4(0);\nif (p.x < 5.0) o.x = dFdx(p.x);"),
                ElementsAre("divergent-derivative 5 8"));
    EXPECT_THAT(shader_findings("o = vec4(0);\nif (p.x < 6.0) o.x = dFdx(p.x);"), ElementsAre());
}

TEST(ShaderRules, AHashOfASineIsUnstableAndOneOfIntegersIsNot) {
    EXPECT_THAT(
        shader_findings("float s = sin(dot(p.xz, vec2(12.9898, 78.233)));\no = vec4(fract(s * 43758.5));"),
        ElementsAre("unstable 5 128"));
    EXPECT_THAT(shader_findings("o = vec4(float((uint(p.x) * 747796405u >> 8) & 255u) / 255.0);"),
                ElementsAre());
}

TEST(ShaderRules, WhatABranchGuardsIsClean) {
    EXPECT_THAT(shader_findings("o = vec4(p.x > 2.0 ? sqrt(p.x - 2.0) : 0.0);"), ElementsAre());
}

}  // namespace
}  // namespace gt::test

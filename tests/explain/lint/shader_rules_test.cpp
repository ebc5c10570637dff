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

TEST(ShaderRules, WhatOnlyDirect3d9DefinesIsFoundInItToo) {
    const LoadedScene loaded = FlatShaderScene().load(
        "[terrain.shader]\nfile = '" + to_utf8(source_folder() / "tests/fixtures/effects/root.fx") + "'");
    const std::vector<LintFinding> found = lint(loaded);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].line, 3);
    EXPECT_EQ(found[0].size, 16);
    EXPECT_THAT(found[0].message, testing::HasSubstr("by shader model 4"));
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

TEST(ShaderRules, ADerivativeUnderABranchIsNotTheSameOneBeforeIt) {
    EXPECT_THAT(shader_findings("o = vec4(dFdx(p.x));\nif (p.x < 5.0) o.x += dFdx(p.x);"),
                ElementsAre("divergent-derivative 5 8"));
}

TEST(ShaderRules, ConstantsAndUnsetVariablesAreBlamedOnALine) {
    EXPECT_THAT(shader_findings("const float width = 0.0;\no = vec4(width / (width + width));"),
                ElementsAre("not-finite 5 128"));
    EXPECT_THAT(shader_findings("float wet;\nif (p.x > 4.0) wet = 1.0;\no = vec4(wet);"),
                ElementsAre("undefined-result 6 32"));
}

TEST(ShaderRules, WhatOnlySomeDevicesGetWrongIsFoundOnAny) {
    const auto lines = [](const std::string& body, const std::string& keys = "") {
        std::vector<int> found;
        const std::string head =
            "#extension GL_EXT_nonuniform_qualifier : require\nin vec3 p; out vec4 o; uniform sampler2D "
            "maps[];\n";
        const FlatShaderScene scene;
        scene.write("a.frag", head + "void main() {\n" + body + "\n}");
        for (const LintFinding& finding : lint(scene.load(
                 "[terrain.shader]\nfile = 'a.frag'\nlanguage = 'vulkan'\ninputs = { p = 'position' }\n" +
                 keys)))
            found.push_back(finding.line);
        return found;
    };
    EXPECT_THAT(lines("mediump float x = p.x * 30.0;\no = vec4(x * x);"), ElementsAre(6));
    EXPECT_THAT(lines("mediump float x = p.x * 10.0;\no = vec4(x * x);"), ElementsAre());
    EXPECT_THAT(lines("mediump uint u = uint(gl_FragCoord.x);\no = vec4(u >> 16u);"), ElementsAre(6));
    EXPECT_THAT(lines("mediump uint u = uint(gl_FragCoord.x);\no = vec4(u >> 15u);"), ElementsAre());
    EXPECT_THAT(lines("lowp float x = p.x * 0.2;\no = vec4(x);"), ElementsAre(5));
    EXPECT_THAT(lines("lowp float x = p.x * 0.1;\no = vec4(x);"), ElementsAre());
    const std::string maps = "textures.maps = [[1, 0, 0], [0, 1, 0]]";
    EXPECT_THAT(lines("o = textureLod(maps[int(p.x) / 8], p.xz, 0.0);", maps), ElementsAre(5));
    EXPECT_THAT(lines("o = textureLod(maps[nonuniformEXT(int(p.x) / 8)], p.xz, 0.0);", maps), ElementsAre());
}

TEST(ShaderRules, WhatABranchGuardsIsClean) {
    EXPECT_THAT(shader_findings("o = vec4(p.x > 2.0 ? sqrt(p.x - 2.0) : 0.0);"), ElementsAre());
}

}  // namespace
}  // namespace gt::test

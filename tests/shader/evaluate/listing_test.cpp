#include "shader/program/listing.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "shader/compile/compile.hpp"
#include "shader/program/compare.hpp"
#include "shader/program/lower.hpp"

namespace gt::shader {
namespace {

Program symbolic(const std::string& body) {
    const ShaderModulePtr module = compile_text(
        fmt::format(
            "#version 450\nin vec2 uv; out float o; uniform float gain, bias, table[4]; uniform int n; "
            "uniform sampler2D rock, sand;\nvoid main() {{\n{}\n}}",
            body),
        "t.frag");
    return lower(*module, {}, {.wanted = {{}}, .symbolic = true});
}

bool same_program(const std::string& first, const std::string& second) {
    return !first_difference(symbolic(first), symbolic(second));
}

TEST(Listing, ShowsEachOperationWithItsOperands) {
    EXPECT_EQ(listing(symbolic("o = max(uv.y * gain, 0.0);")),
              "r2 = input uv.1\n"
              "r3 = symbol gain.0\n"
              "r4 = multiply r2 r3\n"
              "r5 = max r4 0\n"
              "result r5\n");
}

TEST(FirstDifference, IgnoresNamesOrderAndDeadCode) {
    EXPECT_TRUE(same_program("float a = uv.x * gain, b = sin(uv.y); o = a + b;",
                             "float unused = cos(bias), q = sin(uv.y); o = q + gain * uv.x;"));
    EXPECT_TRUE(same_program("o = 0; for (int i = 0; i < n; ++i) o += uv.x;",
                             "float s = 0; int k = 0; while (k < n) { s = uv.x + s; k++; } o = s;"));
}

TEST(FirstDifference, SeesWhatOnlySomeBindingsWouldShow) {
    EXPECT_FALSE(same_program("o = uv.x * gain;", "o = uv.x * bias;"));
    EXPECT_FALSE(same_program("o = gain > 0 ? 1 : uv.x;", "o = gain > 0 ? 2 : uv.x;"));
    EXPECT_FALSE(same_program("o = table[n];", "o = table[n + 1];"));
    EXPECT_FALSE(same_program("o = texture(rock, uv).r;", "o = texture(sand, uv).r;"));
    EXPECT_FALSE(same_program("o = texture(rock, uv).r;", "o = texture(rock, uv).g;"));
    EXPECT_FALSE(same_program("o = textureSize(rock, 0).x;", "o = textureSize(rock, 0).y;"));
    EXPECT_FALSE(same_program("o = 0; for (int i = 0; i < n; ++i) o += uv.x;",
                              "o = 0; for (int i = 0; i <= n; ++i) o += uv.x;"));
}

TEST(FirstDifference, NamesTheLineOfEach) {
    const auto difference = first_difference(symbolic("float a = uv.x * 2.0;\no = a + sin(uv.y);"),
                                             symbolic("\nfloat a = uv.x * 3.0;\no = sin(uv.y) + a;"));
    ASSERT_TRUE(difference);
    EXPECT_EQ(difference->first.line, 4U);
    EXPECT_EQ(difference->second.line, 5U);
    EXPECT_EQ(difference->first_does, "2");
    EXPECT_EQ(difference->second_does, "3");
}

}  // namespace
}  // namespace gt::shader

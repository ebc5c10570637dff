#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "shader/evaluate/evaluated.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

double value_of(const std::string& expression, double x, double y = 0, double z = 0) {
    return Evaluated("return float(" + expression + ");")(x, y, z);
}

TEST(ExactValue, IsInDoublePrecisionFromFloatLiterals) {
    EXPECT_EQ(value_of("(x + 1e8) - y", 0.25, 1e8), 0.25);
    EXPECT_EQ(value_of("x * 0.1", 1), double{0.1F});
    EXPECT_EQ(value_of("floor(x / y)", 49, 49), 1);
}

TEST(ExactValue, LibraryFunctionsGiveWorkedValues) {
    EXPECT_EQ(value_of("mod(x, y)", -1.25, 1), 0.75);
    EXPECT_EQ(value_of("roundEven(x) + 10 * roundEven(y)", 2.5, -3.5), -38);
    EXPECT_EQ(value_of("smoothstep(x, y, z)", -2, 2, -1), 0.15625);
    EXPECT_NEAR(value_of("atan(x, y)", -1, -1), -0.75 * std::numbers::pi, 1e-15);
    EXPECT_NEAR(value_of("acos(x)", -0.5), 2 * std::numbers::pi / 3, 1e-15);
    EXPECT_NEAR(value_of("tanh(x)", std::numbers::ln2), 0.6, 1e-15);
    EXPECT_NEAR(value_of("asinh(x)", -0.75), -std::numbers::ln2, 1e-15);
    EXPECT_NEAR(value_of("refract(vec2(x, y), vec2(0, 1), z).y", 0.8, -0.6, 0.75), -0.8, 1e-15);
    EXPECT_EQ(value_of("refract(vec2(x, y), vec2(0, 1), z).y", 0.8, -0.6, 1.5), 0);
    EXPECT_EQ(value_of("cross(vec3(x, y, z), vec3(4, 5, 6)).y", 1, 2, 3), 6);
    EXPECT_TRUE(std::isnan(value_of("pow(x, y)", -1, 2)));
    EXPECT_EQ(value_of("max(sqrt(x), y)", -1, 2), 2);
}

TEST(ExactValue, MatricesAreStoredByColumns) {
    EXPECT_EQ(value_of("(mat2x3(x, 2, 3, 4, 5, 6) * vec2(1, 10)).z", 1), 63);
    EXPECT_EQ(value_of("(vec3(1, 10, 100) * mat2x3(x, 2, 3, 4, 5, 6)).y", 1), 654);
    EXPECT_EQ(value_of("transpose(mat2x3(x, 2, 3, 4, 5, 6))[1][1]", 1), 5);
    EXPECT_EQ(value_of("outerProduct(vec3(x, 2, 3), vec2(5, 7))[1][2]", 1), 21);
    EXPECT_EQ(value_of("determinant(mat3(x, 0, 1, 1, 3, 2, 1, 1, 4))", 2), 18);
    EXPECT_EQ(value_of("inverse(mat2(x, 2, 3, 4))[1][0]", 1), 1.5);
}

TEST(ExactValue, IntegersWrapIn32Bits) {
    EXPECT_EQ(value_of("uint(x) * 747796405u + 2891336453u", 7), (7 * 747796405U + 2891336453U));
    EXPECT_EQ(value_of("int(x) >> 1", -7), -4);
    EXPECT_EQ(value_of("uint(int(x)) >> 28", -7), 15);
    EXPECT_EQ(value_of("int(x) / 2", -7), -3);
    EXPECT_EQ(value_of("bitfieldExtract(int(x), 4, 4)", 0xF0), -1);
    EXPECT_EQ(value_of("bitfieldInsert(uint(x), 5u, 4, 4)", 0xFFF), 0xF5F);
    EXPECT_EQ(value_of("findMSB(int(x)) + 100 * bitCount(int(y))", -9, 7), 303);
    EXPECT_EQ(value_of("floatBitsToUint(x)", -2), 0xC0000000U);
    EXPECT_EQ(value_of("packHalf2x16(vec2(x, y))", 1, -2), 0xC0003C00U);
    EXPECT_EQ(value_of("packUnorm4x8(vec4(x, y, z, 0.2))", 1, -1, 2), 0x33FF00FFU);
    EXPECT_EQ(value_of("unpackSnorm4x8(uint(x)).y", 0x8000), -1);
    EXPECT_EQ(
        Evaluated("uint high, low; umulExtended(uint(x), uint(x), high, low); return float(high);")(0x1p31),
        0x1p30);
}

TEST(ExactValue, EachLaneTakesItsOwnWayThroughALoop) {
    // The steps that the Collatz sequence takes to reach 1.
    Evaluated steps(
        "int n = int(x), i = 0; while (true) { if (n == 1) return float(i); i++; if (n % 2 == 0) { n /= 2; "
        "continue; } n = 3 * n + 1; }");
    Evaluated::Points starts{{{1}, {2}, {3}, {6}, {7}, {27}, {8}, {9}}};
    std::fill(starts.begin() + 8, starts.end(), starts[0]);
    const shader::ResultRows& rows = steps.at(starts);
    EXPECT_THAT(std::span(rows.low).first(8), testing::ElementsAre(0, 1, 7, 8, 16, 111, 3, 19));
}

TEST(ExactValue, NestedLoopsSwapAndBreak) {
    Evaluated f(
        "float a = 1, b = 0, s = 0; for (int i = 0; i < int(x); i++) { float t = a; a = b; b = t;"
        "for (int j = 0; ; j++) { if (j >= i) break; s += a; } } return s + 100 * b;");
    EXPECT_EQ(f(0), 0);
    EXPECT_EQ(f(5), 104);
}

TEST(ExactValue, ASwitchFallsThrough) {
    Evaluated f(
        "float s = 0; switch (int(x)) { case 0: s += 1; case 1: case 2: s += 10; break; default: s += 100; "
        "case -4: s += 1000; } return s;");
    EXPECT_EQ(f(0), 11);
    EXPECT_EQ(f(2), 10);
    EXPECT_EQ(f(3), 1100);
    EXPECT_EQ(f(-4), 1000);
}

TEST(ExactValue, StructsAndArraysTakeDynamicIndices) {
    Evaluated f(
        "S s[3] = S[](S(1, vec2(2, 3)), S(4, vec2(5, 6)), S(7, vec2(8, 9))); s[int(x)].b[int(y)] = "
        "table[int(z)]; return s[1].b.y + s[int(x)].a;",
        false, "scalar", "struct S { float a; vec2 b; }; uniform float table[3] = float[](10, 20, 30);");
    EXPECT_EQ(f(1, 1, 2), 34);
    EXPECT_EQ(f(2, 1, 2), 13);
}

TEST(ExactValue, AnEndlessLoopIsRefusedByItsLine) {
    EXPECT_THAT([] { Evaluated("\nwhile (true) x += 1; return x;"); },
                refuses("t.frag:4: this loop never ends"));
    EXPECT_THAT([] { Evaluated("\n\nwhile (x > 0) x += 1; return x;")(1); },
                refuses("t.frag:5: this loop has not ended after 65,535"));
}

TEST(ExactValue, WhatIsNotEvaluatedIsRefusedByNameAndLine) {
    EXPECT_THAT([] { Evaluated("return float(double(x) * 3.0lf);"); },
                refuses("t.frag:3: we do not evaluate 64-bit"));
    EXPECT_THAT([] { Evaluated("gl_FragDepth = x; return x;"); },
                refuses("t.frag:3: we do not evaluate the built-in output gl_FragDepth"));
    EXPECT_THAT([] { Evaluated("return float(gl_PrimitiveID);"); }, refuses("built-in input gl_PrimitiveID"));
    EXPECT_THAT([] { Evaluated("return float(atomicAdd(n, 1));", false, "scalar", "buffer B { int n; };"); },
                refuses("OpAtomicIAdd"));
}

}  // namespace
}  // namespace gt::test

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "shader/compile/block_bytes.hpp"
#include "shader/evaluate/evaluated.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;

const std::string extensions = R"(
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int only_in_vulkan = 0;
)";

Interval<double> range_of(const std::string& body, std::array<double, 3> centre,
                          std::array<double, 3> error = {}) {
    return Evaluated(body, true, "scalar", extensions).around(centre, error);
}

MATCHER_P3(lies_around, low, high, slack, "") {
    *result_listener << arg.lo << " to " << arg.hi;
    return arg.lo <= low && arg.hi >= high && arg.lo >= low - slack && arg.hi <= high + slack;
}

TEST(Constants, MayBeFoldedInFloat32OrNot) {
    EXPECT_THAT(range_of("return float(int(0.29 * 100.0));", {}), lies_around(28, 29, 0));
    EXPECT_THAT(range_of("const int half_turn = int(degrees(3.1415926535)); return float(half_turn);", {}),
                lies_around(179, 180, 0));
    EXPECT_THAT(range_of("const float a = 10, b = 0.02; return a * b;", {}),
                lies_around(10.0F * 0.02F, 0.2F, 1e-7));
    EXPECT_THAT(range_of("const int n = 3; return float(1) / float(n);", {}),
                lies_around(1 / 3.0, 1 / 3.0F, 1e-6));
    EXPECT_THAT(range_of("const float k = 1.5; const int n = int(2.0 * k); float a[n]; return "
                         "float(a.length()) * (0.1 * 10.0);",
                         {}),
                lies_around(3, 3, 1e-5));
}

TEST(WeightedMeans, LieBetweenTheirTermsHoweverSharpTheWeights) {
    const std::string weights = "float p = pow(x, 36.0), q = pow(y, 36.0);";
    for (const char* mean :
         {"return (0.5 * p + z * q) / (p + q);", "return (z * q + 0.5 * p) * (1.0 / max(p + q, 1e-8));",
          "float sum = 0.5 * p, all = p; if (z > 0.0) { sum += z * q; all += q; } return sum / all;"}) {
        EXPECT_THAT(range_of(weights + mean, {1, 1, 0.52}, {0.1, 0.1}), lies_around(0.5001, 0.5199, 0.0002))
            << mean;
        EXPECT_THAT(range_of(weights + mean, {1.5, 1, 0.9}, {0.05, 0.05}), lies_around(0.5, 0.5, 0.0001))
            << mean;
    }
    const Interval<double> tiny = range_of("return z * x / max(x + y, 0.001);", {1e-25, 0, 1}, {0, 0, 0.5});
    EXPECT_THAT(tiny, lies_around(0.501e-22, 1.499e-22, 1e-24));
    // With a weight of -0.5, it is no mean.
    EXPECT_GT(range_of("return (x * 1.5 + y * z) / (x + y);", {1, -0.5, 1}, {0.1, 0.1}).hi, 2.4);
}

TEST(KeptBits, ComeOutAsTheyWentIn) {
    const std::array<double, 3> at{0.3, -0.7, 5};
    const std::array<double, 3> error{0.01, 0.01, 1};
    EXPECT_THAT(range_of("return unpackHalf2x16(packHalf2x16(vec2(x, y))).x;", at, error),
                lies_around(0.29, 0.31, 0x1p-11));
    EXPECT_THAT(range_of("return unpackHalf2x16(packHalf2x16(vec2(x, y)) >> 16).x;", at, error),
                lies_around(-0.71, -0.69, 0x1p-10));
    EXPECT_THAT(range_of("return unpackUnorm4x8(packUnorm4x8(vec4(z, x, x, z))).y;", at, error),
                lies_around(0.291, 0.309, 0.004));
    EXPECT_EQ(range_of("return float(floatBitsToUint(uintBitsToFloat(0x7FC00000u | uint(z))) & 7u);", at).lo,
              5);
}

TEST(Subgroups, ALoopThatPixelsOnlyShareIsBounded) {
    const std::string head =
        "uint mine = uint(x), all = subgroupBroadcastFirst(subgroupOr(mine)); float sum = 0.0;"
        "while (all != 0u) { int bit = findMSB(all); all &= ~(1u << bit);";
    EXPECT_THAT(range_of(head + "if ((mine & 1u << bit) != 0u) sum += float(bit); } return sum;", {20}),
                lies_around(6, 6, 0));
    EXPECT_TRUE(std::isinf(range_of(head + "sum += float(bit); } return sum;", {20}).hi));
}

TEST(Subgroups, WhatOtherPixelsDecideIsUndefined) {
    for (const char* call : {"subgroupMax(x)", "subgroupMin(int(x)) < -50", "subgroupAdd(1)",
                             "subgroupBroadcastFirst(x)", "subgroupElect()", "gl_SubgroupInvocationID"})
        EXPECT_TRUE(std::isinf(range_of(fmt::format("return float({});", call), {3}).hi)) << call;
    const char* const beside_a_loop = "while (x > 1.0) x /= 2.0; return float(subgroupMax(x) > 100.0);";
    EXPECT_TRUE(std::isinf(range_of(beside_a_loop, {3}).hi));
    EXPECT_EQ(
        Evaluated("return subgroupMax(x) + subgroupExclusiveAdd(y);", false, "scalar", extensions)(3, 4), 3);
}

TEST(ShortNumbers, HaveSixteenBits) {
    const auto exact = [](const std::string& body, double x) {
        return Evaluated(body, false, "scalar", extensions)(x);
    };
    EXPECT_EQ(exact("return float(float16_t(x));", 0.1), 0.0999755859375);
    EXPECT_EQ(exact("return float(int16_t(x) + int16_t(1));", 32767), -32768);
    EXPECT_EQ(exact("return float(packFloat2x16(f16vec2(x, 0)));", 1), 0x3C00);
    EXPECT_EQ(exact("return float(unpackFloat2x16(uint(x)).y);", 0x3C000000), 1);
    EXPECT_THAT(range_of("return float(float16_t(x) + 1.0hf);", {2048}), lies_around(2048, 2050, 2));
    EXPECT_TRUE(std::isinf(range_of("return float(float16_t(x) * float16_t(x));", {256}).hi));
}

TEST(BufferReferences, AreRefusedOnTheirLine) {
    const ShaderModulePtr module = compile_text(R"(#version 450
        #extension GL_EXT_buffer_reference : require
        layout(location = 0) out vec4 o; layout(buffer_reference) buffer Far { vec4 tint; };
        layout(push_constant) uniform Push { Far far; };
        void main() { o = far.tint; })");
    EXPECT_THAT([&] { shader::lower(*module, {}, {.wanted = {{}}}); },
                refuses("shader.frag:5: we do not evaluate buffer references"));
}

TEST(BlockBytes, AreReadByTheShadersOwnLayout) {
    const ShaderModulePtr module = compile_text(R"(#version 450
        struct Item { float gain; uint tint; };
        layout(set = 1, binding = 2, std430) readonly buffer Items { vec3 a; layout(row_major) mat2 m; Item items[]; };
        layout(location = 0) out vec4 o;
        void main() { o = vec4(items[1].tint & 0xFFu, m[0][1], a.z, items.length()); })");
    const std::array<float, 12> words{1,  2,  3,   0, 10,   11,
                                      12, 13, 0.5, 0, 0.25, std::bit_cast<float>(0x203F807FU)};
    std::vector<std::uint8_t> bytes(sizeof words);
    std::memcpy(bytes.data(), words.data(), sizeof words);
    EXPECT_FALSE(numbers_in_block(*module, "Other", bytes));
    EXPECT_EQ(numbers_in_block(*module, "set1_binding2", bytes), numbers_in_block(*module, "Items", bytes));
    const auto numbers = numbers_in_block(*module, "Items", bytes).value();
    const shader::Program program =
        shader::lower(*module, {.numbers = {numbers.begin(), numbers.end()}}, {.wanted = {{}}});
    std::vector<double> result;
    for (const shader::Register r : program.results[0]) result.push_back(program.instructions[r].value);
    EXPECT_THAT(result, ElementsAre(0x7F, 12, 3, 2));
}

TEST(LongArrays, TakeAFewOperationsForEachElement) {
    const ShaderModulePtr module = compile_text(R"(#version 330
        in vec2 uv; out float o;
        void main() { float table[3000]; for (int i = 0; i < 3000; ++i) table[i] = uv.y + float(i); o = table[int(uv.x)]; })");
    const shader::Program program = shader::lower(*module, {}, {.wanted = {{}}});
    EXPECT_EQ(std::ranges::count(program.instructions, shader::Op::loop, &shader::Instruction::op), 0);
    EXPECT_LT(program.instructions.size(), 5 * 3000);
}

}  // namespace
}  // namespace gt::test

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "render/kernels.hpp"
#include "shader/evaluate/evaluated.hpp"

namespace gt::test {
namespace {

Interval<double> bounds_of(const std::string& body, std::array<double, 3> centre,
                           std::array<double, 3> error = {}) {
    return Evaluated(body, true).around(centre, error);
}

bool is_undefined(const Interval<double>& x) { return std::isinf(x.lo) && std::isinf(x.hi); }

/// Boxes of every size, often with an end or their middle at 0 or 1, where functions have their edges.
struct RandomBoxes {
    std::mt19937 random{20'260'001};
    Evaluated::Points centres{}, errors{};

    double unit() { return std::uniform_real_distribution(-1.0, 1.0)(random); }
    void next() {
        for (std::size_t i = 0; i < 3 * Evaluated::lanes; ++i) {
            const double error = random() % 4 == 0 ? 0 : std::ldexp(1.0, -static_cast<int>(random() % 14));
            const std::array near_edge{0.0, error, -error, 1.0, 1 - error, -1.0};
            errors[i / 3][i % 3] = error;
            centres[i / 3][i % 3] = random() % 4 == 0
                                        ? near_edge[random() % 6]
                                        : static_cast<float>(unit() * (random() % 2 == 0 ? 1 : 6));
        }
    }
    Evaluated::Points inside() {
        Evaluated::Points points = centres;
        for (std::size_t i = 0; i < 3 * Evaluated::lanes; ++i)
            points[i / 3][i % 3] += errors[i / 3][i % 3] * std::clamp(1.5 * unit(), -1.0, 1.0);
        return points;
    }
};

class EachOperation : public testing::TestWithParam<const char*> {};

TEST_P(EachOperation, BoundsHoldEveryPointAndHaveTheSameBitsAtEachWidth) {
    // Subtracting x again tests the form, and not only the range beside it.
    for (const std::string rest : {"", " - 0.5 * x + 0.25 * y"}) {
        const std::string body = fmt::format("return float({}){};", GetParam(), rest);
        Evaluated exact(body);
        Evaluated wide_exact(body, false, available_kernels().back()->name);
        Evaluated bounds(body, true);
        Evaluated wide_bounds(body, true, available_kernels().back()->name);
        RandomBoxes boxes;
        int narrow = 0;
        for (int round = 0; round < 150; ++round) {
            boxes.next();
            const shader::ResultRows& range = bounds.at(boxes.centres, boxes.errors);
            const shader::ResultRows& wide_range = wide_bounds.at(boxes.centres, boxes.errors);
            for (std::size_t i = 0; i < Evaluated::lanes; ++i) {
                ASSERT_EQ(range.low[i], wide_range.low[i]);
                ASSERT_EQ(range.high[i], wide_range.high[i]);
                narrow += range.high[i] - range.low[i] < 0.01 ? 1 : 0;
            }
            for (int sample = 0; sample < 6; ++sample) {
                const Evaluated::Points points = boxes.inside();
                const shader::Row& values = exact.at(points).low;
                const shader::Row& wide_values = wide_exact.at(points).low;
                for (std::size_t i = 0; i < Evaluated::lanes; ++i) {
                    ASSERT_TRUE(values[i] == wide_values[i] ||
                                (std::isnan(values[i]) && std::isnan(wide_values[i])));
                    const bool inside =
                        std::isfinite(values[i]) && values[i] >= range.low[i] && values[i] <= range.high[i];
                    ASSERT_TRUE(inside || is_undefined({range.low[i], range.high[i]}))
                        << body << " at " << testing::PrintToString(points[i]) << " is " << values[i]
                        << ", not in " << range.low[i] << " to " << range.high[i];
                }
            }
        }
        EXPECT_GT(narrow, 40) << body << ": bounds that are always wide would hold anything";
    }
}

INSTANTIATE_TEST_SUITE_P(
    Bounds, EachOperation,
    testing::Values("x + y - z", "x * y + z * x", "(x - y) * (x - y)", "x / y", "x * x / (x * x + y * y)",
                    "sqrt(x)", "inversesqrt(x + y)", "exp2(x * y)", "log(x) + log2(abs(y))", "pow(x, y)",
                    "pow(abs(x), 0.45) + pow(max(y, 0.0), 5.0)", "sin(3.0 * x) * cos(y)", "tan(x)",
                    "asin(x) + acos(y)", "atan(x, y) + atan(z)", "tanh(x) + asinh(y)", "mix(x, y, z)",
                    "smoothstep(x, x + 2.0, z)", "abs(-x) * sign(y)", "min(x, y) - max(x, z)",
                    "clamp(x, -1.0, y)", "floor(x) + ceil(y) + trunc(z)", "round(x) + roundEven(y)",
                    "fract(x) * y + z", "mod(x, y)", "step(x, y) + float(x <= z) + float(y == z)",
                    "x > y ? x * z : y + 4.0", "(x > y ? 4.0 : 1.0) * z + (y > z ? 0.0 : 8.0)",
                    "normalize(vec3(x, y, z)).x", "length(vec2(x, y))", "vec4(x, y, z, 2.0)[int(abs(x))]",
                    "vec3(x, y, z)[(x > y ? 0 : 2)]", "int(x * 4.0) / int(y + 7.0) + (int(z * 9.0) & 5)",
                    "(uint(abs(x) * 40.0) >> 2) % 3u", "uintBitsToFloat(floatBitsToUint(x))",
                    "unpackUnorm4x8(packUnorm4x8(vec4(x, y, z, 0))).y", "frexp(x, exponent)"));

TEST(Bounds, AWeightsErrorCancelsInAWeightedMean) {
    // With plain intervals, the winner's weight could be anything from 0 to 0.017.
    const Interval<double> mean = bounds_of(
        "float top = max(x, y); float a = max(x - top + 0.001, 0.0), b = max(y - top + 0.001, 0.0);"
        "return (a * z + b * 0.25) / (a + b);",
        {0.7, 0.4, 0.5}, {0.008, 0.008, 0.002});
    EXPECT_LE(mean.lo, 0.498);
    EXPECT_GE(mean.hi, 0.502);
    EXPECT_LT(mean.hi - mean.lo, 0.0041);
}

TEST(Bounds, HoldEveryOrderOfASum) {
    const Interval<double> sum = bounds_of("return x + y + z;", {1e8, -1e8, 1});
    EXPECT_LE(sum.lo, 1e8F + (-1e8F + 1.0F));
    EXPECT_GE(sum.hi, 1);
}

TEST(Bounds, HoldAFusedAndAnUnfusedProduct) {
    const float x = 1 + 0x1p-12F;
    const Interval<double> rest = bounds_of("return x * y - z;", {x, x, 1 + 0x1p-11});
    EXPECT_LE(rest.lo, 0);
    EXPECT_GE(rest.hi, 0x1p-24);
    EXPECT_LT(rest.hi - rest.lo, 1e-6);
}

TEST(Bounds, AreExactWhereFloat32Is) {
    const Interval<double> checker =
        bounds_of("return mod(floor(x) + floor(y), 2.0);", {3.5, 5.5}, {0.1, 0.1});
    EXPECT_EQ(checker.lo, 0);
    EXPECT_EQ(checker.hi, 0);
    EXPECT_EQ(
        bounds_of("float w = x * y; return step(max(w, z), w);", {0.7, 0.9, 0.1}, {0.01, 0.01, 0.01}).lo, 1);
}

TEST(Bounds, AnUndefinedResultStaysSoUntilABranchLeavesItOut) {
    EXPECT_TRUE(is_undefined(bounds_of("return clamp(x / y, 0.0, 1.0);", {1, 0})));
    EXPECT_TRUE(is_undefined(bounds_of("return 0.0 * log(x);", {-1})));
    EXPECT_TRUE(is_undefined(bounds_of("return sqrt(x);", {0.001}, {0.002})));
    EXPECT_TRUE(is_undefined(bounds_of("float a; if (x > 0.0) a = 1.0; return a;", {-1})));
    EXPECT_TRUE(is_undefined(bounds_of("return float(1 << int(x));", {32})));
    EXPECT_TRUE(is_undefined(bounds_of("while (y < sqrt(x)) y += 1.0; return y;", {-1, 5})));
    EXPECT_EQ(bounds_of("if (x > 0.0) return log(x); return 7.0;", {-1}, {0.5}).hi, 7);
}

TEST(Bounds, ASureSecondOperandDecidesAShortCircuit) {
    EXPECT_EQ(
        bounds_of("vec3 n = vec3(x, y, z); return float(n.x < n.y && n.x < n.z);", {1, 1, 0}, {0.1, 0.1}).hi,
        0);
    EXPECT_EQ(
        bounds_of("vec3 n = vec3(x, y, z); return float(n.x < n.y || n.x > n.z);", {1, 1, 0}, {0.1, 0.1}).lo,
        1);
}

TEST(Bounds, ADominantWeightsShareIsNearlyOne) {
    // The share runs from 0.5 / 0.51 to 1.5 / 1.51; plain intervals give 0.33 to 2.9.
    const Interval<double> share = bounds_of("return x / (x + 0.01);", {1}, {0.5});
    EXPECT_GT(share.lo, 0.97);
    EXPECT_LT(share.hi, 1.01);
}

TEST(Bounds, AMeanOfEqualValuesIsThatValueWhateverItsWeights) {
    const Interval<double> mean =
        bounds_of("float s = x + y; return x / s * z + y / s * z;", {1, 1, 0.75}, {0.5, 0.5});
    EXPECT_LT(mean.lo, 0.75);
    EXPECT_GT(mean.hi, 0.75);
    EXPECT_LT(mean.hi - mean.lo, 1e-5);
}

TEST(Bounds, AllowForADriversOwnFoldingOfConstants) {
    const Interval<double> angle = bounds_of("const float k = 0.5; return asin(k);", {});
    EXPECT_LT(angle.lo, std::asin(0.5) - 1e-5);
    EXPECT_GT(angle.hi, std::asin(0.5) + 1e-5);
    EXPECT_TRUE(is_undefined(bounds_of("return float(3 / (2 - 2));", {})));
    EXPECT_EQ(bounds_of("float a[6 / (1 + 2)]; return float(a.length() / (1 + 1));", {}).hi, 1);
}

TEST(Bounds, ALoopThatMayEndAtEitherOfTwoIterationsGivesBoth) {
    const Interval<double> count =
        bounds_of("float n = 0; while (x < 10.0) { x += 1.0; n += 1.0; } return n;", {7}, {0.01});
    EXPECT_EQ(count.lo, 3);
    EXPECT_EQ(count.hi, 4);
    EXPECT_TRUE(is_undefined(bounds_of("float n = 0; while (x > 0.0) n += 1.0; return n;", {0}, {0.01})));
}

TEST(Bounds, AHashOfASineHasNone) {
    const Interval<double> hash = bounds_of("return fract(sin(x) * 43758.5);", {12});
    EXPECT_EQ(hash.lo, 0);
    EXPECT_EQ(hash.hi, 1);
}

}  // namespace
}  // namespace gt::test

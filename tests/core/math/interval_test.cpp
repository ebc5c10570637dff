#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/math/probe.hpp"
#include "render/shade/biplanar.hpp"
#include "render/shade/height_fade.hpp"
#include "render/shade/height_splat.hpp"
#include "render/shade/layer_blend.hpp"
#include "render/shade/lighting.hpp"
#include "render/shade/macrotexture.hpp"
#include "render/shade/noise.hpp"
#include "render/shade/normals.hpp"
#include "render/shade/splat_lerp.hpp"
#include "render/shade/water.hpp"

// IntervalContainsEveryPointResult, for each operation and each kernel. RapidCheck prints its seed.
namespace gt {
namespace {

using Range = Interval<double>;

double pick_share() { return *rc::gen::resize(100, rc::gen::inRange(0, 1001)) / 1000.0; }

/// Runs f on N random intervals within [low, high], and on points in them: their ends, and between.
template <std::size_t N, class F>
void contains(double low, double high, const F& f) {
    const double widest = *rc::gen::element(0.0, 0.01, 0.2, 1.0) * (high - low);
    std::array<Range, N> ranges;
    for (Range& range : ranges) {
        const double centre = mix(low, high, pick_share());
        range = clamp(give_or_take(Range(centre), widest * pick_share()), low, high);
    }
    const auto bounds = f(ranges);
    for (int trial = 0; trial < 6; ++trial) {
        std::array<double, N> points{};
        for (std::size_t i = 0; i < N; ++i) {
            const double t = trial < 4 ? *rc::gen::element(0.0, 1.0) : pick_share();
            points[i] = clamp(mix(ranges[i].lo, ranges[i].hi, t), ranges[i].lo, ranges[i].hi);
        }
        const auto values = f(points);
        for (std::size_t i = 0; i < values.size(); ++i) {
            const double rounding = 1e-11 * (1 + abs(values[i]));  // Ends are not rounded outwards.
            RC_ASSERT(values[i] >= bounds[i].lo - rounding);
            RC_ASSERT(values[i] <= bounds[i].hi + rounding);
        }
    }
}

template <class Space, class Real, std::size_t N>
Vec3<Real, Space> vector_at(const std::array<Real, N>& x, std::size_t i) {
    return {x[i], x[i + 1], x[i + 2]};
}

template <class Real, class Space>
std::array<Real, 3> listed(const Vec3<Real, Space>& v) {
    return {v.x, v.y, v.z};
}

template <class Real, std::size_t N>
PerLayer<Real> layers_at(const std::array<Real, N>& x, std::size_t first, std::size_t count) {
    PerLayer<Real> layers;
    for (std::size_t i = 0; i < count; ++i) layers.push_back(x[first + i]);
    return layers;
}

RC_GTEST_PROP(IntervalContains, Arithmetic, ()) {
    contains<3>(-2, 2, [](const auto& x) {
        const auto& [a, b, c] = x;
        return std::array{a + b,
                          a - b,
                          -a,
                          a * b,
                          a * -3.0,
                          a / 7.0,
                          a / (b + 2.5),
                          a / (b - 2.5),
                          min(a, b),
                          max(a, b),
                          abs(a),
                          floor(a),
                          square(a),
                          hump(a),
                          mix(a, b, c),
                          saturate(a),
                          smoothstep(a),
                          fraction(a),
                          exp2(a),
                          power(a, 0.6),
                          log2(a + 2.1),
                          sqrt(a + 2.0),
                          select(a < b, b, c),
                          select(a > b && !(b > c), a, c),
                          select(a > b || b > c, a, c)};
    });
}

RC_GTEST_PROP(IntervalContains, Encodings, ()) {
    contains<1>(-0.1, 1.1, [](const auto& x) {
        return std::array{srgb_to_linear(x[0]), linear_to_srgb(x[0]), quantize(x[0], 255, 0.5),
                          quantize(x[0], 65535, 0.6)};
    });
}

RC_GTEST_PROP(IntervalContains, Directions, ()) {
    contains<6>(-1, 1, [](const auto& x) { return listed(normalize(vector_at<World>(x, 0))); });
    contains<6>(-0.999, 1, [](const auto& x) {
        return std::array{Direction(normalize(vector_at<World>(x, 0))).dot(vector_at<World>(x, 3))};
    });
    contains<4>(-1, 1, [](const auto& x) {
        return listed(combine_normals(upright_normal(x[0], x[1]), upright_normal(x[2], x[3])));
    });
    contains<5>(0.05, 1, [](const auto& x) {
        return listed(landscape_frame(vector_at<Ground>(x, 0)).apply(decode_rg_normal(x[3], x[4], true)));
    });
}

RC_GTEST_PROP(IntervalContains, HeightSplat, ()) {
    const double transition = *rc::gen::element(0.001, 0.05, 0.3, 1.5);
    contains<23>(0, *rc::gen::element(0.2, 1.0), [&](const auto& x) {
        const auto mixture = height_splat(layers_at(x, 7, 8), mask_weights(layers_at(x, 0, 7)),
                                          terrain400_splat(transition), NoProbe{});
        return std::array{
            mixture.shares()[0], mixture.shares()[3], mixture.mean([&](std::size_t i) { return x[15 + i]; }),
            unity_height_splat(layers_at(x, 0, 4), layers_at(x, 4, 4), transition, NoProbe{})[1]};
    });
}

RC_GTEST_PROP(IntervalContains, Stacking, ()) {
    contains<7>(0, 1, [](const auto& x) {
        const auto normal = stack_normal(normalize(vector_at<Tangent>(x, 0)), vector_at<Tangent>(x, 3), x[6]);
        return std::array{splat_lerp(x[0], x[1], 0.1, 0.6),
                          side_share(vector_at<Map>(x, 0)),
                          normal.x,
                          normal.z,
                          height_layer_factor(x[0], x[1]),
                          apply_macrotexture(vector_at<Colour>(x, 0), vector_at<Colour>(x, 3), x[6], 2).y};
    });
}

RC_GTEST_PROP(IntervalContains, BiplanarWeights, ()) {
    contains<3>(-1, 1, [](const auto& x) { return biplanar_weights(vector_at<Map>(x, 0), 8); });
    contains<3>(0.55, 0.6, [](const auto& x) { return biplanar_weights(vector_at<Map>(x, 0), 4); });
}

RC_GTEST_PROP(IntervalContains, FadeAndNoise, ()) {
    contains<4>(-2, 2, [](const auto& x) {
        const auto mask = height_fade(x[3], -0.5, 2);
        const auto noise = gradient_noise(vector_at<World>(x, 0));
        return std::array{noise, dither_fade(mask, noise_gate(mask), noise, 0.6)};
    });
}

RC_GTEST_PROP(IntervalContains, Light, ()) {
    const Sun sun{normalize(Vec3d{0.5, 0.6, 0.4}), {1, 0.9, 0.8}, 1.5, {0.2, 0.2, 0.3}, {0.1, 0.1, 0.1}};
    contains<11>(0.01, 1, [&]<class Real>(const std::array<Real, 11>& x) {
        const Surface<Real, World> surface{vector_at<Colour>(x, 0), normalize(vector_at<World>(x, 3)), x[6]};
        const Exposure<Real> exposure{normalize(vector_at<World>(x, 7)), x[10], x[0], x[1]};
        const auto ramp = [](const Real& t) { return std::array{t, 1.0 - t, Real(0.5), t}; };
        return std::array{game_lighting(surface, exposure, sun, NoProbe{}).x,
                          default_lit(surface, exposure, sun, NoProbe{}).y,
                          apply_water(surface.colour, x[3], x[4], x[5], 1.5, ramp).x,
                          apply_water(surface.colour, x[3], x[4], x[5], 2.2, ramp).y,
                          submersion(x[0], x[1], 0.5, 100).underwater,
                          fog_clearness(x[0], 0.2, 0.7)};
    });
}

TEST(Mixture, BoundsOfAMeanAreReachedAtCornersOfTheBox) {
    const Mixture<Range> mixture(PerLayer<Range>{{1.0, 3.0}, {1.0, 2.0}, {0.0, 1.0}});
    const std::array<Range, 3> values{0.0, 1.0, 0.9};
    const Range mean = mixture.mean([&](std::size_t i) { return values[i]; });
    EXPECT_DOUBLE_EQ(mean.lo, 1.0 / 4);  // Weights 3, 1, 0.
    EXPECT_DOUBLE_EQ(mean.hi, 2.9 / 4);  // Weights 1, 2, 1.
}

TEST(Quantize, AllowsTheNeighbouringCodeOnlyNearATie) {
    EXPECT_DOUBLE_EQ(quantize(Range(100.45 / 255), 255, 0.6).hi, 101.0 / 255);
    EXPECT_DOUBLE_EQ(quantize(Range(100.35 / 255), 255, 0.6).hi, 100.0 / 255);
    EXPECT_DOUBLE_EQ(quantize(Range(100.35 / 255), 255, 0.6).lo, 100.0 / 255);
}

}  // namespace
}  // namespace gt

#include "texture/shader_sampler.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "wide_reads.hpp"

namespace gt {
namespace {

using Bound = Interval<double>;
using Four = std::array<double, 4>;
constexpr double endless = std::numeric_limits<double>::infinity();

/// Red holds the codes, and green 255 less them.
TexturePtr coded(int width, int height, const std::vector<int>& codes,
                 TexelFormat format = TexelFormat::rgba8, bool srgb = false) {
    std::vector<Texel> values;
    values.reserve(codes.size());
    for (const int code : codes) values.push_back({code / 255.0, 1 - code / 255.0, 0, 1});
    return make_texture("coded", encode_texels(format, width, height, values), srgb);
}

ShaderSampler sampler_of(const TextureBinding& binding, bool integer = false) {
    return {binding, binding.sampler, integer, {}};
}

double red_at(const TextureBinding& binding, const Four& at, double level = 0) {
    return 255 * sampler_of(binding).read<double>({ReadKind::level}, {.at = at, .lod = level})[0];
}

TEST(ShaderSampler, ABorderHasOnlyTheFormatsChannels) {
    const auto outside = [](TexelFormat format) {
        TextureBinding binding{.slices = {coded(4, 4, std::vector(16, 10), format)}};
        binding.sampler.address = {Address::border, Address::border};
        binding.sampler.border = {1, 1, 1, 0};
        return sampler_of(binding).read<double>({ReadKind::level}, {.at = {3, 3}});
    };
    EXPECT_EQ(outside(TexelFormat::rgba8), (Four{1, 1, 1, 0}));
    EXPECT_EQ(outside(TexelFormat::bc5), (Four{1, 1, 0, 1}));
    EXPECT_EQ(outside(TexelFormat::bc4), (Four{1, 0, 0, 1}));
}

TEST(ShaderSampler, EachAxisHasItsOwnAddressMode) {
    TextureBinding binding{.slices = {coded(4, 1, {10, 20, 30, 40})}};
    binding.sampler.border = {1, 0, 0, 0};
    const auto at = [&](Address u, Address v, double x, double y) {
        binding.sampler.address = {u, v};
        return red_at(binding, {x, y});
    };
    EXPECT_DOUBLE_EQ(at(Address::wrap, Address::border, 1.375, 0.5), 20);
    EXPECT_DOUBLE_EQ(at(Address::clamp, Address::wrap, 1.375, 0.5), 40);
    EXPECT_DOUBLE_EQ(at(Address::mirror, Address::wrap, 1.375, 0.5), 30);
    EXPECT_DOUBLE_EQ(at(Address::mirror, Address::border, -0.25, 0.5), 15);
    EXPECT_DOUBLE_EQ(at(Address::border, Address::wrap, 1, 7), (40 + 255) / 2.0);
    EXPECT_DOUBLE_EQ(at(Address::wrap, Address::border, 0.125, 2), 255);
}

TEST(ShaderSampler, BiasesAddAndThenTheSamplersLimitsApply) {
    TextureBinding binding{.slices = {coded(4, 1, {0, 40, 80, 200})}};  // Then 20 and 140, then 80.
    const TextureQuery<double> query{.at = {0.125, 0.5}, .ddx = {0.25}, .lod = 0.5};
    const auto read = [&] { return 255 * sampler_of(binding).read({}, query)[0]; };
    binding.sampler.address = {Address::clamp};
    EXPECT_DOUBLE_EQ(read(), 10);
    binding.sampler.lod_bias = 1;
    EXPECT_DOUBLE_EQ(read(), 50);
    binding.sampler.max_lod = 0.25;
    EXPECT_DOUBLE_EQ(read(), 5);
    EXPECT_EQ(sampler_of(binding).query_lod(query), (std::array{0.25, 1.0}));
    binding.sampler.mips = false;
    EXPECT_DOUBLE_EQ(read(), 0);
}

TEST(ShaderSampler, MagnifiesWithItsOwnFilter) {
    TextureBinding binding{.slices = {coded(2, 1, {0, 100})}};
    binding.sampler.magnify_linear = false;
    EXPECT_DOUBLE_EQ(red_at(binding, {0.375, 0.5}, 0), 0);
    EXPECT_DOUBLE_EQ(red_at(binding, {0.375, 0.5}, 0.5), (25 + 50) / 2.0);
}

TEST(ShaderSampler, AnArrayRoundsItsLayerToEvenAndClampsIt) {
    const TextureBinding binding{TextureShape::array, {coded(1, 1, {1}), coded(1, 1, {2}), coded(1, 1, {3})}};
    for (const auto& [layer, code] : {std::pair{-4.0, 1}, {0.5, 1}, {0.6, 2}, {1.5, 3}, {9.0, 3}})
        EXPECT_DOUBLE_EQ(red_at(binding, {0, 0, 0, layer}), code);
    EXPECT_EQ(sampler_of(binding).size(0), (std::array{1, 1, 3, 1}));
}

TEST(ShaderSampler, AVolumesLevelsHalveItsDepthToo) {
    const TextureBinding binding{
        TextureShape::volume,
        {coded(2, 1, {0, 8}), coded(2, 1, {16, 40}), coded(2, 1, {80, 80}), coded(2, 1, {80, 80})}};
    EXPECT_DOUBLE_EQ(red_at(binding, {0.75, 0.5, 0.25}), 24);
    EXPECT_DOUBLE_EQ(red_at(binding, {0.25, 0.5, 0}), 40);  // Wraps to the last slice.
    EXPECT_DOUBLE_EQ(red_at(binding, {0.75, 0.5, 0.25}, 1), 16);
    EXPECT_DOUBLE_EQ(red_at(binding, {0.75, 0.5, 0.25}, 2), 48);
    EXPECT_EQ(sampler_of(binding).size(1), (std::array{1, 1, 2, 3}));
    EXPECT_DOUBLE_EQ(sampler_of(binding).query_lod<double>({.ddy = {0, 0, 0.5}})[1], 1);
}

TextureBinding numbered_cube() {
    TextureBinding cube{TextureShape::cube};
    for (int first = 0; first < 240; first += 40)
        cube.slices.push_back(coded(2, 2, {first, first + 3, first + 9, first + 27}));
    return cube;
}

TEST(ShaderSampler, ACubesFacesLieAsInTheSpecification) {
    const TextureBinding cube = numbered_cube();
    const std::array<Four, 6> top_right{
        {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}}};
    for (int face = 0; face < 6; ++face) EXPECT_DOUBLE_EQ(red_at(cube, top_right[face]), 40 * face + 3);
    EXPECT_DOUBLE_EQ(red_at(cube, {2, 1, 2}), (0 + 163) / 2.0);
    EXPECT_DOUBLE_EQ(red_at(cube, {1, 1, 1}), (0 + 107 + 163) / 3.0);
    EXPECT_DOUBLE_EQ(sampler_of(cube).query_lod<double>({.at = {0, 0, 4}, .ddx = {8}})[1], 1);
}

TEST(ShaderSampler, ACubeHasNoSeams) {
    const TextureBinding cube = numbered_cube();
    for (std::size_t along = 0; along < 3; ++along) {
        for (int edge = 0; edge < 4; ++edge) {
            Four here{};
            here[along] = 0.8;
            here[(along + 1) % 3] = edge % 2 == 0 ? 1 : -1;
            here[(along + 2) % 3] = edge < 2 ? 1 : -1;
            Four there = here;
            here[(along + 1) % 3] *= 1 + 1e-9;
            there[(along + 2) % 3] *= 1 + 1e-9;
            EXPECT_NEAR(red_at(cube, here), red_at(cube, there), 1e-6);
        }
    }
}

TEST(ShaderSampler, FetchesAndGathersIntegerCodes) {
    const TextureBinding binding{.slices = {coded(2, 2, {1, 2, 3, 4})}, .swizzle = {1, 0, 2, 3}};
    const ShaderSampler sampler = sampler_of(binding, true);
    EXPECT_EQ(sampler.read<double>({ReadKind::fetch}, {.at = {1, 0}}), (Four{253, 2, 0, 255}));
    EXPECT_EQ(
        sampler.read<double>({.kind = ReadKind::fetch, .offset = true}, {.at = {1, 0}, .offset = {-1, 1}})[1],
        3);
    EXPECT_EQ(sampler.read<double>({ReadKind::fetch}, {.at = {2, 0}}), Four{});
    EXPECT_EQ(sampler.read<Bound>({ReadKind::fetch}, {.at = {Bound(1, 2), 0.0}})[0].hi, endless);
    EXPECT_EQ(sampler.read<double>({.kind = ReadKind::gather, .component = 1}, {.at = {0.5, 0.5}}),
              (Four{3, 4, 2, 1}));
    EXPECT_EQ(sampler.read<double>({ReadKind::level}, {.at = {0.49, 0.51}})[1], 3);
}

TEST(ShaderSampler, AnOffsetCountsTexelsOfTheLevelRead) {
    const ShaderSampler sampler = sampler_of({.slices = {coded(4, 1, {0, 40, 80, 200})}});
    const TextureQuery<double> query{.at = {0.25, 0.5}, .lod = 1, .offset = {1}};
    EXPECT_DOUBLE_EQ(255 * sampler.read({.kind = ReadKind::level, .offset = true}, query)[0], 140);
}

TEST(ShaderSampler, ComparesDepthsBeforeFiltering) {
    TextureBinding binding{.slices = {coded(2, 1, {51, 204})}};
    const auto lit = [&](Comparison comparison, double reference) {
        binding.sampler.comparison = comparison;
        return sampler_of(binding).read<double>({.kind = ReadKind::level, .compare = true},
                                                {.at = {0.375, 0.5}, .reference = reference})[0];
    };
    EXPECT_EQ(lit(Comparison::less, 0.5), 0.25);
    EXPECT_EQ(lit(Comparison::greater, 0.5), 0.75);
    EXPECT_EQ(lit(Comparison::less_equal, 0.2), 1);
    EXPECT_EQ(lit(Comparison::not_equal, 0.2), 0.25);
    EXPECT_EQ(lit(Comparison::never, 0.2), 0);
}

/// Texel x holds x, but the last is unknown.
class Ramp : public TexelSource {
public:
    Pixel size() const override { return {4, 1}; }
    std::array<Bound, 4> texel(int x, int /*y*/) const override {
        return {x < 3 ? Bound(x) : Bound(-endless, endless), 1.0, 0.0, 0.0};
    }
    bool is_wide() const override { return true; }
};

TEST(ShaderSampler, ReadsASourceAndKeepsItsUnknownsUnknown) {
    const Ramp ramp;
    const ShaderSampler sampler({}, {}, false, {}, &ramp);
    EXPECT_EQ(sampler.read<double>({}, {.at = {0.5, 0.5}})[0], 1.5);
    EXPECT_NEAR(sampler.read<Bound>({}, {.at = {0.5, 0.5}})[0].hi, 1.5, 1e-6);
    const auto beside = sampler.read<Bound>({}, {.at = {0.7, 0.5}});
    EXPECT_EQ(beside[0].lo, -endless);
    EXPECT_EQ(beside[1].lo, 1);
    EXPECT_EQ(sampler_of({}).read<double>({}, {}), Four{});
}

TEST(ShaderSamplerBounds, AWideBoxStaysNearItsOwnTexels) {
    std::vector<int> ramp(std::size_t{256} * 64);
    for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<int>(i % 256);
    const Bound value = sampler_of({.slices = {coded(256, 64, ramp)}})
                            .read<Bound>({ReadKind::level}, {.at = {Bound(0.25, 0.5), Bound(0, 0.4)}})[0];
    EXPECT_NEAR(255 * value.lo, 63.5 - 4, 4);
    EXPECT_NEAR(255 * value.hi, 127.5 + 4, 4);
}

class RandomReads {
public:
    explicit RandomReads(unsigned seed) : random_(seed) {}

    double unit() { return std::uniform_real_distribution(0.0, 1.0)(random_); }
    int below(int count) { return static_cast<int>(unit() * count); }

    TextureBinding binding() {
        TextureBinding made{static_cast<TextureShape>(below(5))};
        const int width = made.shape == TextureShape::flat ? 20 + below(20) : 1 + below(9);
        const int height = made.shape >= TextureShape::cube ? width : 1 + below(24);
        const TexelFormat format =
            std::array{TexelFormat::rgba8, TexelFormat::rgba32f, TexelFormat::bc1}[below(3)];
        const bool srgb = below(4) == 0;
        for (int i = 0; i < std::array{1, 3, 5, 6, 12}[static_cast<int>(made.shape)]; ++i) {
            std::vector<int> codes;
            for (int k = 0; k < width * height; ++k) codes.push_back(k % width * 5 + k / width + below(30));
            made.slices.push_back(coded(width, height, codes, format, srgb));
        }
        SamplerState& state = made.sampler;
        for (Address& address : state.address) address = static_cast<Address>(below(4));
        state.filter = static_cast<Filter>(below(3));
        if (below(4) == 0) state.magnify_linear = below(2) == 0;
        state.anisotropy = below(3) == 0 ? 6 : 1;
        state.border = {unit(), 0, 0, 0};
        state.comparison = static_cast<Comparison>(below(8));
        return made;
    }

    /// A box, and a point in it. Now and then the box is endless and the point is not finite.
    void draw(Bound& box, double& point, double size, bool whole = false) {
        box = give_or_take(Bound((unit() - 0.3) * size), size * power(unit(), 12));
        point = mix(box.lo, box.hi, saturate(3 * unit() - 1));
        if (whole) box = floor(box), point = clamp(floor(point), box.lo, box.hi);
        if (below(100) > 0) return;
        box = {-endless, endless};
        point = std::array{std::nan(""), endless, -1e300}[below(3)];
    }

    void draw(TextureQuery<Bound>& box, TextureQuery<double>& point, bool fetch) {
        for (int k = 0; k < 4; ++k) draw(box.at[k], point.at[k], 3, fetch);
        for (int k = 0; k < 3; ++k) {
            draw(box.ddx[k], point.ddx[k], 0.2);
            draw(box.ddy[k], point.ddy[k], 0.2);
            draw(box.offset[k], point.offset[k], 3, true);
        }
        draw(box.lod, point.lod, 2, fetch);
        draw(box.reference, point.reference, 1);
    }

private:
    std::mt19937 random_;
};

/// A point's own bounds hold what the device gives there, so they must meet the bounds of any box around it.
TEST(ShaderSamplerBounds, OfANamedFilterHoldItAtEveryPointOfTheBox) {
    constexpr unsigned seed = 6;
    RandomReads random(seed);
    for (int i = 0; i < 120; ++i) {
        TextureBinding binding = random.binding();
        binding.sampler.anisotropy = 2 + random.below(15);
        const auto filter = i % 2 == 0 ? AnisotropicFilter::box : AnisotropicFilter::ewa;
        const ShaderSampler sampler(binding, binding.sampler, false,
                                    {.anisotropy_share = 1, .anisotropy = {filter}});
        for (int trial = 0; trial < 30; ++trial) {
            TextureQuery<Bound> box{};
            TextureQuery<double> p{};
            random.draw(box, p, false);
            const TextureQuery<Bound> point{{p.at[0], p.at[1], p.at[2], p.at[3]},
                                            {p.ddx[0], p.ddx[1], p.ddx[2]},
                                            {p.ddy[0], p.ddy[1], p.ddy[2]},
                                            p.lod};
            const Bound wide = sampler.read({}, box)[0];
            const Bound narrow = sampler.read({}, point)[0];
            ASSERT_LE(max(wide.lo, narrow.lo), min(wide.hi, narrow.hi) + 1e-9)
                << "seed " << seed << ", case " << i;
        }
    }
}

TEST(ShaderSamplerBounds, AllowAnyTexelWhereTheDeviceIgnoresWhatItIsGiven) {
    TextureBinding binding{.slices = {coded(8, 1, {0, 0, 0, 0, 0, 0, 255, 0})}};
    binding.sampler.anisotropy = 4;
    const ShaderSampler sampler(
        binding, binding.sampler, false,
        {.anisotropy = {.filter = AnisotropicFilter::ewa, .explicit_gradients = false}});
    const TextureQuery<Bound> query{.at = {0.25, 0.5}};
    EXPECT_EQ(sampler.read({}, query)[0].hi, 0);
    EXPECT_EQ(sampler.read({.explicit_gradients = true}, query)[0].hi, 1);
    EXPECT_EQ(sampler.read({ReadKind::level}, query)[0].hi, 1);
}

TEST(ShaderSamplerBounds, ContainEveryPointRead) {
    constexpr unsigned seed = 5;
    RandomReads random(seed);
    for (int i = 0; i < 150; ++i) {
        const TextureBinding binding = random.binding();
        const ShaderSampler sampler(binding, binding.sampler, random.below(6) == 0, {.anisotropy_share = 1});
        for (int trial = 0; trial < 40; ++trial) {
            const ReadOptions options{static_cast<ReadKind>(random.below(4)), false, random.below(5) == 0,
                                      random.below(4) == 0, random.below(2)};
            TextureQuery<Bound> box{};
            TextureQuery<double> point{};
            random.draw(box, point, options.kind == ReadKind::fetch);
            const auto bounds = sampler.read(options, box);
            const Four value = sampler.read(options, point);
            for (int c = 0; c < 4; ++c) {
                ASSERT_GE(value[c], bounds[c].lo - 1e-9)
                    << "seed " << seed << ", case " << i << ", " << trial;
                ASSERT_LE(value[c], bounds[c].hi + 1e-9)
                    << "seed " << seed << ", case " << i << ", " << trial;
            }
        }
    }
}

#ifdef GT_SIMD
TEST(ShaderSampler, FourLanesGiveTheBitsOfOne) {
    if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "this CPU lacks AVX2";
    constexpr unsigned seed = 8;
    RandomReads random(seed);
    for (int i = 0; i < 300; ++i) {
        const TextureBinding binding = random.binding();
        const ShaderSampler sampler(
            binding, binding.sampler, false,
            {.lod_above = 0.1, .texel_offset = 0.01, .anisotropy = {static_cast<AnisotropicFilter>(i % 3)}});
        const ReadOptions options{static_cast<ReadKind>(random.below(2))};
        std::array<TextureQuery<Bound>, 4> boxes{};
        std::array<TextureQuery<double>, 4> points{};
        for (std::size_t lane = 0; lane < 4; ++lane) random.draw(boxes[lane], points[lane], false);
        const auto wide_bounds = read_avx2(sampler, options, boxes);
        const auto wide_values = read_avx2(sampler, options, points);
        for (std::size_t lane = 0; lane < 4; ++lane) {
            const auto bounds = sampler.read(options, boxes[lane]);
            ASSERT_EQ(wide_values[lane], sampler.read(options, points[lane]))
                << "seed " << seed << ", case " << i;
            for (std::size_t c = 0; c < 4; ++c) {
                ASSERT_EQ(wide_bounds[lane][c].lo, bounds[c].lo) << "seed " << seed << ", case " << i;
                ASSERT_EQ(wide_bounds[lane][c].hi, bounds[c].hi) << "seed " << seed << ", case " << i;
            }
        }
    }
}
#endif

}  // namespace
}  // namespace gt

#include <limits>

#include "map_folder.hpp"

namespace gt::test {
namespace {

class ScmapVersion : public testing::TestWithParam<std::uint32_t> {};
INSTANTIATE_TEST_SUITE_P(All, ScmapVersion, testing::Values(53U, 56U, 60U));

TEST_P(ScmapVersion, ReadsANonSquareMap) {
    TestMap written{
        .version = GetParam(), .ground = [](double x, double z) { return x + 32 * z; }, .water = true};
    written.albedos[2] = {"/env/a.dds", 6};
    written.albedos[upper_slot] = {"/env/upper.dds", 128};
    written.normals[2] = {"/env/n.dds", 9};
    written.masks[0] = filled({0.2, 0.4, 0.6, 0.8});
    const Bytes bytes = map_bytes(written);
    const Scmap map = parse_scmap(bytes, "test");

    EXPECT_EQ(map.version, static_cast<int>(GetParam()));
    EXPECT_EQ(map.width, 16);
    EXPECT_EQ(map.height, 8);
    EXPECT_EQ(map.heights.at(2 * 17 + 5) * map.height_scale, 5 + 32 * 2);
    EXPECT_EQ(map.technique, "Terrain400");
    EXPECT_EQ(map.light.fog_end, 4000);
    EXPECT_EQ(map.water.abyss, 2.5);
    EXPECT_EQ(map.water.ramp, written.water_ramp);
    EXPECT_EQ(map.albedos[2].path, "/env/a.dds");
    EXPECT_EQ(map.albedos[2].scale, 6);
    EXPECT_EQ(map.normals[2].scale, 9);
    EXPECT_EQ(map.albedos[upper_slot].path, "/env/upper.dds");
    EXPECT_EQ(map.masks.size(), GetParam() == 53 ? 1U : 2U);
    EXPECT_EQ(texel_at(map.masks[0].decode(), 0, 0, 0), (Texel{0.2, 0.4, 0.6, 0.8}));
    EXPECT_EQ(map.decals, 1U);
    EXPECT_EQ(map.props, 1U);
}

TEST_P(ScmapVersion, RefusesEveryTruncationWithAnOffset) {
    const Bytes bytes = map_bytes({.version = GetParam(), .width = 4, .height = 2});
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        ASSERT_THAT(refusal([&] { parse_scmap(std::span(bytes).first(size), "cut"); }),
                    AllOf(HasSubstr("cut: offset "), HasSubstr("truncated")))
            << size;
    }
}

/// The refusal of a map with one word replaced, counted from its version.
std::string refusal_with_word(std::size_t index, std::uint32_t value) {
    Bytes bytes = map_bytes({});
    const std::size_t version_offset = 34 + encode_dds(filled({})).size();
    for (std::size_t i = 0; i < 4; ++i)
        bytes[version_offset + 4 * index + i] = static_cast<std::uint8_t>(value >> 8 * i);
    return refusal([&] { parse_scmap(bytes, "bad"); });
}

TEST(ScmapFile, NamesAVersionThatItDoesNotRead) {
    EXPECT_THAT(refusal_with_word(0, 51),
                AllOf(HasSubstr("offset 226"), HasSubstr("version 51"), HasSubstr("53, 56 and 60")));
}

TEST(ScmapFile, RefusesSizesThatLieOrPassTheLimit) {
    EXPECT_THAT(refusal_with_word(1, 0), HasSubstr("from 1 to 8192"));
    EXPECT_THAT(refusal_with_word(2, 0xFFFFFFFF), HasSubstr("from 1 to 8192"));
    EXPECT_THAT(refusal_with_word(1, 8192), HasSubstr("the heightmap needs 147474 bytes"));
}

TEST(ScmapFile, RefusesAHeightScaleThatIsNotPositiveAndFinite) {
    for (const float scale : {0.0F, -1.0F, std::numeric_limits<float>::quiet_NaN()}) {
        EXPECT_THAT(refusal_with_word(3, std::bit_cast<std::uint32_t>(scale)),
                    HasSubstr("the height scale is"));
    }
}

TEST(ScmapFile, RefusesAnotherKindOfFile) {
    EXPECT_THAT(refusal([] { parse_scmap(encode_dds(filled({})), "x"); }),
                HasSubstr("not a Forged Alliance map"));
}

TEST(ScmapFile, JoinsNormalTilesRowByRow) {
    for (const TexelFormat format : {TexelFormat::rgba8, TexelFormat::bc3}) {
        TestMap written{.tiles_across = 2, .normal_tiles = {}};
        for (const double alpha : {0.0, 0.2, 0.4, 0.6}) {
            written.normal_tiles.push_back(
                encode_texels(format, 8, 4, std::vector(32, Texel{0, 0, 0, alpha})));
        }
        const Bytes bytes = map_bytes(written);
        const Texels joined = embedded_normal_map(parse_scmap(bytes, "tiles"));
        ASSERT_EQ(joined.levels[0].width, 16);
        ASSERT_EQ(joined.levels[0].height, 8);
        EXPECT_DOUBLE_EQ(texel_at(joined, 0, 8, 3)[3], 0.2);
        EXPECT_DOUBLE_EQ(texel_at(joined, 0, 7, 4)[3], 0.4);
        EXPECT_DOUBLE_EQ(texel_at(joined, 0, 15, 7)[3], 0.6);
    }
}

TEST(ScmapFile, RefusesNormalTilesThatDoNotFitTogether) {
    const Bytes odd = map_bytes({.tiles_across = 2, .normal_tiles = std::vector(3, filled({}))});
    EXPECT_THAT(refusal([&] { embedded_normal_map(parse_scmap(odd, "odd")); }), HasSubstr("3 tiles"));
    const Bytes uneven = map_bytes({.tiles_across = 2, .normal_tiles = {filled({}, 8), filled({}, 4)}});
    EXPECT_THAT(refusal([&] { embedded_normal_map(parse_scmap(uneven, "uneven")); }),
                HasSubstr("not the first one's"));
}

}  // namespace
}  // namespace gt::test

#include "load/small_scene.hpp"

namespace gt::test {
namespace {

using BakedTextures = SmallScene;

Texel stored(const TexturePtr& texture, int x, int y, int level = 0) {
    return texel_at(texture->texels, level, x, y);
}

/// 2 x 2, with red 0, 0.2, 0.4, 0.6 and the reverse in alpha.
const std::vector<Texel> steps{{0, 1, 0, 0.6}, {0.2, 1, 0, 0.4}, {0.4, 1, 0, 0.2}, {0.6, 1, 0, 0}};

TEST_F(BakedTextures, ConstantsStayExact) {
    const Layer layer = with({"terrain.layer.0={albedo=[0.1,0.2,0.3],height=0.123}"}).terrain.layers[0];
    EXPECT_TRUE(layer.albedo->is_constant());
    EXPECT_EQ(layer.albedo->low, (Texel{0.1, 0.2, 0.3, 0.123}));
    EXPECT_EQ(layer.normal->low, (Texel{0.5, 0.5, 1, 0.123}));
}

TEST_F(BakedTextures, HeightReplacesTheAlphaOfAlbedoAndNormal) {
    write_texture("steps.dds", 2, steps);
    write_texture("wide.dds", 4, std::vector<Texel>(16, {0.2, 0.4, 1, 1}));
    const Layer layer =
        with({"terrain.layer.0={albedo='steps.dds',normal='wide.dds',height='steps.dds'}"}).terrain.layers[0];
    EXPECT_EQ(layer.albedo->texels.format, TexelFormat::rgba8);
    EXPECT_EQ(stored(layer.albedo, 1, 1), (Texel{0.6, 1, 0, 0.6}));
    // Texel (0, 0) of 4 is a quarter of a height texel before the first, so it wraps: 0.2 / 4 + 0.4 / 4.
    EXPECT_EQ(stored(layer.normal, 0, 0), (Texel{0.2, 0.4, 1, 38 / 255.0}));
}

TEST_F(BakedTextures, OnlyAConstantBeyondEightBitsWidensTheTexture) {
    write_texture("steps.dds", 2, steps);
    const auto albedo = [&](const std::string& height) {
        return with({"terrain.layer.0={albedo='steps.dds',height=" + height + "}"}).terrain.layers[0].albedo;
    };
    EXPECT_EQ(albedo("0.6")->texels.format, TexelFormat::rgba8);
    EXPECT_EQ(albedo("0.5")->texels.format, TexelFormat::rgba32f);
    EXPECT_EQ(stored(albedo("0.5"), 1, 0)[3], 0.5);
}

TEST_F(BakedTextures, AFilesOwnMipsSurviveTheHeight) {
    Texels texels = encode_texels(TexelFormat::rgba8, 2, 2, steps);
    texels.levels.push_back({1, 1, texels.bytes.size()});
    texels.bytes.insert(texels.bytes.end(), {255, 0, 255, 0});
    write_dds(folder / "mips.dds", texels);
    const Layer layer = with({"terrain.layer.0={albedo='mips.dds',height=0.2}"}).terrain.layers[0];
    EXPECT_EQ(stored(layer.albedo, 0, 0, 1), (Texel{1, 0, 1, 0.2}));
}

TEST_F(BakedTextures, AMissingNormalIsFlatWithTheAlbedosHeight) {
    write_texture("steps.dds", 2, steps);
    const Layer layer = with({"terrain.layer.0.albedo=steps.dds"}).terrain.layers[0];
    EXPECT_EQ(stored(layer.normal, 1, 0), (Texel{0.5, 0.5, 1, 0.4F}));
}

TEST_F(BakedTextures, OnlyLandscapeColoursAreSrgb) {
    write_texture("steps.dds", 2, steps);
    std::vector<std::string> keys{"terrain.layer.0={albedo='steps.dds',normal='./steps.dds'}",
                                  "mesh.0={file={generate='box'},base_color='steps.dds'}"};
    const Scene game = with(keys);
    EXPECT_FALSE(game.meshes[0].base_color->srgb);
    EXPECT_EQ(game.terrain.layers[0].albedo, game.terrain.layers[0].normal);  // Loaded once.

    keys.emplace_back("terrain.technique=LandscapeLayerBlend");
    const Scene landscape = with(keys);
    EXPECT_TRUE(landscape.terrain.layers[0].albedo->srgb);
    EXPECT_TRUE(landscape.meshes[0].base_color->srgb);
    EXPECT_FALSE(landscape.terrain.layers[0].normal->srgb);

    keys.emplace_back("terrain.layer.0.height=0.5");
    const TexturePtr widened = with(keys).terrain.layers[0].albedo;
    EXPECT_FALSE(widened->srgb);
    EXPECT_NEAR(stored(widened, 0, 1)[0], 0.132868, 1e-6);  // sRGB 0.4.
}

TEST_F(BakedTextures, AChannelAsAColourIsGrey) {
    write_texture("steps.dds", 2, steps);
    const Layer layer = with({"terrain.layer.0.albedo={file='steps.dds',channel='A'}"}).terrain.layers[0];
    EXPECT_NEAR(stored(layer.albedo, 1, 0)[2], 0.4, 1e-7);
    EXPECT_EQ(stored(layer.albedo, 1, 0)[0], stored(layer.albedo, 1, 0)[2]);
}

TEST_F(BakedTextures, AtlasCellsHoldOnePeriodWithWrappedPadding) {
    write_texture("steps.dds", 2, steps);
    const TexturePtr atlas = with({"terrain.technique=Terrain200", "terrain.layer.2.roughness=0.2",
                                   "terrain.layer.5={albedo='steps.dds',roughness='steps.dds'}"})
                                 .terrain.atlas;
    ASSERT_EQ(atlas->width(), 8);
    EXPECT_EQ(atlas->texels.format, TexelFormat::rgba8);
    for (int y = 0; y < 4; ++y) {
        for (int x = 0; x < 4; ++x) {
            const Texel& input = steps[(y + 1) % 2 * 2 + (x + 1) % 2];
            EXPECT_EQ(stored(atlas, 4 + x, y)[2], input[0]);
            EXPECT_EQ(stored(atlas, 4 + x, y)[3], input[3]);
            EXPECT_EQ(stored(atlas, x, 4 + y)[0], 0.2);
        }
    }
}

TEST_F(BakedTextures, AnAtlasOfConstantsIsNotRoundedToEightBits) {
    EXPECT_EQ(stored(with({"terrain.layer.0.roughness=0.3"}).terrain.atlas, 1, 1)[0], 0.3F);
}

TEST_F(BakedTextures, MapNormalLeansAwayFromRisingGround) {
    // The ground rises 48 in 64 along x, so the normal is (-0.6, 0.8, 0).
    const Scene scene = with({"terrain.heightmap={generate='slope',size=9}", "terrain.height_range=[0,48]"});
    EXPECT_EQ(stored(scene.terrain.map_normal, 3, 3), (Texel{128 / 255.0, 128 / 255.0, 128 / 255.0, 0.2}));
}

TEST_F(BakedTextures, AlphaLayersBecomeWeightsWithTheSamePlainBlend) {
    const Terrain terrain = with({"terrain.layer=[{},{weight=1},{weight=0.5,blend='alpha'},"
                                  "{weight=0.5,blend='alpha'}]"})
                                .terrain;
    EXPECT_EQ(terrain.masks[0]->low, (Texel{0.25, 0.25, 0.5, 0}));
}

TEST_F(BakedTextures, RoundingNeverLiftsPackedWeightsAboveOne) {
    std::string layers = "terrain.layer=[{},{weight=1}";
    for (int seed = 2; seed < 8; ++seed) {
        layers += ",{blend='alpha',weight={generate='paint',size=16,seed=" + std::to_string(seed) + "}}";
    }
    const Terrain terrain = with({layers + "]"}).terrain;
    for (std::size_t texel = 0; texel < 256; ++texel) {
        int sum = 0;
        for (std::size_t j = 0; j < 7; ++j) sum += terrain.masks[j / 4]->texels.bytes.at(4 * texel + j % 4);
        ASSERT_EQ(sum, 255);
    }
}

TEST_F(BakedTextures, ShortMaskConstantsPaintNoLayerByAccident) {
    const Terrain terrain = with({"terrain.masks=[[0.1,0.2,0.3],0]"}).terrain;
    EXPECT_EQ(terrain.masks[0]->low, (Texel{0.1, 0.2, 0.3, 0}));
    EXPECT_EQ(terrain.masks[1]->low, (Texel{0, 0, 0, 0.5}));
}

}  // namespace
}  // namespace gt::test

#include <set>

#include "map_folder.hpp"
#include "render/render.hpp"

namespace gt::test {
namespace {

using testing::IsEmpty;

double first_texel(const TexturePtr& texture, std::size_t channel) {
    return texture->is_constant() ? texture->low[channel] : texel_at(texture->texels, 0, 0, 0)[channel];
}

float rendered(const Scene& scene, std::string_view channel, Pixel pixel) {
    return render(scene, {.pixels = std::span(&pixel, 1)}).frame.find(channel)->values[0];
}

TEST_F(MapFolder, SuppliesGroundLayersLightAndWater) {
    map.technique = "terrain202b";
    map.water = true;
    map.water_ramp = own("ramp.dds", filled({0, 0, 1, 1}));
    map.ground = [](double x, double z) { return x + 2 * z; };
    map.albedos[2] = {own("rock.dds", filled({1, 0, 0, 1})), 6};
    map.normals[2] = {own("bumps.dds", filled({0.6, 0.4, 1, 1})), 9};
    const LoadedScene loaded = load({"camera.position=[8,50,30]"});
    const Terrain& terrain = loaded.scene.terrain;
    const Light& light = loaded.scene.light;

    EXPECT_THAT(loaded.notes, IsEmpty());
    EXPECT_FALSE(loaded.unwanted_stand_ins);
    EXPECT_EQ(loaded.files.front(), file);
    EXPECT_EQ(loaded.files.size(), 6U);
    EXPECT_EQ(terrain.technique.name, "Terrain202B");
    EXPECT_EQ(terrain.ground.height_at({16, 3}), 22);
    ASSERT_EQ(terrain.layers.size(), 3U);
    EXPECT_EQ(terrain.layers[2].scale, 6);
    EXPECT_EQ(terrain.layers[2].normal_scale, 9);
    EXPECT_EQ(first_texel(terrain.layers[2].normal, 0), 0.6);
    EXPECT_EQ(first_texel(terrain.atlas, 1), 0.6);
    EXPECT_EQ(terrain.transition, 0.25);
    EXPECT_EQ(terrain.contrast, 0.75);
    EXPECT_EQ(terrain.rotation.y, -0.5);
    EXPECT_EQ(light.intensity, 1.5);
    EXPECT_EQ(light.direction.z, -0.25);  // Not normalised, as in the game.
    EXPECT_EQ(light.ambient.z, 0.375);
    EXPECT_EQ(light.colour.y, 0.875);
    EXPECT_EQ(light.shadow_fill.x, 0.0625);
    EXPECT_EQ(light.fog.value_or(Fog{}).start, 20);
    EXPECT_EQ(terrain.water.value_or(Water{}).elevation, 17.5);
    EXPECT_EQ(terrain.water.value_or(Water{}).depth.channel, 1);
}

TEST_F(MapFolder, ANonSquareMapIsSeenWholeFromAboveWithItsMasksInPlace) {
    map.albedos[1] = {own("red.dds", filled({1, 0, 0, 1})), 4};
    map.masks[0] = painted(8, 4, [](double u, double v) {
        return Texel{u > 0.5 && v < 0.5 ? 1.0 : 0, 0, 0, 0};
    });
    const Scene scene = load().scene;
    ASSERT_EQ(scene.camera.width, 512);
    ASSERT_EQ(scene.camera.height, 256);
    EXPECT_NEAR(rendered(scene, "position.X", {511, 0}), 16, 0.02);
    EXPECT_NEAR(rendered(scene, "position.Z", {0, 255}), 8, 0.02);
    EXPECT_FLOAT_EQ(rendered(scene, "albedo.R", {511, 0}), 1);
    EXPECT_FLOAT_EQ(rendered(scene, "albedo.R", {511, 255}), 0.2F);
    EXPECT_FLOAT_EQ(rendered(scene, "albedo.R", {0, 0}), 0.2F);
}

TEST_F(MapFolder, FogWaitsForACameraThatTheUserPlaced) {
    EXPECT_FALSE(load().scene.light.fog);
    EXPECT_EQ(load({"fog.enabled=true"}).scene.light.fog.value_or(Fog{}).end, 4000);
    EXPECT_FALSE(load({"camera.position=[8,50,30]"}).scene.camera.orthographic);
}

TEST_F(MapFolder, ASceneOverridesAnyPartAndKeepsTheRest) {
    map.albedos[1] = {"/env/absent.dds", 6};
    EXPECT_TRUE(load().unwanted_stand_ins);
    const LoadedScene loaded = parse_scene(R"(
        sun.intensity = 2
        [terrain]
        map = "test.v0001/TEST.scmap"
        transition = 0.5
        layer = [{}, { albedo = [0, 1, 0] }])",
                                           temp / "scene.toml");
    const Terrain& terrain = loaded.scene.terrain;
    EXPECT_FALSE(loaded.unwanted_stand_ins);
    EXPECT_THAT(loaded.notes, IsEmpty());
    EXPECT_EQ(terrain.transition, 0.5);
    EXPECT_EQ(first_texel(terrain.layers[0].albedo, 0), 0.2);
    EXPECT_EQ(first_texel(terrain.layers[1].albedo, 1), 1);
    EXPECT_EQ(terrain.layers[1].scale, 6);
    EXPECT_EQ(loaded.scene.light.intensity, 2);
    EXPECT_EQ(loaded.scene.light.ambient.x, 0.125);
}

TEST_F(MapFolder, SaysWhenTheMapsOwnTextureOutranksALayerKey) {
    EXPECT_THAT(load({"terrain.layer.0.roughness=0.3"}).notes, Contains(HasSubstr("override terrain.atlas")));
    EXPECT_THAT(load({"terrain.layer.0.weight=0.3"}).notes, Contains(HasSubstr("override terrain.masks")));
}

TEST_F(MapFolder, MapWideSlotsActOnlyWithAScaleAboveTheWidth) {
    map.technique = "Terrain200B";
    map.water = true;
    map.albedos[stratum7_slot] = {own("info.dds", filled({0.4, 1, 1, 0.2})), 17};
    map.normals[stratum7_slot] = {own("normal.dds", filled({0.6, 0.6, 0.6, 0.8})), 17};
    const Terrain on = load().scene.terrain;
    EXPECT_EQ(first_texel(on.info, 3), 0.2);
    EXPECT_EQ(first_texel(on.map_normal, 3), 0.8);

    map.albedos[stratum7_slot].scale = map.normals[stratum7_slot].scale = 16;
    const Terrain off = load().scene.terrain;
    EXPECT_EQ(first_texel(off.info, 3), 1);
    EXPECT_EQ(first_texel(off.map_normal, 3), 128.0 / 255);
    const TextureChannel depth = off.water.value_or(Water{}).depth;  // B techniques read it even so.
    ASSERT_TRUE(depth.texture);
    EXPECT_EQ(first_texel(depth.texture, static_cast<std::size_t>(depth.channel)), 0.4);
}

TEST_F(MapFolder, MissingTexturesAreListedOnceAndLookDifferent) {
    for (std::size_t j = 0; j < max_layers; ++j) {
        map.albedos[j] = {"/env/albedo" + std::to_string(j) + ".dds", 4};
        map.normals[j] = {j % 2 == 0 ? "/env/Shared.dds" : "/ENV/shared.dds", 4};
    }
    const LoadedScene loaded = load();
    ASSERT_EQ(loaded.notes.size(), 1U);
    EXPECT_THAT(loaded.notes[0], AllOf(HasSubstr("9 textures are missing"), HasSubstr("/env/Shared.dds"),
                                       HasSubstr("/env/albedo1.dds (Stratum0 albedo, drawn orange)")));
    std::set<Texel> colours;
    for (const Layer& layer : loaded.scene.terrain.layers)
        colours.insert(texel_at(layer.albedo->texels, 0, 0, 0));
    EXPECT_EQ(colours.size(), 8U);
    EXPECT_TRUE(loaded.unwanted_stand_ins);
    EXPECT_FALSE(load({"terrain.stand_ins=true"}).unwanted_stand_ins);
}

TEST_F(MapFolder, EveryKindOfStandInCounts) {
    const TestMap whole = map;
    const std::vector<std::function<void()>> losses{
        [&] {
            map.normals[0] = {"/env/absent.dds", 4};
        },
        [&] { map.albedos[upper_slot].path = "/env/absent.dds"; },
        [&] { map.albedos[upper_slot].path = ""; },
        [&] {
            map.albedos[stratum7_slot] = {"/env/absent.dds", 17};
        },
        [&] {
            map.normals[stratum7_slot] = {"/env/absent.dds", 17};
        },
        [&] { map.water = true; },
        [&] {
            map.masks[0] = filled({0, 1, 0, 0});
        },  // Painted, with no texture.
    };
    for (std::size_t i = 0; i < losses.size(); ++i) {
        map = whole;
        losses[i]();
        EXPECT_TRUE(load().unwanted_stand_ins) << i;
        EXPECT_TRUE(load({"terrain.layer=[{height=0.5}]"}).unwanted_stand_ins) << i;
    }
}

TEST_F(MapFolder, ADamagedTextureIsAnErrorNotAStandIn) {
    write_text(folder / "env/layers/lower.dds", "DDS cut short");
    EXPECT_THAT(refusal([&] { load(); }), HasSubstr("lower.dds"));
}

TEST_F(MapFolder, ALayerWithScaleZeroGetsAStatedOne) {
    map.albedos[0].scale = 0;
    EXPECT_THAT(load().notes, Contains(HasSubstr("Lower albedo has the scale 0; 4 is used")));
}

/// Red under green under blue. Stored 0.8 is an opacity of 0.6 in the half range, and 0.6 one of 0.2.
class LegacyMap : public MapFolder {
public:
    LegacyMap() {
        map.technique = "TTerrainXP";
        map.albedos[0] = {own("red.dds", filled({1, 0, 0, 1})), 4};
        map.albedos[1] = {own("green.dds", filled({0, 1, 0, 1})), 4};
        map.albedos[5] = {own("blue.dds", filled({0, 0, 1, 1})), 4};
        map.masks = {filled({0.8, 0.4, 0, 0}), filled({0.6, 0, 0, 0})};
    }

    static void expect_albedo(const Scene& scene, double red, double green, double blue, double tolerance) {
        EXPECT_NEAR(rendered(scene, "albedo.R", {9, 9}), red, tolerance);
        EXPECT_NEAR(rendered(scene, "albedo.G", {9, 9}), green, tolerance);
        EXPECT_NEAR(rendered(scene, "albedo.B", {9, 9}), blue, tolerance);
    }
};

TEST_F(LegacyMap, IsDrawnAsAPlainStackAndSaysSo) {
    const LoadedScene loaded = load();
    EXPECT_THAT(loaded.notes,
                Contains(AllOf(HasSubstr("TTerrainXP is a legacy"), HasSubstr("Drawn instead: Terrain250"),
                               HasSubstr("terrain.convert_masks"))));
    expect_albedo(loaded.scene, 0.4 * 0.8, 0.6 * 0.8, 0.2, 1e-6);
    EXPECT_GT(rendered(loaded.scene, "roughness", {9, 9}), 0.5);  // Its last mask is no roughness multiplier.
}

TEST_F(LegacyMap, ConvertedWeightsGiveTheSameBlend) {
    const LoadedScene loaded = load({"terrain.convert_masks=true"});
    EXPECT_EQ(loaded.scene.terrain.technique.name, "Terrain400");
    EXPECT_THAT(loaded.notes, Contains(HasSubstr("converted into weights")));
    expect_albedo(loaded.scene, 0.4 * 0.8, 0.6 * 0.8, 0.2,
                  2.0 / 255);  // A step for rounding, one for heights.
}

TEST_F(LegacyMap, ANamedTechniqueTakesTheMasksAsTheyAre) {
    const LoadedScene loaded = load({"terrain.technique=Terrain400"});
    EXPECT_THAT(loaded.notes, Contains(AllOf(HasSubstr("TTerrainXP"), HasSubstr("masks as they are"))));
    EXPECT_EQ(first_texel(loaded.scene.terrain.masks[0], 0), 0.8);
}

TEST_F(LegacyMap, TTerrainHasOnlyFourStrata) {
    map.technique = "TTerrain";
    expect_albedo(load().scene, 0.4, 0.6, 0, 1e-6);
}

TEST_F(LegacyMap, Terrain100UsesTheFullRange) {
    map.technique = "Terrain100";
    map.masks[0] = filled({0.8, 0, 0, 0});
    expect_albedo(load().scene, 0.2 * 0.4, 0.8 * 0.4, 0.6, 1e-6);
    expect_albedo(load({"terrain.convert_masks=true"}).scene, 0.2 * 0.4, 0.8 * 0.4, 0.6, 2.0 / 255);
}

TEST_F(LegacyMap, AnUnknownTechniqueIsCalledThat) {
    map.technique = "Terrain999";
    EXPECT_THAT(load().notes, Contains(HasSubstr("Terrain999 is not a known technique")));
}

TEST_F(LegacyMap, ConversionKeepsTheMacrotextureModeAndSideProjections) {
    map.technique = "Terrain202B";
    EXPECT_EQ(load({"terrain.convert_masks=true"}).scene.terrain.technique.name, "Terrain402T");
}

TEST_F(LegacyMap, ConversionIsRefusedWhereItMeansNothing) {
    EXPECT_THAT(refusal([&] {
                    load({"terrain.convert_masks=true", "terrain.technique=Terrain200"});
                }),
                HasSubstr("drawn as Terrain200"));
    map.technique = "Terrain400";
    EXPECT_THAT(refusal([&] { load({"terrain.convert_masks=true"}); }), HasSubstr("a Terrain400 map"));
}

}  // namespace
}  // namespace gt::test

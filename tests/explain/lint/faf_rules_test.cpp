#include <cmath>

#include "findings.hpp"
#include "load/generate/bake.hpp"
#include "support/test_map.hpp"

namespace gt::test {
namespace {

using Paint = std::function<Texel(double u, double v)>;

TexturePtr texture_of(int side, const Paint& paint) {
    return make_texture("test.dds", painted(side, side, paint), false);
}

/// Two hills of different size, off centre, so that no mirror image of the ground fits it.
double hills(double x, double z) {
    return 30 * std::exp(-(square(x - 40) + square(z - 20)) / 250) +
           12 * std::exp(-(square(x - 95) + square(z - 45)) / 90);
}

class FafLint : public LintTest {
public:
    FafLint() {
        loaded = parse_scene(R"(
            [terrain]
            technique = "Terrain400T"
            heightmap = 0
            extent = [128, 64]
            layer = [{ roughness = 0.8 }, { roughness = 0.7, scale = 1 }, { roughness = 0.6 }])",
                             "test.toml");
        set_ground(hills);
        terrain.map_normal = bake_map_normal(terrain.ground);
        terrain.masks[0] = texture_of(64, [](double u, double) { return Texel{u, 1 - u, 0, 0}; });
        for (Layer& layer : terrain.layers) {
            layer.albedo = texture_of(16, [](double u, double) { return Texel{0.5, 0.5, 0.5, u}; });
            layer.normal = texture_of(8, [](double u, double) { return Texel{0.5, 0.5, 1, u}; });
        }
    }

    void set_ground(const std::function<double(double, double)>& height) {
        terrain.ground = {129, 65, {128, 64}, {}};
        for (int z = 0; z <= 64; ++z) {
            for (int x = 0; x <= 128; ++x) terrain.ground.heights.push_back(height(x, z));
        }
    }

    /// `edit` reads the right map normal, at any position.
    void edit_map_normal(const std::function<Texel(const Paint&, double u, double v)>& edit) {
        const TexturePtr right = bake_map_normal(terrain.ground);
        const Paint read = [&](double u, double v) {
            return texel_at(right->texels, 0, static_cast<int>(u * 128), static_cast<int>(v * 64));
        };
        terrain.map_normal = texture_of(256, [&](double u, double v) { return edit(read, u, v); });
    }

    /// An atlas with N = 32, whose every cell holds `tile`.
    void set_atlas(const Paint& tile) {
        terrain.atlas = texture_of(128, [&](double u, double v) {
            return tile(std::fmod(4 * u + 0.5, 1), std::fmod(4 * v + 0.5, 1));
        });
    }

    void set_technique(std::string_view name) {
        terrain.technique = *std::ranges::find(techniques, name, &Technique::name);
    }

    /// Stratum0's albedo, with its own first `levels` mips, changed by `edit`.
    void store_mips(std::size_t levels, const std::function<void(Texels&)>& edit) {
        Texels texels = texture_of(32, [](double u, double v) { return Texel{v, 0.4, 0.4, u}; })->texels;
        edit(texels);
        if (levels < texels.levels.size()) texels.bytes.resize(texels.levels[levels].offset);
        texels.levels.resize(levels);
        terrain.layers[1].albedo = make_texture("mips.dds", texels, false);
    }
};

TEST_F(FafLint, AWellMadeTerrainIsClean) { EXPECT_EQ(rules(), ""); }

TEST_F(FafLint, AMapNormalFromOtherGroundPicksWrongProjections) {
    set_ground(
        [](double x, double) { return 2 * min(x, 32); });  // A 63 degree ramp over a quarter of the map.
    terrain.map_normal = constant_texture({0.5, 0.5, 0.5, 0.5});
    const LintFinding finding = only("map-normal-mismatch");
    EXPECT_EQ(finding.size, 0.25);
    EXPECT_THAT(finding.message, HasSubstr("picks the wrong projection on 25.0%"));
    EXPECT_TRUE(red_at(finding, 0.1, 0.5));
    EXPECT_FALSE(red_at(finding, 0.5, 0.5));
}

TEST_F(FafLint, AMapNormalThatOnlyLightsWronglyIsFoundToo) {
    set_ground([](double x, double) { return x / 2; });
    terrain.map_normal = constant_texture({0.5, 0.5, 0.5, 0.5});
    EXPECT_THAT(only("map-normal-mismatch").message, HasSubstr("wrong projection on 0.0%"));
}

TEST_F(FafLint, AMapNormalMayHoldFinerDetailThanTheHeightmap) {
    edit_map_normal([](const Paint& read, double u, double v) {
        Texel texel = read(u, v);
        texel[3] += static_cast<int>(u * 256) % 2 == 0 ? 0.15 : -0.15;
        return texel;
    });
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, NamesEachWrongLayoutOfTheMapNormal) {
    const auto message = [&](const std::function<Texel(Texel)>& recode) {
        edit_map_normal([&](const Paint& read, double u, double v) { return recode(read(u, v)); });
        return only("map-normal-axes").message;
    };
    EXPECT_THAT(message([](Texel t) {
                    return Texel{t[3], t[3], t[3], t[1]};
                }),
                HasSubstr("but x and z are swapped."));
    EXPECT_THAT(message([](Texel t) {
                    return Texel{t[1], t[1], t[1], 1 - t[3]};
                }),
                HasSubstr("but x is reversed."));
    EXPECT_THAT(message([](Texel t) {
                    return Texel{0, 1 - t[1], 0, t[3]};
                }),
                HasSubstr("but z is reversed."));
    EXPECT_THAT(message([](Texel t) {
                    return Texel{t[3], t[1], 1, 1};
                }),
                HasSubstr("but red holds what alpha should."));
    edit_map_normal([](const Paint& read, double u, double v) { return read(u, 1 - v); });
    EXPECT_THAT(only("map-normal-axes").message, HasSubstr("but the image is upside down."));
}

TEST_F(FafLint, OpaqueAlphaHoldsNoHeight) {
    terrain.layers[2].albedo = terrain.layers[2].normal = texture_of(8, [](double u, double) {
        return Texel{u, 0, 0, 1};
    });
    EXPECT_THAT(only("no-height-in-alpha").place, HasSubstr("Stratum1"));
    set_technique("Terrain200");  // It reads heights from the atlas.
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, TheLowerLayerAndUnpaintedStrataNeedNoHeight) {
    terrain.layers[0].albedo = terrain.layers[2].albedo = constant_texture({1, 1, 1, 1});
    terrain.masks[0] = constant_texture({0.5, 0, 0, 0});
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, AlbedoAndNormalMustHoldTheSameHeight) {
    terrain.layers[1].normal = flat_normal_map();
    const LintFinding finding = only("alpha-mismatch");
    EXPECT_NEAR(finding.size, 0.5, 0.5 / 255);
    EXPECT_TRUE(red_at(finding, 0.1, 0.5));
}

TEST_F(FafLint, MeasuresWhereMasksSumAboveOne) {
    terrain.masks[0] = texture_of(64, [](double u, double v) {
        return Texel{u, v < 0.25 ? 1 : 1 - u, 0, 0};
    });
    const LintFinding finding = only("mask-sum-above-one");
    EXPECT_EQ(finding.size, 0.25 * 63 / 64);  // The first column is within rounding of 1.
    EXPECT_TRUE(red_at(finding, 0.5, 0.1));
    EXPECT_FALSE(red_at(finding, 0.5, 0.9));
    set_technique("Terrain200");  // It stacks opacities.
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, OneBadTexelInALargeMaskShowsInThePicture) {
    terrain.masks[0] = texture_of(1024, [](double u, double v) {
        return Texel{1, static_cast<int>(u * 1024) == 512 && static_cast<int>(v * 1024) == 512 ? 1.0 : 0, 0,
                     0};
    });
    EXPECT_TRUE(red_at(only("mask-sum-above-one"), 0.505, 0.5));
}

TEST_F(FafLint, RoundingTheMultiplierAndAbsentLayersDoNotCountInTheSum) {
    terrain.masks = {constant_texture({128.0 / 255, 128.0 / 255, 1, 1}), constant_texture({1, 1, 1, 1})};
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, MasksThatUseOnlyTheirUpperHalfNeedAHalfRangeTechnique) {
    terrain.masks[0] = texture_of(64, [](double u, double) { return Texel{0.5 + u / 2, 0, 0, 0}; });
    EXPECT_NEAR(only("half-range-masks").size, 0.9, 1.0 / 64);  // (1 - u) / 2 > 0.05.
    set_technique("Terrain250");
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, HardEdgedMasksAreNotHalfRange) {
    terrain.masks[0] = texture_of(64, [](double u, double) {
        return Texel{u > 0.5 ? 1.0 : 0, u < 0.5 ? 0.6 : 0, 0, 0};
    });
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, AnEmptyRoughnessMultiplierIsAFaultButAPuddleIsNot) {
    terrain.masks[1] = constant_texture({0, 0, 0, 0});
    EXPECT_EQ(only("roughness-multiplier-zero").size, 1);
    terrain.masks[1] = texture_of(8, [](double u, double) { return Texel{0, 0, 0, u < 0.25 ? 0 : 0.5}; });
    EXPECT_EQ(rules(), "");
}

Texel gentle_tile(double u, double v) { return {0.6 + 0.2 * u + 0.1 * v, u, 0.7, v}; }

TEST_F(FafLint, AtlasPaddingMustContinueTheRepeat) {
    set_atlas(gentle_tile);
    EXPECT_EQ(rules(), "");

    terrain.atlas = texture_of(128, [](double u, double v) {  // Padded with the edge's texels.
        return gentle_tile(saturate(std::fmod(4 * u, 2) - 0.5), saturate(std::fmod(4 * v, 2) - 0.5));
    });
    const LintFinding finding = only("atlas-padding");
    EXPECT_GT(finding.size, 0.5);
    EXPECT_TRUE(red_at(finding, 0.05, 0.25));
    EXPECT_FALSE(red_at(finding, 0.25, 0.25));

    terrain.atlas = texture_of(6, [](double, double) { return Texel{0.8, 0, 0, 0}; });
    EXPECT_THAT(only("atlas-padding").message, HasSubstr("6 x 6"));
}

TEST_F(FafLint, AnAtlasCellInUseMustNotBeEmpty) {
    for (const double filler : {0.0, 127.0 / 255}) {
        terrain.atlas = texture_of(16, [&](double u, double v) {
            return Texel{u > 0.5 && v < 0.5 ? filler : 0.8, 0, 0, 0};
        });
        const LintFinding finding = only("atlas-empty-cell");
        EXPECT_THAT(finding.place, HasSubstr("Stratum0 roughness"));
        EXPECT_TRUE(red_at(finding, 0.75, 0.25));
    }
    terrain.masks[0] = constant_texture({0, 1, 0, 0});
    EXPECT_EQ(rules(), "");
    set_technique("Terrain200");
    EXPECT_THAT(only("atlas-empty-cell").place, HasSubstr("Stratum1 height"));
}

TEST_F(FafLint, ARoughnessOfOneHalfThatTheSceneAsksForIsNoFiller) {
    terrain.layers[1].roughness = {constant_texture({0.5, 0, 0, 0})};
    terrain.atlas = bake_atlas(terrain.layers, Family::terrain400);
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, FineRoughnessAliasesOnlyWhereAPixelSpansSeveralTexels) {
    set_atlas([](double u, double v) {
        return Texel{static_cast<int>(32 * u) % 2 == 0 ? 0.4 : 0.8, v, 0, 0};
    });
    const LintFinding finding =
        only("roughness-aliases");  // Stratum0 repeats every 8 pixels, the others every 135.
    EXPECT_THAT(finding.place, HasSubstr("Stratum0"));
    EXPECT_NEAR(finding.size, 0.2, 1e-6);
    EXPECT_TRUE(red_at(finding, 0.5, 0.5));
    set_technique("Terrain200");  // It uses the atlas's mips.
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, WhiteMipsAreBroken) {
    store_mips(6, [](Texels& texels) {
        std::ranges::fill(std::span(texels.bytes).subspan(texels.levels[2].offset), 255);
    });
    const LintFinding finding = only("broken-mip-chain");
    EXPECT_EQ(finding.place, "mips.dds, level 2");
    EXPECT_NEAR(finding.size, 0.6, 1e-9);
    EXPECT_TRUE(red_at(finding, 2.5 / 6, 0.05));
}

TEST_F(FafLint, BlurredMipsAreNot) {
    store_mips(6, [](Texels& texels) {
        std::ranges::fill(std::span(texels.bytes).subspan(texels.levels[1].offset), 115);
    });
    EXPECT_EQ(rules(), "");
}

TEST_F(FafLint, AChainMayStopAtOneBlockButNoSooner) {
    store_mips(4, [](Texels&) {});
    EXPECT_EQ(rules(), "");
    store_mips(2, [](Texels&) {});
    EXPECT_EQ(only("broken-mip-chain").size, 4);
}

}  // namespace
}  // namespace gt::test

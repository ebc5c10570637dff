#include "findings.hpp"
#include "support/folders.hpp"
#include "support/test_map.hpp"

namespace gt::test {
namespace {

class MapLint : public LintTest {
public:
    MapLint() {
        write_dds(temp / "m/layer.dds", painted(8, 8, [](double u, double) {
                      return Texel{0.5, 0.5, 1, u};
                  }));
        write_dds(temp / "m/even.dds", filled({0.8, 0.5, 0.8, 0.5}));
        for (std::size_t j = 0; j < 3; ++j) map.albedos[j] = map.normals[j] = {"/maps/m/layer.dds", 4};
        map.albedos[upper_slot] = map.albedos[stratum7_slot] =
            map.normals[stratum7_slot] = {"/maps/m/even.dds", 17};
        map.masks[0] = filled({0.6, 0.4, 0, 0});
    }

    void load(std::vector<std::string> overrides = {}) {
        write_file(temp / "m/m.scmap", map_bytes(map));
        loaded = load_scene(temp / "m/m.scmap", {.overrides = std::move(overrides)});
    }

    TempFolder temp;
    TestMap map;
};

TEST_F(MapLint, AWholeMapIsClean) {
    load();
    EXPECT_EQ(rules(), "");
}

TEST_F(MapLint, AMissingTextureIsFoundOnceAndItsStandInIsNotJudged) {
    map.albedos[1].path = map.albedos[2].path = "/env/absent.dds";
    load();
    EXPECT_EQ(only("missing-texture").place, "/env/absent.dds");
}

TEST_F(MapLint, APathMustNameTheMapsRealFolder) {
    map.albedos[1].path = "/maps/m.v0001/layer.dds";
    load();
    EXPECT_EQ(only("misplaced-texture").place, "/maps/m.v0001/layer.dds");
}

TEST_F(MapLint, EachMapWideSlotNeedsAScaleAboveTheWidth) {
    for (ScmapSlot* slot :
         {&map.albedos[stratum7_slot], &map.normals[stratum7_slot], &map.albedos[upper_slot]}) {
        slot->scale = 16;
        load();
        EXPECT_THAT(only("slot-switched-off").fix, HasSubstr("17"));
        slot->scale = 17;
    }
}

TEST_F(MapLint, AHalfRangeMapUnderAFullRangeTechniqueIsKnownByItsName) {
    map.technique = "Terrain250";
    map.masks[0] = filled({0.6, 0, 0, 0});
    map.albedos[upper_slot].path = "/maps/m/atlas.dds";
    write_dds(temp / "m/atlas.dds", filled({0.8, 0.8, 0.8, 0.8}));
    load();
    EXPECT_EQ(rules(), "");
    load({"terrain.technique=Terrain200"});
    EXPECT_THAT(only("half-range-masks").message, HasSubstr("painted for Terrain250"));
}

TEST_F(MapLint, ALegacyMapLearnsWhatTerrain400NeedsAndConversionSuppliesIt) {
    map.technique = "TTerrainXP";
    map.masks[0] = filled({0.8, 0.8, 0, 0});
    load();
    EXPECT_EQ(rules(), "legacy-technique mask-sum-above-one half-range-masks");
    load({"terrain.convert_masks=true"});
    EXPECT_EQ(rules(), "");
}

}  // namespace
}  // namespace gt::test

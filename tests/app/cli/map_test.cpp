#include "app/cli/program_test.hpp"
#include "core/json.hpp"
#include "image/read.hpp"
#include "support/test_map.hpp"

namespace gt::test {
namespace {

/// A legacy map with one stratum at an opacity of 0.6, and its texture in a game folder.
class BareMap : public ProgramTest {
protected:
    void SetUp() override {
        TestMap map{.ground = [](double x, double) { return 10 + x / 128; }, .technique = "TTerrain"};
        map.albedos[0] = map.albedos[1] = map.normals[1] = {"/env/Layer.dds", 4};
        map.masks[0] = filled({0.8, 0, 0, 0});
        write_file(path("m.SCMAP"), map_bytes(map));
        write_dds(path("game/ENV/layer.dds"), painted(8, 8, [](double u, double) {
                      return Texel{0.5, 0.5, 1, u};
                  }));
    }

    Outcome run_small(Words words) const {
        words.insert(words.end(), {"--set", "camera.size=[16,8]"});
        return run(words);
    }
};

TEST_F(BareMap, LintDescribesTheMapAndDrawsItsFindings) {
    const Outcome outcome = run({"lint", "m.SCMAP", "--game", "game", "--out", "out", "--json"});
    ASSERT_THAT(outcome, exits_with(1));
    const Json result = Json::parse(outcome.out);
    EXPECT_EQ(result["map"], Json::parse(R"({"version": 56, "width": 16, "height": 8, "height_min": 10,
                                             "height_max": 10.125, "technique": "TTerrain"})"));
    ASSERT_EQ(result["findings"].size(), 2U);
    EXPECT_EQ(result["findings"][0]["rule"], "legacy-technique");
    EXPECT_EQ(result["findings"][1]["rule"], "half-range-masks");
    EXPECT_EQ(result["findings"][1]["size"], 1);
    EXPECT_EQ(read_image(path(result["findings"][1]["picture"].get<std::string>())).width, 512);
}

TEST_F(BareMap, LintWritesTheConvertedWeights) {
    ASSERT_THAT(
        run({"lint", "m.SCMAP", "--game", "game", "--out", "out", "--set", "terrain.convert_masks=true"}),
        exits_with(0, "m: clean"));
    EXPECT_EQ(texel_at(read_texels(path("out/m.mask0.png")), 0, 0, 0), (Texel{0.6, 0, 0, 0}));
}

TEST_F(BareMap, LintGoesOnPastAMapThatItCannotRead) {
    write_text(path("a.scmap"), "not a map");
    const Outcome outcome = run({"lint", "a.scmap", "m.SCMAP"});
    EXPECT_THAT(outcome, exits_with(2, "a.scmap: offset 0"));
    EXPECT_THAT(outcome, exits_with(2, "missing-texture: /env/Layer.dds"));
}

TEST_F(BareMap, NoGoldenOrVerdictRestsOnAStandInUnasked) {
    ASSERT_THAT(run_small({"render", "m.SCMAP", "--out", "out"}), exits_with(0, "1 texture is missing"));
    for (Words words :
         {Words{"approve", "m.SCMAP", "--golden", "golden"}, Words{"check", "m.SCMAP", "--golden", "golden"},
          Words{"check", "m.SCMAP", "--captures", "out"},
          Words{"diagnose", "m.SCMAP", "--capture", "out/m.exr"},
          Words{"inspect", "m.SCMAP", "--pixel", "3,3", "--capture", "out/m.exr"}}) {
        EXPECT_THAT(run_small(words), exits_with(2, "terrain.stand_ins=true")) << words[0];
        words.insert(words.end(), {"--set", "terrain.stand_ins=true"});
        EXPECT_THAT(run_small(words), exits_with(0)) << words[0];
    }
}

}  // namespace
}  // namespace gt::test

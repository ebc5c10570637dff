#include "core/files.hpp"
#include "core/json.hpp"
#include "program_test.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;

class Bench : public ProgramTest {
protected:
    void SetUp() override {
        write_text(path("taps.frag"), R"(#version 330
            uniform sampler2D map; in vec2 uv; out vec4 colour;
            void main() { colour = vec4(0); for (int i = 0; i < TAPS; i++) colour += texture(map, uv + 0.1 * i) / TAPS; })");
        write_text(path("taps.toml"), R"(format = 1
            space = "faf"
            camera = { size = [16, 16], top_down = true }
            terrain = { heightmap = 0, extent = 16, shader = { file = "taps.frag", defines = { TAPS = 1 }, inputs = { uv = "uv" }, textures = { map = { generate = "rock", size = 16 } } } })");
    }
};

TEST_F(Bench, CountsNeedNoDeviceAndGateTheStatus) {
    const Outcome outcome =
        run({"bench", "taps.toml", "--define", "TAPS=2,4", "--counts-only", "--max-reads", "3", "--json"});
    ASSERT_THAT(outcome, exits_with(1));
    const Json shaders = Json::parse(outcome.out)["shaders"];
    EXPECT_EQ(shaders[0]["texture_reads"], 2);
    EXPECT_EQ(shaders[1]["texture_reads"], 4);
    EXPECT_GT(shaders[1]["operations"], shaders[0]["operations"]);
    EXPECT_EQ(shaders[0]["outside"], 0);
    EXPECT_GT(shaders[1]["outside"], 100);
    EXPECT_GT(shaders[1]["flip"], 0);
    EXPECT_EQ(shaders[0]["over_limits"].size(), 0U);
    EXPECT_TRUE(shaders[1]["milliseconds"].is_null());
}

TEST_F(Bench, GatesTheSlotsOfBytecodeAlone) {
    EXPECT_THAT(run({"bench", "taps.toml", "--counts-only", "--max-slots", "9"}), exits_with(2, "bytecode"));
    const auto fixtures = source_folder() / "tests/fixtures/bytecode";
    setenv("GROUNDTRUTH_VKD3D", (fixtures / "replay").c_str(), 1);
    std::filesystem::copy(fixtures / "nine.cso", path("nine"));
    write_text(path("nine.toml"), R"(camera = { size = [4, 4], top_down = true }
        terrain = { heightmap = 0, extent = 4, shader = { file = "nine", unbound = "zero", inputs = { TEXCOORD2 = [1, 1] } } })");
    EXPECT_THAT(run({"bench", "nine.toml", "--counts-only", "--max-slots", "39"}),
                exits_with(0, "39 instruction slots"));
    EXPECT_THAT(run({"bench", "nine.toml", "--counts-only", "--max-slots", "38"}), exits_with(1));
    unsetenv("GROUNDTRUTH_VKD3D");
}

TEST_F(Bench, TimesEachFileAndWritesThePageWithNamesAsText) {
    std::filesystem::copy(path("taps.frag"), path("<b>|.frag"));
    const Outcome outcome = run({"bench", "taps.toml", "--shader", "taps.frag", "--shader", "<b>|.frag",
                                 "--seconds", "0", "--report", "page", "--markdown", "bench.md", "--json"});
    if (outcome.status == 3) GTEST_SKIP() << "no OpenGL";
    ASSERT_THAT(outcome, exits_with(0));
    const Json second = Json::parse(outcome.out)["shaders"][1];
    EXPECT_GT(second["milliseconds"]["low"], 0);
    EXPECT_LT(second["ratio"]["low"], second["ratio"]["high"]);
    EXPECT_EQ(second["outside"], 0);
    EXPECT_EQ(second["flip"], 0);
    EXPECT_THAT(read_text(path("page/index.html")), HasSubstr("&lt;b&gt;|.frag"));
    EXPECT_THAT(read_text(path("bench.md")), HasSubstr(R"(\<b\>\|.frag)"));
    EXPECT_EQ(files_in("page").size(), 8U);
}

TEST_F(Bench, CountsBuiltInTechniquesAndWithdrawsAStalePage) {
    const std::string scene = to_utf8(source_folder() / "scenes/terrain400.toml");
    const Outcome outcome =
        run({"bench", scene, "--technique", "Terrain400", "--technique", "Terrain400T", "--counts-only",
             "--set", "camera.size=[16,16]", "--report", "page", "--json"});
    ASSERT_THAT(outcome, exits_with(0));
    const Json shaders = Json::parse(outcome.out)["shaders"];
    // Each pass reads two masks and six layers; the albedo's also reads each layer's roughness.
    EXPECT_EQ(shaders[0]["texture_reads"], 2 * (2 + 6) + 6);
    EXPECT_GT(shaders[1]["texture_reads"], shaders[0]["texture_reads"]);

    ASSERT_TRUE(std::filesystem::exists(path("page/index.html")));
    EXPECT_THAT(run({"bench", "absent.toml", "--report", "page"}), exits_with(2));
    EXPECT_FALSE(std::filesystem::exists(path("page/index.html")));
}

TEST_F(Bench, RefusesWhatItCannotMeasure) {
    EXPECT_THAT(run({"bench", "taps.toml", "--counts-only", "--max-ratio", "2"}), exits_with(2, "not both"));
    EXPECT_THAT(run({"bench", "taps.toml", "--define", "A=1,2,3,4,5,6", "--define", "B=1,2,3,4,5,6"}),
                exits_with(2, "over 32 variants"));
    EXPECT_THAT(run({"bench", "taps.toml", "--technique", "Terrain400"}), exits_with(2, "layer"));
}

}  // namespace
}  // namespace gt::test

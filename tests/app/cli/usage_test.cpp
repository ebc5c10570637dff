#include <cmath>

#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "image/read.hpp"
#include "support/small_scenes.hpp"

namespace gt::test {
namespace {

using Usage = ProgramTest;
using Init = ProgramTest;
using Render = ProgramTest;

TEST_F(Usage, EachCommandHasAnExampleAndIsInTheManual) {
    const std::string manual = read_text(source_folder() / "docs/reference/commands.md");
    for (const auto& file : std::filesystem::directory_iterator(source_folder() / "ref/app/cli/commands")) {
        const std::string command = file.path().stem();
        EXPECT_THAT(run({command, "--help"}), exits_with(0, "Example:\n  groundtruth " + command));
        EXPECT_THAT(manual, testing::HasSubstr("| `" + command + " "));
    }
    EXPECT_THAT(run({"--version"}), exits_with(0, "groundtruth 1."));
}

TEST_F(Usage, MistakesGiveStatusTwoAndTheWayOut) {
    write_text(path("a.toml"), small_plain);
    EXPECT_THAT(run({}), exits_with(2, "groundtruth --help"));
    EXPECT_THAT(run({"chek"}), exits_with(2, "did you mean 'check'"));
    EXPECT_THAT(run({"render", "a.toml"}), exits_with(2, "--out is required"));
    EXPECT_THAT(run({"render", "b.toml", "--out", "o"}), exits_with(2, "b.toml: no such scene"));
    EXPECT_THAT(run({"render", "a.toml", "--out", "o", "--threads", "0"}), exits_with(2, "from 1 to"));
    EXPECT_THAT(run({"render", "a.toml", "--out", "o", "--fault", "lod-bais"}), exits_with(2, "lod-bias"));
    EXPECT_THAT(run({"check", "a.toml"}), exits_with(2, "nothing to check against"));
    EXPECT_THAT(run({"check", "a.toml", "--golden", "g", "--max-undecided", "nan"}), exits_with(2, "0 to 1"));
}

TEST_F(Usage, ErrorsAreJsonToo) {
    write_text(path("a.toml"), "format = 1\nspace = faf\n");
    const Outcome bad_scene = run({"render", "a.toml", "--out", "o", "--json"});
    EXPECT_THAT(Json::parse(bad_scene.out).at("error").get<std::string>(), testing::HasSubstr("a.toml:2"));
    EXPECT_EQ(Json::parse(run({"render", "--json", "--no-such-flag"}).out).at("status"), 2);
}

TEST_F(Init, WritesScenesThatWorkAtOnce) {
    for (const std::string kind : {"terrain400", "rvt"}) {
        ASSERT_THAT(run({"init", kind, "--kind", kind}), exits_with(0));
        EXPECT_THAT(run({"render", kind, "--out", "out", "--set", "camera.size=[64,36]"}), exits_with(0));
        EXPECT_THAT(run({"lint", kind}), exits_with(0));
        if (GT_HAS_GPU == 0) continue;
        for (const char* shader : {"/shader.glsl", "/shader.hlsl"}) {
            EXPECT_THAT(run({"check", kind, "--shader", kind + shader, "--set", "camera.size=[160,90]"}),
                        exits_with(0, "PASS scene"));
        }
    }
}

TEST_F(Init, NamedScenesCanBeUsedTogether) {
    ASSERT_THAT(run({"init", "a", "--name", "dunes"}), exits_with(0));
    ASSERT_THAT(run({"init", "b", "--name", "rock", "--kind", "rvt"}), exits_with(0));
    ASSERT_THAT(run({"render", "a", "b", "--out", "o", "--set", "camera.size=[16,9]"}), exits_with(0));
    EXPECT_EQ(files_in("o"), (Words{"dunes.exr", "dunes.png", "rock.exr", "rock.png"}));
    EXPECT_THAT(run({"init", "c", "--name", "../up"}), exits_with(2, "plain file name"));
}

TEST_F(Init, OverwritesNothing) {
    write_text(path("d/shader.hlsl"), "mine");
    EXPECT_THAT(run({"init", "d"}), exits_with(2, "shader.hlsl: already there"));
    EXPECT_EQ(files_in("d"), Words{"shader.hlsl"});
    EXPECT_EQ(read_text(path("d/shader.hlsl")), "mine");
}

TEST_F(Render, GivesTheSameBytesWhateverTheThreadsAndSimd) {
    write_text(path("a.toml"), small_hill);
    ASSERT_THAT(run({"render", "a.toml", "--out", "x"}), exits_with(0));
    ASSERT_THAT(run({"--threads", "1", "render", "--simd", "OFF", "a.toml", "--out", "y"}), exits_with(0));
    EXPECT_EQ(files_in("x"), (Words{"a.exr", "a.png"}));
    EXPECT_TRUE(read_file(path("x/a.exr")) == read_file(path("y/a.exr")));
}

TEST_F(Render, AddsProbesOnRequest) {
    write_text(path("a.toml"), small_plain);
    ASSERT_THAT(run({"render", "a.toml", "--out", "o", "--probe", "weight"}), exits_with(0));
    const Image frame = read_image(path("o/a.exr"));
    ASSERT_NE(frame.find("weight.7"), nullptr);
    EXPECT_EQ(frame.find("weight.0")->values[0], 1);
    EXPECT_EQ(frame.find("weight.7")->values[0], 0);
}

TEST_F(Render, ThePictureHasTheSrgbCurveOnlyUnderDefaultLit) {
    write_text(path("a.toml"), small_plain);
    const auto lit_and_shown = [&](const std::string& technique) {
        EXPECT_THAT(run({"render", "a.toml", "--out", "o", "--set", "terrain.technique=" + technique}),
                    exits_with(0));
        return std::pair(read_image(path("o/a.exr")).find("R")->values[0],
                         read_image(path("o/a.png")).find("R")->values[0]);
    };
    const auto [game, game_shown] = lit_and_shown("Terrain400");
    EXPECT_NEAR(game_shown, game, 0.51 / 255);
    const auto [linear, encoded] = lit_and_shown("LandscapeLayerBlend");
    EXPECT_NEAR(encoded, 1.055 * std::pow(linear, 1 / 2.4) - 0.055, 0.51 / 255);
}

TEST_F(Render, OverwritesNeitherAnotherScenesOutputNorItsOwnTexture) {
    write_text(path("one/a.toml"), small_plain);
    write_text(path("two/a.toml"), small_plain);
    EXPECT_THAT(run({"render", "one", "two", "--out", "o"}), exits_with(2, "the same name"));
    EXPECT_THAT(files_in("o"), testing::IsEmpty());

    ASSERT_THAT(run({"render", "one", "--out", "one"}), exits_with(0));
    EXPECT_THAT(run({"render", "one", "--out", "one", "--set", "terrain.layer.0.albedo=a.png"}),
                exits_with(2, "this run reads the file"));
}

}  // namespace
}  // namespace gt::test

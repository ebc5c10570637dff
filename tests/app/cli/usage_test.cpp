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

TEST_F(Usage, TyposNameWhatWasMeantOnlyIfItIsClose) {
    write_text(path("scenes/plain.toml"), small_plain);
    EXPECT_THAT(run({"help", "check"}), exits_with(0, "Example:\n  groundtruth check"));
    EXPECT_THAT(run({"compile"}), exits_with(2, "no command 'compile'; 'groundtruth --help'"));
    EXPECT_THAT(run({"approve", "scenes", "--goldne=g"}), exits_with(2, "did you mean --golden?"));
    EXPECT_THAT(run({"render", "scenes", "-o", "o"}), exits_with(2, "render has no option -o; it takes"));
    EXPECT_THAT(run({"render", "scenes"}), exits_with(2, "as in `groundtruth render "));
    EXPECT_THAT(run({"check", "scenes", "--golden"}), exits_with(2, "needs a value, as in --golden DIR"));
    EXPECT_THAT(run({"approve", "scenes", "--golden", "a", "--golden", "b"}),
                exits_with(2, "more than once"));
    EXPECT_THAT(run({"inspect", "my", "scene.toml"}), exits_with(2, "'scene.toml' is one word too many"));
    EXPECT_THAT(run({"lint", "scene/plian.toml"}), exits_with(2, "did you mean scenes/plain.toml?"));
    EXPECT_THAT(run({"lint", "scenes/rock.frag"}), exits_with(2, "scenes holds no rock.frag"));
}

TEST_F(Usage, AFileForAnotherCommandIsNamedWithThatCommand) {
    for (const char* name : {"a.frag", "a.png", "a.rdc", "folder/a"}) write_text(path(name), "text");
    for (const char* name : {"big.rdc", "big.frag"})
        write_text(path(name), "version https://git-lfs.github.com/spec/v1\n");
    EXPECT_THAT(run({"check", "a.frag"}), exits_with(2, "init DIR --shader a.frag"));
    EXPECT_THAT(run({"init", "a.frag"}), exits_with(2, "init DIR --shader a.frag"));
    EXPECT_THAT(run({"import", "a.frag"}), exits_with(2, "a shader, and this needs a RenderDoc capture"));
    EXPECT_THAT(run({"lint", "a.png"}), exits_with(2, "--captures a.png"));
    EXPECT_THAT(run({"view", "a.rdc"}), exits_with(2, "groundtruth import a.rdc"));
    EXPECT_THAT(run({"check", "a.rdc"}), exits_with(2, "a.rdc is not a RenderDoc capture"));
    EXPECT_THAT(run({"import", "folder"}), exits_with(2, "name a RenderDoc capture"));
    EXPECT_THAT(run({"check", "big.rdc"}), exits_with(2, "git lfs pull"));
    EXPECT_THAT(run({"lint", "big.frag"}), exits_with(2, "git lfs pull"));
}

TEST_F(Usage, AFolderStandsForItsOnlyScene) {
    write_text(path("mine/a.toml"), small_plain);
    EXPECT_THAT(run({"inspect", "mine", "--pixel", "1,1"}), exits_with(0, "a, pixel 1,1"));
    EXPECT_THAT(run({"check", "mine", "--golden", "g"}), exits_with(1, "golden is missing\n  next: "));
    write_text(path("mine/b.toml"), small_plain);
    EXPECT_THAT(run({"view", "mine"}), exits_with(2, "holds 2 scenes, and this takes one"));
}

TEST_F(Usage, TomlMistakesSayWhatToWrite) {
    for (const auto& [text, advice] : std::vector<std::pair<std::string, std::string>>{
             {"space = faf", "a.toml:2: cannot read `space = faf`: put text in straight quotes"},
             {"space = unreal", "straight quotes"},
             {"size = .5", "0.5"},
             {"size = 1.0f", "0.5"},
             {"space = \"faf", "not closed"},
             {"space = 'faf", "not closed"},
             {"file = \"maps\\sand.png\"", "single quotes"},
             {"file = \"C:\\Users\"", "single quotes"},
             {"size = [1, 2\nnear = 1", "its closing ]"},
             {"a = { b = 1,\nc = 2 }", "on one line"},
             {"[camera", "a heading"},
             {"format = 1", "given twice"},
             {"size: 3", "key = value"},
             {"// why", "comment with #"},
             {"a = 'caf\xE9'", "save it as UTF-8"}}) {
        write_text(path("a.toml"), "format = 1\n" + text + "\n");
        EXPECT_THAT(run({"lint", "a.toml"}), exits_with(2, advice)) << text;
    }
}

TEST_F(Usage, GlslIsKnownByItsTextAndRefusedInItsAuthorsWords) {
    write_text(path("vertex.txt"), "#version 330\nin vec4 p;\nvoid main() { gl_Position = p; }\n");
    write_text(path("pixel.txt"), "#version 330\nvoid main() {\n    float a = 1.0\n    vec3 b;\n}\n");
    write_text(path("a.frag"), "#version 330\n#include \"common.glsl\"\n");
    EXPECT_THAT(run({"lint", "vertex.txt"}), exits_with(0, "clean"));
    EXPECT_THAT(run({"init", "d", "--shader", "vertex.txt"}), exits_with(2, "give it with --vertex"));
    EXPECT_THAT(run({"lint", "pixel.txt"}), exits_with(1, "syntax error at 'vec3'; expected ',' or ';'"));
    EXPECT_THAT(
        run({"init", "d", "--shader", "a.frag"}),
        exits_with(2, "as common.glsl; name its folder with --include, or in the scene's `include`\n"));
}

TEST_F(Init, SaysWhenANeighbourWouldShareItsGolden) {
    EXPECT_EQ(run({"init", "a"}).err, "");
    EXPECT_THAT(run({"init", "b"}), exits_with(0, "a/scene.toml has the same name"));
    EXPECT_EQ(run({"init", "c", "--name", "dunes"}).err, "");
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

// Ways in which a run could look green although it judged nothing, or not what the user thought.
#include <cstdlib>
#include <filesystem>
#include <string>

#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/shell.hpp"
#include "core/unicode.hpp"
#include "image/read.hpp"
#include "image/write.hpp"
#include "support/small_scenes.hpp"

namespace gt::test {
namespace {

/// Two scenes with their goldens, and the reference's own frames as captures.
class SilentPass : public ProgramTest {
protected:
    void SetUp() override {
        write_text(path("scenes/a.toml"), small_plain);
        write_text(path("scenes/b.toml"), small_plain);
        ASSERT_THAT(run({"approve", "scenes", "--golden", "golden"}), exits_with(0));
        ASSERT_THAT(run({"render", "scenes", "--out", "captures"}), exits_with(0));
    }

    Outcome run_with_results(Words words, const Conditions& conditions = {}) const {
        words.insert(words.end(), {"--report", "r", "--junit", "j.xml", "--markdown", "s.md"});
        return run(words, conditions);
    }

    void expect_no_result() const {
        for (const char* file : {"r/result.json", "j.xml", "s.md"})
            EXPECT_FALSE(std::filesystem::exists(path(file))) << file;
        EXPECT_THAT(read_text(path("r/entries.js")), testing::Not(testing::HasSubstr("finishReport")));
        EXPECT_THAT(run({"report", "r"}), exits_with(2, "no result here"));
    }

    const Words green{"check", "scenes", "--golden", "golden"};
};

TEST_F(SilentPass, NoEarlierResultSurvivesAnError) {
    for (const Words& failing : {Words{"check", "gone", "--golden", "golden"},
                                 Words{"check", "scenes", "--golden", "golden", "--shard", "9/2"},
                                 Words{"check", "scenes", "--goldn", "golden"}, Words{"report", "gone"},
                                 Words{"diff", "gone", "captures"}}) {
        SCOPED_TRACE(shell_line(failing));
        ASSERT_THAT(run_with_results(green), exits_with(0));
        ASSERT_THAT(run_with_results(failing), exits_with(2));
        expect_no_result();
    }
}

TEST_F(SilentPass, NoEarlierResultSurvivesAClosedPipe) {
    ASSERT_THAT(run_with_results(green), exits_with(0));
    ASSERT_NE(run_with_results(green, {.closed_pipe = true}).status, 0);
    expect_no_result();
}

TEST_F(SilentPass, OnlyOurOwnResultsAreWithdrawn) {
    EXPECT_THAT(run({"check", "--junit", "scenes/a.toml"}), exits_with(2));
    EXPECT_EQ(read_text(path("scenes/a.toml")), small_plain);

    ASSERT_THAT(run_with_results(green), exits_with(0));
    EXPECT_THAT(run({"report", "r", "--report", "r"}), exits_with(2, "would overwrite"));
    EXPECT_THAT(run({"report", "--report", "r"}), exits_with(2));
    EXPECT_THAT(run({"check", "--help", "--report", "r"}), exits_with(0));
    EXPECT_THAT(run({"report", "r"}), exits_with(0, "2 passed"));
}

TEST_F(SilentPass, ShardsThatAskedDifferentQuestionsAreRefused) {
    ASSERT_THAT(run({"check", "scenes", "--golden", "golden", "--shard", "1/2", "--report", "s/1"}),
                exits_with(0));
    for (Words other :
         {Words{"--captures", "captures"}, Words{"--golden", "golden", "--set", "sun.ambient=0.2"}}) {
        other.insert(other.begin(), {"check", "scenes", "--shard", "2/2", "--report", "s/2"});
        ASSERT_THAT(run(other), exits_with(0));
        EXPECT_THAT(run({"report", "s"}), exits_with(2, "asked different questions"));
    }
    ASSERT_THAT(run({"check", "scenes", "--golden", path("golden"), "--shard", "2/2", "--report", "s/2"}),
                exits_with(0));
    EXPECT_THAT(run({"report", "s"}), exits_with(0, "2 passed"));
}

TEST_F(SilentPass, AnEmptyShardSaysSo) {
    EXPECT_THAT(run({"check", "scenes", "--golden", "golden", "--shard", "3/3"}),
                exits_with(0, "3/3 checked nothing"));
    EXPECT_THAT(run({"check", "scenes", "--golden", "golden", "--shard", "3/3", "--json"}),
                exits_with(0, "3/3 checked nothing"));
}

TEST_F(SilentPass, ACapturePassedOverIsNotedInTheMarkdownToo) {
    std::filesystem::copy(path("captures/a.exr"), path("captures/a.0001.exr"));
    const Outcome outcome = run_with_results({"check", "scenes", "--captures", "captures"});
    const std::string note = "a.exr is judged, and not a.0001.exr";
    EXPECT_THAT(outcome, exits_with(0, note));
    EXPECT_THAT(outcome.out, testing::Not(testing::HasSubstr("b.exr is judged")));
    EXPECT_THAT(read_text(path("s.md")), testing::HasSubstr(note));
}

TEST_F(SilentPass, ACaptureThatShowsNoSurfaceIsInconclusive) {
    const Image frame = read_image(path("captures/a.exr"));
    const auto save = [&](const std::string& file, const char* channel) {
        write_exr(path(file),
                  {frame.width, frame.height, {{.name = "Y", .values = frame.find(channel)->values}}});
    };
    save("one/a/fade.exr", "fade");
    save("two/a/object.exr", "object");
    save("two/a/albdeo.exr", "albedo.R");
    for (const char* capture : {"one", "two"}) {
        const Outcome outcome = run({"check", "scenes/a.toml", "--captures", capture});
        EXPECT_THAT(outcome, exits_with(1, "INCONCLUSIVE"));
        EXPECT_THAT(outcome, exits_with(1, "was found: albedo, normal, roughness"));
    }
    save("two/a/roughness.exr", "roughness");
    EXPECT_THAT(run({"check", "scenes/a.toml", "--captures", "two"}),
                exits_with(0, "not judged: albedo, normal\n"));
}

TEST_F(SilentPass, AShaderThatDrewNothingIsInconclusive) {
    if (GT_HAS_GPU == 0) GTEST_SKIP() << "it captures";
    write_text(path("m.toml"), std::string(small_plain) + "[[mesh]]\nfile = { generate = 'box' }\n");
    write_text(path("magenta.glsl"), R"(
        layout(location = 0) out vec4 albedo;
        layout(location = 1) out vec4 normal;
        layout(location = 2) out vec4 occlusion;
        void mesh_material() { albedo = vec4(1, 0, 1, 1); normal = vec4(0, 1, 0, 0); occlusion = vec4(1); })");
    EXPECT_THAT(run({"check", "m.toml", "--shader", "magenta.glsl"}), exits_with(1, "FAIL"));
    EXPECT_THAT(run({"check", "m.toml", "--shader", "magenta.glsl", "--set", "mesh.0.position=[500,0,500]"}),
                exits_with(1, "INCONCLUSIVE m: no pixel outside, but mesh_material drew nothing"));
}

TEST_F(SilentPass, AnEndlessLoopIsRefusedAtItsLine) {
    if (GT_HAS_GPU == 0) GTEST_SKIP() << "it captures";
    const auto outcome = [&](const std::string& condition, bool hlsl) {
        const std::string body = "float x = 0.0;\nwhile (" + condition + ") x += 0.25;\n";
        const char* file = hlsl ? "loop.hlsl" : "loop.glsl";
        write_text(path(file),
                   hlsl ? "float transition; float4 terrain_albedo(float3 v_normal : TEXCOORD1) : COLOR {" +
                              body + "return x; }"
                        : "uniform float transition; in vec3 v_normal; out vec4 r; void terrain_albedo() {" +
                              body + "r = vec4(x); }");
        return run({"capture", "scenes/a.toml", "--shader", file, "--out", "o"});
    };
    for (const bool hlsl : {false, true}) {
        EXPECT_THAT(outcome("true", hlsl), exits_with(2, "lsl:2: this loop never ends"));
        EXPECT_THAT(outcome("x > -v_normal.y", hlsl), exits_with(2, "lsl:2: this loop has not ended"));
        EXPECT_THAT(outcome("x * transition < v_normal.y", hlsl), exits_with(0));
    }
}

TEST_F(SilentPass, ABrokenPassInAnIncludeFails) {
    if (GT_HAS_GPU == 0) GTEST_SKIP() << "it captures";
    write_text(path("mine.hlsl"),
               "#include \"albedo.fxh\"\nfloat4 terrain_normals() : COLOR { return float4(0, 0, 1, 0); }");
    write_text(path("albedo.fxh"),
               "float4 terrain_albedo() : COLOR { return 0 * float4(0.25, 0.5, 0.75, 0.81); }");
    EXPECT_THAT(run({"check", "scenes/a.toml", "--shader", "mine.hlsl"}), exits_with(1, "first in albedo"));
}

TEST_F(SilentPass, AScenesOwnShaderMustDrawAndBeInTheCapture) {
    write_text(path("mine.frag"), "#version 330\nout vec4 c; void main() { c = vec4(1, 0, 1, 1); }");
    write_text(path("m.toml"),
               std::string(small_plain) +
                   "[[mesh]]\nfile = { generate = 'box' }\nshader = { file = 'mine.frag' }\n");
    write_text(path("unlit.toml"), "format = 1\nlit = false\n");
    ASSERT_THAT(run({"render", "m.toml", "--out", "seen"}), exits_with(0));
    EXPECT_THAT(run({"check", "m.toml", "--captures", "seen", "--max-undecided", "1"}), exits_with(0));
    EXPECT_THAT(run({"check", "m.toml", "--captures", "seen/m.exr", "--layers", "unlit.toml"}),
                exits_with(1, "was found: lit"));

    const std::string away = "mesh.0.position=[500,0,500]";
    ASSERT_THAT(run({"render", "m.toml", "--out", "away", "--set", away}), exits_with(0));
    ASSERT_THAT(run({"approve", "m.toml", "--golden", "away-golden", "--set", away}), exits_with(0));
    EXPECT_THAT(run({"check", "m.toml", "--captures", "away", "--set", away}),
                exits_with(1, "mine.frag drew nothing"));
    EXPECT_THAT(run({"check", "m.toml", "--golden", "away-golden", "--set", away}),
                exits_with(1, "mine.frag drew nothing"));
}

TEST_F(SilentPass, TheNextCommandRunsWhateverTheScenesName) {
    for (const std::string name : {"-d.toml", "sc\xE8ne.toml"}) {
        write_text(path(name), small_plain);
        const Words check{"check", "--golden", "g", "--markdown", "s.md", "--json", "--", name};
        const Outcome missing = run(check);
        ASSERT_THAT(missing, exits_with(1));
        const std::string summary = read_text(path("s.md"));
        EXPECT_EQ(valid_utf8(summary), summary);

        const std::string approve =
            Json::parse(missing.out).at("scenes").at(0).at("next").at(1).at("command");
        const std::string line = shell_line({"cd", path("")}) + " && " + approve + " >/dev/null";
        EXPECT_EQ(std::system(line.c_str()), 0) << line;
        EXPECT_THAT(run(check), exits_with(0));
    }
}

}  // namespace
}  // namespace gt::test

// A command exits with 0 only if it judged the user's shader: every value of it, on some pixels.
#include "app/cli/shader_program_test.hpp"

namespace gt::test {
namespace {

class NoFalsePass : public ShaderProgramTest {
protected:
    void SetUp() override {
        if (GT_HAS_GPU == 0) GTEST_SKIP() << "it captures";
        write_scene("");
        write_shader("void main() { o = vec4(uv, 0.5, 1); }");
    }
};

TEST_F(NoFalsePass, NanInACaptureFailsAndItsLineIsNamed) {
    write_shader("void main() {\no = vec4(sqrt(uv.x - 0.1)); }");
    EXPECT_THAT(run({"check", "s.toml", "--shader", "a.frag"}), exits_with(1, "(32 NaN or infinite)"));
    EXPECT_THAT(run({"check", "s.toml", "--shader", "a.frag"}), exits_with(1, "a.frag:4: "));
    EXPECT_EQ(json_of({"diagnose", "s.toml", "--shader", "a.frag"})["causes"][0]["line"], 4);
}

TEST_F(NoFalsePass, AFrameOfNanIsNoGolden) {
    write_shader("void main() { o = vec4(vec3(sqrt(uv.x - 0.9)), 1); }");
    EXPECT_THAT(run({"approve", "s.toml", "--golden", "g"}), exits_with(2, "NaN or infinity on 88%"));
    EXPECT_FALSE(std::filesystem::exists(path("g")));
}

TEST_F(NoFalsePass, EveryComponentOfEveryOutputIsJudged) {
    const std::string whole = "uniform vec4 k; void main() { o = vec4(0, 1, 0, 0.5) + k; }";
    for (const auto& [layer, change] :
         {std::pair{"albedo", "0, 0, 0, 0.1"}, {"normal", "0, 0, 0, 0.1"}, {"roughness", "0, 0.1, 0, 0"}}) {
        SCOPED_TRACE(layer);
        write_scene(std::string("uniforms.k = 0\noutputs.o = '") + layer + "'");
        write_shader(whole);
        ASSERT_THAT(run({"approve", "s.toml", "--golden", "g"}), exits_with(0));
        const std::string set = std::string("terrain.shader.uniforms.k=[") + change + "]";
        EXPECT_THAT(run({"check", "s.toml", "--golden", "g", "--set", set}), exits_with(1, "scene changed"));
        ASSERT_THAT(run({"capture", "s.toml", "--out", "c", "--set", set}), exits_with(0));
        EXPECT_THAT(run({"check", "s.toml", "--captures", "c", "--set", set}), exits_with(0));
        EXPECT_THAT(run({"check", "s.toml", "--captures", "c", "--report", "r"}),
                    exits_with(1, "256 pixels outside"));
        write_shader(std::string("uniform vec4 k; void main() { o = vec4(0, 1, 0, 0.5) + k + vec4(") +
                     change + "); }");
        EXPECT_THAT(run({"check", "s.toml", "--golden", "g"}), exits_with(1, "shader changed 256 pixels"));
    }
}

TEST_F(NoFalsePass, GoldensOfFormats2And3HoldAnAlbedosAlpha) {
    const std::filesystem::path fixtures = source_folder() / "tests/fixtures/format3";
    for (const char* golden : {"golden", "golden-of-format2"}) {
        const Words check{"check", fixtures / "alpha.toml", "--golden", fixtures / golden};
        EXPECT_THAT(run(check), exits_with(0, "matches its golden"));
        Words changed = check;
        changed.insert(changed.end(), {"--set", "terrain.shader.uniforms.height=0.5"});
        EXPECT_THAT(run(changed), exits_with(1, "scene changed"));
    }
}

TEST_F(NoFalsePass, AMissingOutputFailsHoweverItIsCaptured) {
    write_shader("layout(location = 1) out vec3 more; void main() { o = vec4(uv, 0.5, 1); more = o.zyx; }");
    write_shader("void main() { o = vec4(uv, 0.5, 1); }", "b.frag");
    EXPECT_THAT(run({"check", "s.toml", "--shader", "b.frag"}),
                exits_with(1, "FAIL s: an output is missing"));
    ASSERT_THAT(run({"capture", "s.toml", "--shader", "b.frag", "--out", "c"}), exits_with(0));
    EXPECT_THAT(run({"check", "s.toml", "--captures", "c"}), exits_with(1, "does not write out1"));
    EXPECT_THAT(run({"diagnose", "s.toml", "--capture", "c/s.exr"}), exits_with(1, "does not write out1"));
}

TEST_F(NoFalsePass, AShaderThatDrawsNothingPassesNoGate) {
    write_shader("void main() { if (uv.x < 2.0) discard; o = vec4(1); }", "b.frag");
    const Words bench{"bench", "s.toml", "--seconds", "0", "--shader", "a.frag", "--max-ratio", "1000"};
    EXPECT_THAT(run(bench), exits_with(2, "two variants"));
    for (const auto& [file, status] : {std::pair{"a.frag", 0}, {"b.frag", 1}}) {
        Words pair = bench;
        pair.insert(pair.end(), {"--shader", file});
        EXPECT_THAT(run(pair), exits_with(status, status == 0 ? "rounds" : "INCONCLUSIVE b.frag"));
    }
    EXPECT_THAT(run({"lint", "s.toml"}), exits_with(0, "clean"));
    EXPECT_THAT(run({"lint", "s.toml", "--set", "terrain.shader.file=b.frag"}),
                exits_with(1, "b.frag drew nothing"));
}

TEST_F(NoFalsePass, DiagnoseClearsOnlyWhatCheckPasses) {
    ASSERT_THAT(run({"capture", "s.toml", "--out", "c"}), exits_with(0));
    EXPECT_THAT(run({"diagnose", "s.toml", "--capture", "c/s.exr"}), exits_with(0, "no-fault"));
    write_shader("void main() { o = vec4(fract(sin(uv.xyxy) * 1e7)); }");
    EXPECT_THAT(run({"diagnose", "s.toml", "--shader", "a.frag"}), exits_with(1, "inconclusive: "));
}

TEST_F(NoFalsePass, TheScenesOwnShaderJudgesOnlyTheDevice) {
    const std::string note = "only the device was judged";
    EXPECT_THAT(run({"check", "s.toml", "--shader", "./a.frag"}), exits_with(0, note));
    std::filesystem::copy(path("a.frag"), path("b.frag"));
    EXPECT_THAT(run({"check", "s.toml", "--shader", "b.frag"}).out, testing::Not(testing::HasSubstr(note)));
}

TEST_F(NoFalsePass, LinesThatNoPixelRanAreNamed) {
    write_shader(
        "uniform bool snow; void main() {\no = vec4(uv, 0.5, 1);\nif (snow) {\no.r = 1.0;\no.g = 1.0;\n}\n"
        "if (uv.x > 0.9)\ndiscard;\nif (uv.x > 2.0)\no.b = 0.0; }");
    write_scene("uniforms.snow = false");
    ASSERT_THAT(run({"approve", "s.toml", "--golden", "g"}), exits_with(0));
    EXPECT_THAT(run({"check", "s.toml", "--golden", "g"}),
                exits_with(0, "No pixel ran a.frag:6-7, a.frag:12,"));
    write_shader("void main() { o = vec4(uv, 0.5, 1); if (uv.x > 0.9) discard; }", "b.frag");
    EXPECT_THAT(run({"check", "s.toml", "--shader", "b.frag"}),
                exits_with(0, "100% of the shader's code ran"));
}

TEST_F(NoFalsePass, AFailuresSecondLineSaysWhatToDo) {
    ASSERT_THAT(run({"approve", "s.toml", "--golden", "g"}), exits_with(0));
    write_shader("void main() { o = vec4(uv, 0.6, 1); }", "b.frag");
    EXPECT_THAT(run({"check", "s.toml", "--shader", "b.frag"}).out,
                testing::ContainsRegex("^FAIL[^\n]*\n  to learn why: [^\n]*diagnose"));
    EXPECT_THAT(run({"check", "s.toml", "--golden", "g", "--set", "terrain.shader.file=b.frag"}).out,
                testing::ContainsRegex("^FAIL[^\n]*\n  if that is meant: [^\n]*approve"));
    EXPECT_THAT(run({"render", "a.frag", "--out", "o"}), exits_with(2, "init DIR --shader a.frag"));
}

TEST_F(NoFalsePass, ConstantsSizeTheirArrays) {
    write_shader(
        "layout(constant_id = 0) const int n = 1;\n"
        "layout(set = 0, binding = 0) uniform Lamps { vec4 lamps[2 * n]; };\n"
        "void main() { o = vec4(0); for (int i = 0; i < lamps.length(); ++i) o += lamps[i]; }");
    write_scene("uniforms = { n = 2, lamps = [[1, 0, 0, 0], [0, 2, 0, 0], [0, 0, 3, 0], [0, 0, 0, 4]] }");
    EXPECT_THAT(colour(), testing::ElementsAre(1, 2, 3, 4));
    expect_the_device_to_agree();
    EXPECT_THAT(run({"lint", "s.toml", "--set", "terrain.shader.uniforms.n=3"}),
                exits_with(2, "a list of 6"));
}

TEST_F(NoFalsePass, NanIsBlamedOnTheStageThatMakesIt) {
    const auto expect_blamed = [&](const std::string& place) {
        const Json findings = json_of({"lint", "s.toml"})["findings"];
        ASSERT_EQ(findings.size(), 1U) << findings;
        EXPECT_EQ(findings[0]["place"], place);
    };
    write_shader("void main() {\no = vec4(sqrt(uv.y - 0.25)); }", "wet.frag");
    write_shader("uniform sampler2D wet; void main() { o = texture(wet, uv); }");
    write_text(path("s.toml"),
               "camera = { size = [16, 16], top_down = true }\n[terrain]\nheightmap = 0\nextent = 4\n"
               "shader = [{ name = 'wet', file = 'wet.frag', inputs.uv = 'uv' }, "
               "{ file = 'a.frag', inputs.uv = 'uv', textures.wet.pass = 'wet' }]");
    expect_blamed("wet.frag:4");
    EXPECT_THAT(run({"diagnose", "s.toml", "--shader", "a.frag"}), exits_with(1, "wet.frag:4"));

    write_text(path("a.vert"),
               "#version 450\nuniform mat4 m; in vec3 p; layout(location = 0) out vec2 uv;\n"
               "void main() { gl_Position = m * vec4(p, 1);\nuv = sqrt(p.xz - 9.0); }");
    write_shader("void main() { o = uv.xyxy; }");
    write_text(path("s.toml"),
               "camera = { size = [16, 16], top_down = true }\n[terrain]\nheightmap = 0\nextent = 4\n"
               "shader = { file = 'a.frag', vertex = 'a.vert', inputs.p = 'position', uniforms.m = "
               "'$view_projection' }");
    expect_blamed("a.vert:4");
}

TEST_F(NoFalsePass, ButDerivativesOnThinTrianglesAreNoFailure) {
    write_shader("void main() { o = vec4(dFdx(uv), dFdy(uv)); }");
    write_text(
        path("s.toml"),
        "space = 'faf'\ncamera = { size = [64, 36], position = [16, 12, 36], look_at = [16, 0.5, 19] }\n"
        "[terrain]\nheightmap.generate = 'hills'\nextent = 32\nheight_range = [0, 4]\n"
        "shader = { file = 'a.frag', inputs.uv = 'uv' }");
    expect_the_device_to_agree();
}

TEST_F(NoFalsePass, ButAVertexStageFromAboveAndAFarReadAreNoFailure) {
    write_shader("uniform sampler2D t; void main() { o = textureLod(t, uv + 40000.25, 0.0); }");
    write_scene("textures.t = { generate = 'rock', size = 256 }");
    ASSERT_THAT(run({"capture", "s.toml", "--out", "c"}), exits_with(0));
    EXPECT_EQ(
        json_of({"check", "s.toml", "--captures", "c", "--profile", "llvmpipe"})["scenes"][0]["outside"], 0);

    write_text(path("a.vert"),
               "#version 450\nuniform mat4 m; in vec3 p; layout(location = 0) out vec2 uv;\n"
               "void main() { gl_Position = m * vec4(p, 1); uv = p.xz; }");
    write_shader("void main() { o = uv.xyxy; }");
    write_text(path("s.toml"),
               "camera = { size = [16, 16], top_down = true }\n[terrain]\nheightmap = 0\nextent = 4\n"
               "shader = { file = 'a.frag', vertex = 'a.vert', inputs.p = 'position', uniforms.m = "
               "'$view_projection' }");
    expect_the_device_to_agree();
}

}  // namespace
}  // namespace gt::test

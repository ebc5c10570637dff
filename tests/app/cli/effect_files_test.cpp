#include <fmt/core.h>

#include <regex>

#include "core/files.hpp"
#include "core/json.hpp"
#include "program_test.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;

class EffectFiles : public ProgramTest {
protected:
    void SetUp() override { write_text(path("old.fx"), example()); }

    static std::string example() { return read_text(source_folder() / "examples/shaders/ground.fx"); }

    void edit(const std::string& from, const std::string& to) const {
        const std::string text = std::regex_replace(example(), std::regex(from), to);
        ASSERT_NE(text, example());
        write_text(path("new.fx"), text);
    }

    /// "Decals changed: state SrcBlend; "
    std::string told(const std::string& from, const std::string& to) const {
        edit(from, to);
        const Outcome outcome = run({"diff", "old.fx", "new.fx", "--json"});
        const Json result = Json::parse(outcome.out);
        std::string text;
        for (const Json& part : result.at("parts")) {
            if (part.at("state") == "same") continue;
            text += fmt::format("{} {}:", part.at("name").get<std::string>(),
                                part.at("state").get<std::string>());
            for (const Json& change : part.at("changes"))
                text += fmt::format(" {} {};", change.at("kind").get<std::string>(),
                                    change.at("subject").get<std::string>());
        }
        EXPECT_EQ(outcome.status, text.empty() ? 0 : 1);
        return text;
    }

    Outcome lint(const std::string& profile, const std::string& body, const std::string& globals = "",
                 const std::string& inputs = "") const {
        write_text(path("a.fx"),
                   fmt::format("sampler2D s; {}\nfloat4 PS(float2 uv : TEXCOORD0{}) : COLOR {{\n{}\n}}\n"
                               "technique T {{ pass {{ PixelShader = compile {} PS(); }} }}",
                               globals, inputs, body, profile));
        return run({"lint", "a.fx"});
    }
};

TEST_F(EffectFiles, AreTheSameWhateverWasRenamedOrRespelt) {
    EXPECT_EQ(told("DecalSampler|fade|decal\\b|DecalPS", "$&2"), "");
    EXPECT_EQ(told("colour \\* Sun", "Sun * colour /* swapped */"), "");
    EXPECT_EQ(told("0x07", "RED | GREEN | BLUE"), "");
    EXPECT_EQ(told("AlphaBlendEnable = true", "ALPHABLENDENABLE = 1"), "");
}

TEST_F(EffectFiles, NameWhatDiffersInEachTechniqueThatItReaches) {
    EXPECT_EQ(told("4 \\* uv", "5 * uv"), "Decals changed: program fade, new.fx:6;");
    EXPECT_EQ(told("= SrcAlpha", "= One"), "Decals changed: state SrcBlend;");
    EXPECT_EQ(told("MinFilter = LINEAR", "MinFilter = POINT"),
              "Decals changed: sampler DecalSampler.MinFilter;");
    EXPECT_EQ(told("Decal\\b", "Stain"), "Decals changed: texture DecalSampler.Texture;");
    EXPECT_EQ(told("float3 Sun;", "float3 Sun = 1;"),
              "Ground changed: uniform Sun;Decals changed: uniform Sun;");
    EXPECT_EQ(told("float4 decal =", "clip(uv.y); $&"), "Decals changed: program DecalPS, new.fx:11;");
    EXPECT_EQ(told("technique Ground", "technique Soil"), "Soil added:Ground removed:");
}

TEST_F(EffectFiles, NameTheLineThatWasEditedAndNotThoseThatItFeeds) {
    const auto write = [&](const char* name, const char* floor) {
        write_text(path(name),
                   fmt::format(R"(float4 main(float4 w : TEXCOORD0, float4 h : TEXCOORD1) : COLOR {{
            w *= h + {};
            w /= dot(w, 1);
            return w.x * w.y + w.z * w.w; }})",
                               floor));
    };
    write("a.hlsl", "0.01 * h.x");
    write("b.hlsl", "1e-6");
    const Json changes =
        Json::parse(run({"diff", "a.hlsl", "b.hlsl", "--json"}).out).at("parts").at(0).at("changes");
    ASSERT_EQ(changes.size(), 1U);
    EXPECT_EQ(changes[0].at("subject"), "main, b.hlsl:2");
    EXPECT_EQ(changes[0].at("new"), "w *= h + 1e-6;");
}

TEST_F(EffectFiles, AreBrokenByAnErrorOrByLeavingTheProfile) {
    EXPECT_EQ(told("\\* fade\\(uv\\)", "* missing(uv)"), "Decals broken:");
    EXPECT_THAT(run({"lint", "new.fx"}), exits_with(1, "does-not-compile: new.fx:12"));
    EXPECT_THAT(told("4 \\* uv.x", "ddx(uv.x)"), HasSubstr("Decals broken:"));
    EXPECT_THAT(told("float3 Sun;", "float3 Sun"), HasSubstr("broken:"));
}

TEST_F(EffectFiles, TakeGitsEmptySideAndCountPixelsInAScene) {
    EXPECT_THAT(run({"diff", "/dev/null", "old.fx"}), exits_with(1, "2 techniques added"));
    write_text(path("s.toml"), R"(camera = { size = [8, 4], top_down = true }
        terrain = { heightmap = 0, extent = [8, 4], shader = { file = "old.fx", technique = "Ground", inputs = { uv = "uv" }, uniforms = { Sun = [1, 1, 1] } } })");
    edit("float3\\(uv, 0.5\\)", "float3(uv, uv.x < 0.25 ? 0 : 0.5)");
    const Json result = Json::parse(run({"diff", "old.fx", "new.fx", "--scene", "s.toml", "--json"}).out);
    EXPECT_EQ(result.at("pixels_changed"), 8);
    EXPECT_GT(result.at("operations").at("new"), result.at("operations").at("old"));
}

TEST_F(EffectFiles, FindTheGamesPreludeOrAskForIt) {
    edit("technique Ground \\{ pass P0 \\{", "technique TTerrainBasis { pass P0 { AlphaState(Opaque)");
    EXPECT_THAT(run({"lint", "new.fx"}), exits_with(2, "d3d9states.compat"));
    write_text(path("d3d9states.compat"),
               "#define AlphaState(p) p\n#define Opaque AlphaBlendEnable = false;\n");
    EXPECT_THAT(run({"lint", "new.fx"}), exits_with(0));
    ASSERT_THAT(run({"init", "first", "--shader", "new.fx"}), exits_with(0));
    EXPECT_THAT(read_text(path("first/scene.toml")), HasSubstr("interface = \"faf\""));
}

TEST_F(EffectFiles, CompareAndLintLoneGlsl) {
    const auto write = [&](const char* name, const char* declaration, const char* value) {
        write_text(path(name), fmt::format("#version 450\nlayout(location = 0) in vec2 {};\nout vec4 "
                                           "c;\nvoid main() {{ c = vec4({}); }}",
                                           declaration, value));
    };
    write("a.frag", "uv", "uv.x");
    write("b.frag", "place", "place.x");
    write("c.frag", "uv", "sqrt(uv.x - 100.0)");
    EXPECT_THAT(run({"diff", "a.frag", "b.frag"}), exits_with(0));
    EXPECT_THAT(run({"diff", "a.frag", "c.frag"}), exits_with(1, "c.frag:4"));
    EXPECT_THAT(run({"lint", "c.frag", "--set", "camera.size=[32,18]"}),
                exits_with(1, "not-finite: c.frag:4"));
}

TEST_F(EffectFiles, FeaturesAreOverOnlyTheProfilesThatLackThem) {
    struct Feature {
        const char *body, *lacking, *having;
    };
    for (const auto& [body, lacking, having] :
         {Feature{"return fwidth(uv.x) * tex2D(s, uv);", "ps_2_b", "ps_2_a"},
          {"return tex2Dgrad(s, uv, uv, uv);", "ps_2_0", "ps_2_a"},
          {"return tex2Dlod(s, uv.xyxy);", "ps_2_a", "ps_3_0"},
          {"float x = 0; while (x < uv.x) x += 0.1; return x;", "ps_2_a", "ps_3_0"},
          {"for (int i = 0; i < 5; ++i) uv = tex2D(s, uv).xy; return uv.x;", "ps_2_0", "ps_2_a"}}) {
        EXPECT_THAT(lint(lacking, body), exits_with(1, "over-profile-limit: a.fx:3")) << body;
        EXPECT_THAT(lint(having, body), exits_with(0)) << body;
    }
    EXPECT_THAT(lint("ps_2_0", "for (int i = 0; i < 4; ++i) uv = tex2D(s, uv).xy; return uv.x;"),
                exits_with(0, "Microsoft's compiler"));
}

TEST_F(EffectFiles, CountOnlyWhatIsRead) {
    const auto sum = [](int count, const char* term) {
        return fmt::format("float4 c = 0; for (int i = 0; i < {}; ++i) c += {}; return c;", count, term);
    };
    EXPECT_THAT(lint("ps_2_a", sum(16, "tex2D(all[i], uv)"), "sampler2D all[20];"), exits_with(0));
    EXPECT_THAT(lint("ps_2_a", sum(17, "tex2D(all[i], uv)"), "sampler2D all[20];"),
                exits_with(1, "17 samplers"));
    EXPECT_THAT(lint("ps_2_a", sum(32, "k[i] * uv.x"), "float k[40];"), exits_with(0));
    EXPECT_THAT(lint("ps_2_a", sum(33, "k[i] * uv.x"), "float k[40];"),
                exits_with(1, "33 constant registers"));
    EXPECT_THAT(lint("ps_2_a", "return uv.x;", "", ", float far : TEXCOORD8"), exits_with(0));
    EXPECT_THAT(lint("ps_2_a", "return far;", "", ", float far : TEXCOORD8"), exits_with(1, "TEXCOORD8"));
}

}  // namespace
}  // namespace gt::test

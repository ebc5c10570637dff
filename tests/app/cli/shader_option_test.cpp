#include "app/cli/program_test.hpp"
#include "core/files.hpp"

namespace gt::test {
namespace {

/// Two layers with no sun, so that the lit colour is the blend's.
class ShaderOption : public ProgramTest {
protected:
    void SetUp() override {
        write_text(path("s.toml"), R"(
            camera = { size = [24, 24], top_down = true }
            sun = { color = 0, ambient = 1 }
            [terrain]
            technique = "Terrain400"
            heightmap = 0
            extent = 8
            transition = 0.05
            masks = [{ generate = "paint", seed = 1, size = 16, features = 2, softness = 0.5 }]
            layer = [{ albedo = [0.9, 0.1, 0.1, 1] }, { albedo = [0.1, 0.2, 0.8, 0.7] }])");
        write_text(path("mine.glsl"),
                   "in vec3 v_offset;\nout vec4 result;\nvoid terrain_albedo() {\n"
                   "    float across = v_offset.x;\n    result = vec4(sqrt(across));\n}\n");
    }

    /// The stand-in for the game's effect, with Terrain400. The weights are on line 5 of blend.fxh.
    void write_effect(const std::string& floor) const {
        std::filesystem::copy(
            source_folder() / "tests/fixtures/effects", path(""),
            std::filesystem::copy_options::overwrite_existing | std::filesystem::copy_options::recursive);
        write_text(path("blend.fxh"),
                   "float3 Blend(float mask, float4 lower, float4 upper, float t) {\n"
                   "    float2 w = float2(1 - mask, mask);\n"
                   "    float2 s = w * float2(0.5, upper.a);\n"
                   "    float best = max(s.x, s.y);\n"
                   "    w *= max(s + t - best, 0) + " +
                       floor +
                       ";\n"
                       "    return (w.x * lower + w.y * upper).rgb / (w.x + w.y);\n}\n");
        write_text(path("terrain.fx"), read_text(path("terrain.fx")) + R"(
            #include "blend.fxh"
            float4 SpecularColor;
            SLOT(Stratum0Albedo)
            sampler Masks = sampler_state { Texture = (UtilityTextureA); AddressU = CLAMP; AddressV = CLAMP;
                                            MinFilter = LINEAR; MagFilter = LINEAR; MipFilter = LINEAR; };
            float4 BlendPS(Vertex v) : COLOR {
                return float4(Blend(tex2D(Masks, v.ground).r, tex2D(LowerAlbedoSampler, v.ground),
                                    tex2D(Stratum0AlbedoSampler, v.ground), SpecularColor.r), 1);
            }
            technique Terrain400 <string normals = "Bumps";> { pass P0 { Writes(0x0F) STAGES(BlendPS()) } })");
    }
};

TEST_F(ShaderOption, InspectAndLintRunAFunctionInPlaceOfOurs) {
    EXPECT_THAT(run({"inspect", "s.toml", "--shader", "mine.glsl", "--pixel", "20,3"}),
                testing::AllOf(exits_with(0, "across"), exits_with(0, "mine.glsl:4")));
    EXPECT_THAT(run({"lint", "s.toml", "--shader", "mine.glsl"}), exits_with(1, "mine.glsl:5"));
}

TEST_F(ShaderOption, ASceneMayNameATechniqueOfTheEffect) {
    write_effect("0");
    const Words words{"render", "s.toml", "--out", "out", "--set", "terrain.technique=TTerrainXP"};
    EXPECT_THAT(run(words), exits_with(2, "Terrain400"));
    write_text(path("s.toml"),
               read_text(path("s.toml")) + "\nshader = { file = 'terrain.fx', interface = 'faf' }");
    EXPECT_THAT(run(words), exits_with(0));
}

#if GT_HAS_GPU
TEST_F(ShaderOption, TheFormulaJudgesTheGamesEffectAndTheWrongLineIsNamed) {
    const Words words{"check", "s.toml", "--shader", "terrain.fx", "--set", "fog = { start = 1, end = 20 }"};
    write_effect("0.01 * t");
    EXPECT_THAT(run(words), exits_with(0, "fog is not drawn"));
    write_effect("0.000001");
    EXPECT_THAT(run(words), exits_with(1));
    EXPECT_THAT(run({"diagnose", "s.toml", "--shader", "terrain.fx"}), exits_with(1, "blend.fxh:5"));
}
#endif

}  // namespace
}  // namespace gt::test

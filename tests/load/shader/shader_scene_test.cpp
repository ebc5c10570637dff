#include <gmock/gmock.h>

#include <string>

#include "core/files.hpp"
#include "load/shader/starter_scene.hpp"
#include "load/small_scene.hpp"
#include "scene/scene_values.hpp"
#include "support/refusal.hpp"
#include "support/test_map.hpp"

namespace gt::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class ShaderScene : public SmallScene {
protected:
    /// The scene's text, whose shader's table starts on line 4.
    std::string scene(const std::string& shader, const std::string& keys,
                      const std::string& file = "a.frag") const {
        write_text(folder / file, (file.ends_with(".frag") ? "#version 330\n" : "") + shader);
        return "[terrain]\nheightmap = 0\nextent = 8\n[terrain.shader]\nfile = '" + file + "'\n" + keys +
               "\n";
    }

    ShaderPass pass(const std::string& toml, const std::vector<std::string>& overrides = {}) const {
        return parse(toml, overrides).scene.terrain.shader.back();
    }
};

constexpr const char* splat =
    R"(in vec3 world; in vec2 uv; uniform float gain, spare; uniform sampler2D mask; out vec4 colour;
    void main() { colour = texture(mask, uv) * gain + world.x; })";

TEST_F(ShaderScene, ListsWhatIsUnboundAsTomlThatThenLoads) {
    const std::string toml = scene(splat, "");
    const std::string message = refusal(toml);
    EXPECT_THAT(message, AllOf(HasSubstr("small.toml:4"), HasSubstr("\ngain = "), Not(HasSubstr("spare"))));
    const LoadedScene loaded = parse(toml + message.substr(message.find('\n')));
    EXPECT_EQ(loaded.scene.terrain.shader[0].inputs.at("world").source, InputSource::position);
    EXPECT_THAT(loaded.files, Contains(folder / "a.frag"));
    EXPECT_THAT(pass(toml + "unbound = 'zero'").inputs.at("uv").constant, ElementsAre(0, 0, 0, 0));
}

TEST_F(ShaderScene, RefusesANameThatIsNotDeclared) {
    const std::string toml = scene(splat, "unbound = 'zero'");
    EXPECT_THAT(refusal(toml + "uniforms.Gain = 1"),
                AllOf(HasSubstr("small.toml:7"), HasSubstr("did you mean gain?")));
    EXPECT_THAT(refusal(toml + "uniforms.mask = 1"), HasSubstr("give it under `textures`"));
    EXPECT_THAT(refusal(toml + "textures.masks = 1"), HasSubstr("did you mean mask?"));
    EXPECT_THAT(refusal(toml + "inputs.word = 'uv'"), HasSubstr("did you mean world?"));
    EXPECT_THAT(refusal(toml + "outputs.1 = 'normal'"), HasSubstr("names no output"));
    EXPECT_THAT(refusal(toml + "outputs.colour = 'depth'"), HasSubstr("which the frame has already"));
    EXPECT_EQ(refusal(toml + "uniforms.spare = 1"), "accepted");
}

TEST_F(ShaderScene, NamesKeepTheirSpellingUnderSetToo) {
    const std::string toml = scene(
        R"(struct L { float p; }; uniform L lamps[2]; uniform float colour, color, Color, w[2]; out vec4 a, b;
        void main() { a = vec4(colour, color, Color, w[1]); b = vec4(lamps[1].p); })",
        "uniforms = { colour = 1, color = 2, Color = 3, w = [4, 5], lamps = [{ p = 6 }, { p = 7 }] }");
    const ShaderPass set =
        pass(toml, {"terrain.shader.uniforms.Color=8", "terrain.shader.uniforms.w.1=9",
                    "terrain.shader.uniforms.lamps[1].p=10", "Terrain.Shader.outputs.1=Wet"});
    EXPECT_THAT(set.bindings.numbers,
                ElementsAre(Pair("Color", ElementsAre(8)), Pair("color", ElementsAre(2)),
                            Pair("colour", ElementsAre(1)), Pair("lamps[0].p", ElementsAre(6)),
                            Pair("lamps[1].p", ElementsAre(10)), Pair("w", ElementsAre(4, 9))));
    EXPECT_THAT(set.outputs, ElementsAre(Pair(0, "lit"), Pair(1, "Wet")));
    EXPECT_THAT(pass(toml, {"terrain.shader.outputs.b=false"}).outputs, ElementsAre(Pair(0, "lit")));
}

TEST_F(ShaderScene, AMatrixIsWrittenInRowsInEitherLanguage) {
    const std::string rows = "uniforms.m = [[1, 2, 3], [4, 5, 6]]";
    const std::string glsl = "uniform B { mat3x2 m; int n; } b; out vec2 o; void main() { o = b.m[0]; }";
    EXPECT_THAT(pass(scene(glsl, rows)).bindings.numbers.at("m"), ElementsAre(1, 4, 2, 5, 3, 6));
    EXPECT_THAT(pass(scene("float2x3 m; float3 main() : COLOR { return m[0]; }", rows, "a.hlsl"))
                    .bindings.numbers.at("m"),
                ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(refusal(scene(glsl, "uniforms.b.m = [[1, 2], [3, 4], [5, 6]]")),
                HasSubstr("2 rows of 3 numbers"));
    EXPECT_THAT(refusal(scene(glsl, "uniforms.m = '$size'")), HasSubstr("a vector, but the shader wants"));
    EXPECT_THAT(refusal(scene(glsl, "uniforms.n = 0.5")), HasSubstr("a whole number"));
}

TEST_F(ShaderScene, AnInverseMatrixUndoesItsOwn) {
    const Scene loaded = parse(scene("uniform mat4 a, b; out vec4 o; void main() { o = a[0] + b[0]; }",
                                     "uniforms = { a = '$view_projection', b = '$inverse_view_projection' }"))
                             .scene;
    const auto numbers = bindings_of(loaded, loaded.terrain.shader[0]).numbers;
    for (std::size_t i = 0; i < 16; ++i) {
        double sum = 0;
        for (std::size_t k = 0; k < 4; ++k)
            sum += numbers.at("a")[i / 4 * 4 + k] * numbers.at("b")[4 * k + i % 4];
        EXPECT_NEAR(sum, i % 5 == 0 ? 1 : 0, 1e-9);
    }
}

TEST_F(ShaderScene, ATextureTakesItsSamplersStateUnderTheScenesKeys) {
    write_texture("t.dds", 2, {{1, 0, 0, 1}, {0, 1, 0, 1}});
    const std::string toml = scene(
        R"(texture Map; sampler2D A = sampler_state { Texture = <Map>; AddressU = MIRROR; AddressV = Border;
        BorderColor = 0xFF0000FF; MinFilter = POINT; MagFilter = LINEAR; MipFilter = NONE; SRGBTexture = true; };
        float4 main() : COLOR { return tex2D(A, 0); })",
        "textures.Map = { file = 'T.dds' }", "a.fx");
    const TextureBinding own = pass(toml).bindings.textures.at("A");
    EXPECT_THAT(own.sampler.address, ElementsAre(Address::mirror, Address::border, Address::wrap));
    EXPECT_THAT(own.sampler.border, ElementsAre(0, 0, 1, 1));
    EXPECT_EQ(own.sampler.filter, Filter::point);
    EXPECT_EQ(own.sampler.magnify_linear, true);
    EXPECT_FALSE(own.sampler.mips);
    EXPECT_TRUE(own.slices[0]->srgb);
    const TextureBinding set =
        pass(toml, {"terrain.shader.textures.Map.address=clamp", "terrain.shader.textures.Map.srgb=false"})
            .bindings.textures.at("A");
    EXPECT_EQ(set.sampler.address[1], Address::clamp);
    EXPECT_FALSE(set.slices[0]->srgb);
}

TEST_F(ShaderScene, TheSlicesOfAnArrayBecomeAlikeOrAreRefused) {
    write_texture("two.dds", 2, {{1, 0, 0, 1}, {0, 1, 0, 1}});
    write_texture("one.dds", 1, {{1, 0, 0, 1}});
    const std::string shader =
        "uniform sampler2DArray a; uniform samplerCube c; uniform sampler2D f[2]; out vec4 o; void main() { "
        "o = vec4(0); }";
    const auto bound = pass(scene(shader,
                                  "textures = { a = { file = ['two.dds', 1], address = 'clamp' }, c = 0.5, f "
                                  "= [0, 'one.dds'] }"))
                           .bindings.textures;
    EXPECT_EQ(bound.at("a").slices[1]->width(), 2);
    EXPECT_EQ(bound.at("a").sampler.address[0], Address::clamp);
    EXPECT_EQ(bound.at("c").slices.size(), 6U);
    EXPECT_FALSE(bound.at("f[1]").slices[0]->is_constant());
    EXPECT_THAT(refusal(scene(shader, "textures.a = ['two.dds', 'one.dds']")),
                HasSubstr("all must have one size"));
    EXPECT_THAT(refusal(scene(shader, "textures.c = ['one.dds', 'one.dds']")), HasSubstr("six square faces"));
}

TEST_F(ShaderScene, APassReadsOnlyEarlierOnes) {
    write_text(folder / "a.frag",
               "#version 330\nuniform sampler2D t; out vec4 o; void main() { o = texture(t, vec2(0)); }");
    const auto passes = [](const std::string& first, const std::string& second) {
        return "[terrain]\nheightmap = 0\nextent = 8\nshader = [{ file = 'a.frag', " + first +
               " }, { file = 'a.frag', " + second + " }]\n";
    };
    const ShaderPasses both =
        parse(passes("name = 'x', storage = 'half', textures.t = 0", "textures.t = { pass = 'x' }"))
            .scene.terrain.shader;
    EXPECT_EQ(both[0].storage, TargetStorage::half);
    EXPECT_EQ(both[1].bindings.textures.at("t").pass, "x");
    EXPECT_THAT(refusal(passes("textures.t = 0", "textures.t = 0")), HasSubstr("shader.0.name is missing"));
    EXPECT_THAT(refusal(passes("name = 'x', textures.t = { pass = 'y' }", "name = 'y', textures.t = 0")),
                HasSubstr("reads the pass y"));
    EXPECT_THAT(refusal(passes("name = 'x', textures.t = 0", "textures.t = { ground = 'albedo' }")),
                HasSubstr("only a mesh's shader"));
}

TEST_F(ShaderScene, ATerrainThatWritesPagesNeedsAnAlbedo) {
    const std::string toml = scene("out vec4 o; void main() { o = vec4(1); }", "");
    const std::string rest =
        "[[volume]]\n[[mesh]]\nfile = { generate = 'box', detail = 1 }\nblend.enabled = true\n";
    EXPECT_THAT(refusal(toml + rest), HasSubstr("needs an output that gives albedo"));
    EXPECT_EQ(refusal(toml + "outputs.o = 'albedo'\n" + rest), "accepted");
}

TEST_F(ShaderScene, ASwappedFileNeedNotDeclareEverything) {
    const std::string toml = scene(splat, "unbound = 'zero'\nuniforms.gain = 2");
    write_text(folder / "new" / "b.frag", "uniform float NAME; void main() { gl_FragColor = vec4(NAME); }");
    const LoadedScene loaded = parse_scene(toml, folder / "small.toml",
                                           {.swap = ShaderSwap{folder / "new" / "b.frag", {"NAME=other"}}});
    EXPECT_EQ(loaded.scene.terrain.shader[0].pixel->uniforms.at(0).name, "other");
}

TEST_F(ShaderScene, AStarterGuessesTheEntryPointAndTheMacros) {
    write_text(folder / "it's.hlsl", R"(#ifdef UNRELATED
        #error
        #endif
        #ifdef COMPILEPS
        float4 tint[COUNT]; float4x4 ViewProj; sampler2D rock_normal;
        #endif
        float4 Other() : COLOR { return 0; }
        float4 TerrainPS(float2 uv : TEXCOORD0) : COLOR { return mul(tint[0], ViewProj) * tex2D(rock_normal, uv); })");
    const std::string toml = starter_scene({.file = folder / "it's.hlsl"}, folder.path());
    EXPECT_THAT(toml, AllOf(HasSubstr("entry = \"TerrainPS\"  # guess"), HasSubstr("COUNT = \"1\"  # guess"),
                            HasSubstr("$view_projection_transposed"), HasSubstr("part = \"normal\"")));
    EXPECT_EQ(refusal(toml, {"terrain.heightmap=0"}), "accepted");
    write_text(folder / "bad.frag", "#ifdef A\n#endif\nvoid main() { gl_FragColor = nothing; }");
    EXPECT_THAT([&] { starter_scene({.file = folder / "bad.frag"}, folder.path()); }, refuses("bad.frag:3"));
}

TEST_F(ShaderScene, PlaysTheGameOnAMap) {
    TestMap map{.technique = "TTerrainXP"};
    map.albedos[0] = {"/env/gone.dds", 4};
    map.albedos[5] = {"/env/unread.dds", 4};
    map.masks[0] = filled({1, 0, 0, 0});
    write_file(folder / "m.scmap", map_bytes(map));
    const std::string toml = "terrain.map = 'm.scmap'\n[terrain.shader]\ninterface = 'faf'\nfile = '" +
                             to_utf8(source_folder() / "tests/fixtures/effects/terrain.fx") + "'\n";
    const LoadedScene loaded = parse(toml + "uniforms.Gain = 2");
    const ShaderPasses& passes = loaded.scene.terrain.shader;
    ASSERT_EQ(passes.size(), 4U);
    EXPECT_THAT(passes[0].state.outputs[0].write_mask, ElementsAre(true, true, false, false));
    EXPECT_THAT(passes[1].state.outputs[0].write_mask, ElementsAre(false, false, true, true));
    EXPECT_EQ(passes[0].name, passes[1].name);
    EXPECT_EQ(passes[1].bindings.textures.at("MaskSampler").slices[0]->name, "the embedded normal map");
    EXPECT_EQ(passes[3].bindings.textures.at("MaskSampler").slices[0]->low[0], 1);
    EXPECT_THAT(passes[3].bindings.numbers.at("LowerAlbedoTile"), ElementsAre(4, 2, 0, 1));
    EXPECT_THAT(passes[3].bindings.numbers.at("Gain"), ElementsAre(2));
    EXPECT_THAT(loaded.notes, Contains(AllOf(HasSubstr("/env/gone.dds"), Not(HasSubstr("unread")))));
    EXPECT_FALSE(loaded.map.value().substituted);
    EXPECT_THAT(refusal(toml + "technique = 'Terrain400'"), HasSubstr("there is no technique Terrain400"));
}

}  // namespace
}  // namespace gt::test

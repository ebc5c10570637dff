#include <gmock/gmock.h>

#include <string>

#include "compiled.hpp"
#include "shader/compile/effect.hpp"
#include "shader/compile/reflect.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;

CompiledShader effect(const std::string& text, ShaderSource source = {}) {
    source.file = "a.fx";
    source.texts["a.fx"] = text;
    CompiledShader shader = compile_shader(source);
    for (const ShaderModulePtr& module : {shader.vertex, shader.pixel}) {
        if (module) {
            EXPECT_EQ(compile::fault_in_module(*module), "");
        }
    }
    return shader;
}

constexpr const char* old_effect = R"(
#define SLOT(n) texture n##Map; \
    sampler n = sampler_state { Texture = <n##Map>; AddressU = Clamp; };
SLOT(Rock) SLOT(Sky)
#ifdef NEVER
sampler2D Ramp = sampler_state
#else
sampler1D Ramp : register(s3) = sampler_state
#endif
{ Texture = (RockMap); };
const float Pi = 3.25, Turn <string UIName = "a > b; c";> = 2 * Pi;
float Weights[] = {1, 2, 3,};
float4x3 Bones : WORLD;
struct V { float4 clip : POSITION; float3 way : TEXCOORD; float2 unread : TEXCOORD1; };
V Place(float4 p : POSITION) { V v = (V)0; v.clip = p; v.way = mul(p, Bones); return v; }
float4 Broken() { return no_such_name; }
float4 Paint(V v, uniform float gain) : COLOR {
    return tex2D(Rock, v.way) / gain + texCUBE(Sky, v.way) + tex1D(Ramp, Turn);
}
technique Only <string usage = "x";> { pass P0 {
    ColorWriteEnable = RED | GREEN; VertexShader = compile vs_2_0 Place(); PixelShader = compile ps_2_0 Paint(2.0);
} }
)";

TEST(Effect, ATechniqueNamesBothStages) {
    const CompiledShader shader = effect(old_effect);
    ASSERT_NE(shader.vertex, nullptr);
    EXPECT_EQ(shader.pixel->api, Api::direct3d9);
    EXPECT_THAT(places_of(*shader.pixel, spv::OpImageSampleImplicitLod), ElementsAre("a.fx:18"));
    EXPECT_EQ(named(shader.pixel->textures, "Sky").shape, TextureShape::cube);
    EXPECT_EQ(named(shader.pixel->inputs, "v.way").semantic, named(shader.vertex->outputs, "way").semantic);
    EXPECT_TRUE(named(shader.pixel->inputs, "v.way").used);
    EXPECT_FALSE(named(shader.pixel->inputs, "v.unread").used);
    EXPECT_EQ(shader.pixel->inputs.size(), 2U);  // POSITION is built in.
    EXPECT_EQ(shader.sampler_states.at("Rock").values.at("texture"), "RockMap");
    EXPECT_EQ(shader.sampler_states.at("Ramp").values.at("texture"), "RockMap");
    EXPECT_EQ(shader.pass_state.values.at("colorwriteenable"), "RED|GREEN");
    EXPECT_EQ(shader.annotations.values.at("usage"), "x");
}

TEST(Effect, AGlobalIsAUniformWithItsInitialiser) {
    const auto uniforms = effect(old_effect).pixel->uniforms;
    EXPECT_THAT(named(uniforms, "Turn").initial, ElementsAre(6.5));
    EXPECT_THAT(named(uniforms, "Weights").initial, ElementsAre(1, 2, 3));
    EXPECT_EQ(std::pair(named(uniforms, "Bones").rows, named(uniforms, "Bones").columns), std::pair(4, 3));
}

TEST(Effect, WithoutItsTechniqueAUniformParameterIsAUniform) {
    const CompiledShader shader = effect(old_effect, {.entry = "Paint"});
    EXPECT_EQ(shader.vertex, nullptr);
    EXPECT_TRUE(named(shader.pixel->uniforms, "gain").used);
}

TEST(Effect, ErrorsNameTheLineOrTheChoices) {
    EXPECT_THAT([] { effect(old_effect, {.entry = "Broken"}); }, refuses("a.fx:16:26: 'no_such_name'"));
    EXPECT_THAT([] { effect(old_effect, {.entry = "paint"}); },
                refuses("for `entry`: Paint. Techniques: Only"));
    EXPECT_THAT([] { effect(old_effect, {.technique = "Other"}); },
                refuses("no technique Other; it has Only"));
    EXPECT_THAT([] { effect("float4 main() : NORMAL { return 0; }"); }, refuses("its result has NORMAL0"));
    EXPECT_THAT([] { effect("\nfloat4 main() : COLOR {\n return 1 }"); }, refuses("a.fx:3"));
    EXPECT_THAT([] { effect("float4 main() : COLOR { return 0; }\ntechnique T { pass"); },
                refuses("a.fx:2:19: expected '{', and found the end of the file"));
}

TEST(Effect, AStaticConstantMayHoldAnyValue) {
    const auto module =
        effect(R"(float3 sun = normalize(float3(0, 3, 4)); static const int n = 1, m = n + 1; float sized[m];
        float3 unit(float3 v) { return normalize(v); } static const float3 towards = unit(sun), same = sun; const static float rest = fmod(5, 3);
        float4 main() : COLOR { static const float again = towards.x * same.y; return again * rest; })")
            .pixel;
    EXPECT_TRUE(named(module->uniforms, "sun").used);
    EXPECT_THAT(named(module->uniforms, "sun").initial, ElementsAre(0, 0.6F, 0.8F));
    EXPECT_EQ(named(module->uniforms, "sized").elements, 2);
}

TEST(Effect, TakesDirect3D11) {
    const std::string text = R"(
        cbuffer Frame : register(b1) { float3 sun : packoffset(c0); float gain = 2; }
        Texture2D<float4> map : register(t0);
        SamplerState clamped { Filter = MIN_MAG_MIP_LINEAR; AddressU = Clamp; };
        sampler plain; BlendState none { BlendEnable[0] = FALSE; };
        StructuredBuffer<float2> pairs;
        void PS(nointerpolation float2 uv : UV, out float4 b : SV_Target1, out float4 a : SV_Target0) {
            a = map.Sample(clamped, uv) * gain; b = map.SampleLevel(plain, pairs[1], 0);
        }
        technique11 T { pass A { SetPixelShader(CompileShader(ps_5_0, PS())); SetGeometryShader(NULL); } pass B {} })";
    EXPECT_THAT([&] { effect(text); }, refuses("set technique_pass to one of the passes of T: A, B"));
    const auto module = effect(text, {.technique_pass = "A"}).pixel;
    EXPECT_EQ(module->api, Api::direct3d11);
    EXPECT_EQ(module->samplers.size(), 2U);
    EXPECT_EQ(named(module->outputs, "b").location, 1);
    EXPECT_EQ(named(module->inputs, "uv").interpolation, Interpolation::flat);
    EXPECT_THAT(named(module->uniforms, "gain").initial, ElementsAre(2));
    EXPECT_FALSE(named(module->uniforms, "sun").used);
    EXPECT_EQ(named(module->uniforms, "pairs").span.count, 0U);
}

TEST(Effect, AnArrayOfInputsCountsItsSemanticOn) {
    const auto module = effect(
                            "struct V { float4 s[2] : TEXCOORD4; }; float4 main(V v, float2 t[2] : "
                            "TEXCOORD1) : COLOR { return v.s[1] + t[1].x; }")
                            .pixel;
    EXPECT_EQ(named(module->inputs, "v.s[1]").semantic, "TEXCOORD5");
    EXPECT_EQ(named(module->inputs, "t[1]").semantic, "TEXCOORD2");
}

TEST(Effect, AMatrixComesInByColumnsUnlessItIsRowMajor) {
    const auto inputs = effect(
                            "#pragma pack_matrix(row_major)\nfloat4 main(column_major float2x3 a : A, "
                            "float2x3 b : B) : COLOR { return a._11 + b._11; }")
                            .pixel->inputs;
    EXPECT_EQ(named(inputs, "a[2]").span.count, 2U);
    EXPECT_EQ(named(inputs, "b[1]").span.count, 3U);
    EXPECT_EQ(named(inputs, "b[1]").semantic, "B1");
}

TEST(Effect, ASamplerTakesItsShapeFromTheReadThatItReaches) {
    const auto module = effect(R"(sampler sky, ground;
        float4 inner(sampler s) { return texCUBE(s, 1); }
        float4 outer(sampler any) { sampler kept = any; return inner(kept); }
        float4 main() : COLOR { return outer(sky) + tex2D(ground, 0); })")
                            .pixel;
    EXPECT_EQ(named(module->textures, "sky").shape, TextureShape::cube);
    EXPECT_EQ(named(module->textures, "ground").shape, TextureShape::flat);
}

TEST(Effect, PositionBesideTheSystemValueIsAnOrdinaryVarying) {
    const CompiledShader shader = effect(R"(struct V { float4 clip : SV_Position; float4 world : POSITION; };
        V place(float4 p : POSITION) { V v = {p, p}; return v; }
        float4 main(V v) : SV_Target { return v.world; })",
                                         {.vertex_entry = "place"});
    EXPECT_EQ(named(shader.vertex->outputs, "world").semantic, "POSITION0");
    EXPECT_EQ(named(shader.pixel->inputs, "v.world").semantic, "POSITION0");
}

TEST(Effect, EachOperationKeepsItsLine) {
    const auto module = effect(R"(sampler2D s; float4 at;
        float4 main() : COLOR {
            float4 decal = tex2Dproj(s, at);
            return decal
                * lit(at.x, at.y, at.z);
        })")
                            .pixel;
    EXPECT_THAT(places_of(*module, spv::OpImageSampleImplicitLod), ElementsAre("a.fx:3"));
    EXPECT_THAT(places_of(*module, spv::OpFDiv), ElementsAre("a.fx:3"));
    EXPECT_THAT(places_of(*module, spv::OpFMul), ElementsAre("a.fx:5"));
}

TEST(Effect, GivesItsPassesStatesAndPlacements) {
    const std::string text = R"(
        cbuffer Frame : register(b1) { float2 a; float3 b; float c; float d[2]; float e; float3x2 f; }
        Texture2D map : register(t3);
        BlendState Add { BlendEnable[0] = TRUE; };
        float4 P(uniform float gain) : SV_Target { return gain; }
        PixelShader shaders[2] = {CompileShader(ps_4_0, P(1)), CompileShader(ps_5_0, P(2 * c))};
        technique11 T { pass One <int order = 2;> {
            SetPixelShader(shaders[1]);
            SetBlendState(Add, float4(0, 0, 0, 0), 0xFFFFFFFF);
        } })";
    const Effect file({.file = "a.fx", .texts = {{"a.fx", text}}});
    const EffectPass& pass = file.techniques().at(0).passes.at(0);
    EXPECT_EQ(pass.annotations.values.at("order"), "2");
    EXPECT_EQ(pass.pixel.profile, "ps_5_0");
    EXPECT_THAT(pass.pixel.arguments, ElementsAre("2*c"));
    EXPECT_EQ(pass.state.values.at("setblendstate"), "Add,float4(0,0,0,0),0xFFFFFFFF");
    EXPECT_EQ(pass.state.places.at("setblendstate"), "a.fx:9");
    const CompiledShader shader = file.compile(pass);
    EXPECT_EQ(shader.state_objects.at("Add").values.at("blendenable[0]"), "TRUE");
    EXPECT_EQ(shader.placements.at("map"), "register(t3)");
    for (const auto& [name, offset] :
         {std::pair{"b", "16"}, {"c", "28"}, {"d", "32"}, {"e", "52"}, {"f", "64"}})
        EXPECT_EQ(shader.placements.at(name), std::string("Frame+") + offset + " register(b1)");
}

}  // namespace
}  // namespace gt::test

#include <gmock/gmock.h>

#include <string>

#include "compiled.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;

CompiledShader effect(const std::string& text, ShaderSource source = {}) {
    source.file = "a.fx";
    source.texts["a.fx"] = text;
    return compile_shader(source);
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
    EXPECT_THAT(places_of(*shader.pixel, spv::OpFDiv), ElementsAre("a.fx:18"));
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
    EXPECT_THAT([] { effect(old_effect, {.entry = "Broken"}); }, refuses("a.fx:16: 'no_such_name'"));
    EXPECT_THAT([] { effect(old_effect, {.entry = "paint"}); },
                refuses("for `entry`: Paint. Techniques: Only"));
    EXPECT_THAT([] { effect(old_effect, {.technique = "Other"}); },
                refuses("no technique Other; it has Only"));
    EXPECT_THAT([] { effect("float2x2 m;\nfloat4 main() : COLOR {\n return abs(m)[0].x; }"); },
                refuses("a.fx:3: we cannot evaluate this"));
    EXPECT_THAT([] { effect("float4 main() : NORMAL { return 0; }"); }, refuses("its result has NORMAL0"));
    EXPECT_THAT([] { effect("\nfloat4 main() : COLOR {\n return 1 }"); }, refuses("a.fx:3"));
    EXPECT_THAT([] { effect("float4 main() : COLOR { return 0; }\ntechnique T { pass"); },
                refuses("a.fx:2: this technique has no"));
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

}  // namespace
}  // namespace gt::test

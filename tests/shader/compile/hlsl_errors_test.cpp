#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "compiled.hpp"
#include "shader/compile/effect.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto compiling(const std::string& body, const std::string& declarations = "") {
    return [=] {
        compile_text(
            fmt::format("{}\nfloat4 main(float2 uv : UV) : SV_Target {{\n{}\n}}", declarations, body),
            "a.hlsl");
    };
}

std::string times(const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
}

TEST(HlslErrors, GiveTheColumnAndQuoteTheLine) {
    EXPECT_THAT(compiling("\treturn /* é */ uv.xyz;"),
                refuses("a.hlsl:3:20: 'xyz' is no swizzle of float2; expected one to four of xy or of rg\n"
                        "    return /* é */ uv.xyz;\n"
                        "                      ^"));
    EXPECT_THAT(compiling("return TWO + uv.x + vu.x;", "#define TWO (1 + 1)"),
                refuses("a.hlsl:3:21: 'vu' is not declared; expected a variable, such as 'uv'"));
    EXPECT_THAT(compiling("return 1 + BAD;", "#define BAD (1 + )"),
                refuses("a.hlsl:3:12: expected a value, and found ')'"));
    EXPECT_THAT(compiling("  #error too late"), refuses("a.hlsl:3:3: '#error' : too late\n    #error"));
}

TEST(HlslErrors, SayWhatWasExpected) {
    for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
             {"float a = 1\nreturn a;", "3:11: expected ';', and found 'return'"},
             {"return uv;", "expected float4, and found float2"},
             {"return float4(uv, 1);", "expected 4 components for float4, and found 3"},
             {"return lerp(1, 2);", "expected 3 arguments for lerp, and found 2"},
             {"return saturat(1);", "expected a function, such as 'saturate'"},
             {"return uv.x & 1;", "expected whole numbers on both sides of '&'"},
             {"return uv[2];", "expected an index from 0 to 1 for float2, and found 2"},
             {"uv.xx = 1; return 0;", "names no component twice"},
             {"gain = 1; return 0;", "found a uniform; declare it static"},
             {"float a[uv.x]; return 0;", "expected a constant from 1 to"},
             {"float a, a; return 0;", "'a' is already declared at a.hlsl:3"},
             {"if (uv) discard; return 0;", "expected one number, and found float2"},
             {"break;", "expected 'break' inside a loop or a switch"},
             {"uv = 0;", "expected 'main' to return float4"},
             {"return two(1, 1, 1);",
              "no 'two' takes (int, int, int); expected (int, float) or (float, int)"},
             {"return two(1, 1);", "more than one 'two' takes (int, int)"},
             {"return again(1);", "'again' is reached from a function that calls itself"},
             {"return 1 − 2;", "found '−', which is outside ASCII"},
             {"return tex2D(s, uv) + texCUBE(s, 1);",
              "expected a sampler that only texCUBE and its forms read"}}) {
        EXPECT_THAT(
            compiling(
                body,
                "float gain; sampler s; float two(int a, float b) { return 0; } float two(float a, int b) { "
                "return 1; } float again(float x) { return again(x); }"),
            refuses(message));
    }
}

TEST(HlslErrors, ValidHlslIsRefusedByName) {
    const std::string declarations =
        "RWTexture2D<float> image; Texture2DMS<float4, 4> samples; RWStructuredBuffer<int> counts; "
        "groupshared float cache; double wide; Texture2D map; SamplerState s;";
    EXPECT_NO_THROW(compiling("return (float)wide;", declarations)());
    for (const auto& [body, name] : std::vector<std::pair<std::string, std::string>>{
             {"return image[uv];", "a value of the type RWTexture2D"},
             {"return samples.Load(uv, 0);", "a value of the type Texture2DMS"},
             {"counts[0] = 1; return 0;", "a write to a buffer"},
             {"return cache;", "groupshared memory"},
             {"return wide * wide;", "64-bit numbers"},
             {"return noise(uv);", "noise"},
             {"return map.Sample(s, uv, 0, 2.0);", "a read with a least level"}}) {
        EXPECT_THAT(compiling(body, declarations), refuses("we do not evaluate " + name));
    }
}

TEST(HlslErrors, ShaderModel6IsSentToItsCompilers) {
    const std::string advice = "compile the shader with DXC or Slang, and pass its SPIR-V";
    EXPECT_THAT(compiling("return WaveActiveSum(uv.x);"), refuses(advice));
    EXPECT_THAT(compiling("float16_t h = 1; return h;"), refuses(advice));
    EXPECT_THAT(compiling("Texture2D t = ResourceDescriptorHeap[0]; return 0;"), refuses(advice));
    EXPECT_THAT(compiling("return 0;", "template <typename T> T same(T x) { return x; }"), refuses(advice));
    EXPECT_THAT(
        [] {
            compile_text(
                "float4 P() : SV_Target { return 0; } technique11 T { pass { "
                "SetPixelShader(CompileShader(ps_6_0, P())); } }",
                "a.fx");
        },
        refuses(advice));
}

TEST(HlslErrors, TheLimitsHold) {
    EXPECT_NO_THROW(compiling("return uv.x" + times(" + 1", 1990) + ";")());
    EXPECT_NO_THROW(compiling("return " + times("(1 + ", 190) + "uv.x" + times(")", 190) + ";")());
    EXPECT_NO_THROW(compiling("return " + times("uv.x ? 1 : ", 900) + "0;")());
    EXPECT_THAT(compiling("return 1" + times(" + 1", 2001) + ";"), refuses("more than 2000 operators"));
    EXPECT_THAT(compiling("return " + times("(", 201) + "1" + times(")", 201) + ";"),
                refuses("nested more than 200 deep"));
    EXPECT_THAT(compiling("return " + times("!", 1900) + "1;"), refuses("nested more than 800 deep"));
    EXPECT_THAT(compiling("float4 a[1000][1000]; return 0;"), refuses("at most 1048576 numbers"));
}

TEST(HlslErrors, AnEffectListsTheFaultOfEachFunction) {
    const std::string text = R"(float4 Good() : COLOR { return 1; }
        float4 Typo() : COLOR { return nothing; }
        Missing Heading(float x) { return x; }
        float4 Lenient() : COLOR { return float4(1); }
        float Beyond(float x) { return noise(x); }
        technique A { pass { PixelShader = compile ps_2_0 Good(); } }
        technique B { pass { PixelShader = compile ps_2_0 Good(absent); } })";
    const Effect effect({.file = "a.fx", .texts = {{"a.fx", text}}});
    EXPECT_THAT(effect.faults(),
                ElementsAre(HasSubstr("a.fx:2:"), HasSubstr("a.fx:3:"), HasSubstr("a.fx:4:")));
    EXPECT_NE(effect.compile(effect.techniques()[0].passes[0]).pixel, nullptr);
    EXPECT_THAT([&] { effect.compile(effect.techniques()[1].passes[0]); }, refuses("a.fx:7:64: 'absent'"));
}

}  // namespace
}  // namespace gt::test

#include <array>
#include <bit>

#include "load/shader/hlsl_values.hpp"

namespace gt::test {
namespace {

TEST_F(HlslValues, AnInitialiserIsAFlatList) {
    expect({{"taps[2].x + taps.Length", 8},
            {"light.ways[1].x", 5},
            {"light.count", 2},
            {"mixed(N(7))", 729},
            {"((Light)N(3)).ways[1].y", 3},
            {"((float2)light).y", 3},
            {"float4(N(float2x2(1, 2, 3, 4))).z", 3}},
           R"(static const float2 taps[] = {1, 2, {3, 4, 5}, 6};
              struct Light { int count; float2 ways[2]; };
              Light light = {2.9, float3(3, 4, 5), 6};
              float mixed(float x) { int a[3] = {x + 0.5, float2(2, 9)}; return a[0] * 100 + a[1] * 10 + a[2]; })");
}

TEST_F(HlslValues, ShapesAreCutToFit) {
    expect({{"dot(N(float2(1, 2)) + float4(10, 20, 30, 40), 1)", 33},
            {"((float2x2)(M + N(0)))._21", 4},
            {"(N(float2x2(1, 2, 3, 4)) + float4(10, 20, 30, 40))._21", 33},
            {"max(M, N((float3x2)4.5))._22", 5},
            {"mul(float1(N(2)), M).z", 6},
            {"dot(float1(N(2)), M[1])", 8},
            {"mul(M, N(float2(1, 1))).y", 9},
            {"mul(2, N(float2(1, 3))).y", 6},
            {"mul(int2x2(1, 2, 3, 4), N(int2(1, 1))).y / 2", 3},
            {"N(0.5).xxx.z + 1.xx.y", 1.5},
            {"abs(-M)[1][N(2)]", 6},
            {"-(N(1) > 0)", -1},
            {"(N(1) > 0) + true", 2},
            {"any(N(0.5))", 1},
            {"(N(float2(0, 1)) ? 3 : 4).x", 4}},
           "float2x3 M = {1, 2, 3, 4, 5, 6};");
}

TEST_F(HlslValues, AnyComponentsMayBeWritten) {
    expect({{"corners(N(9))", 2139}, {"swapped(N(1))", 4231}, {"front(N(7))", 7734}, {"indexed(N(1))", 1934}},
           R"(float digits(float4 v) { return dot(v, float4(1000, 100, 10, 1)); }
              float corners(float x) { float2x2 m = {1, 2, 3, 4}; m._m11_m00_m01 = float3(x, m._12_11); return digits(m); }
              float swapped(float x) { float4 v = {x, 2, 3, 4}; v.wx.yx = v.wx; return digits(v); }
              void fill(float x, out float2 v) { v = x; }
              float front(float x) { float4 v = {1, 2, 3, 4}; fill(x, (float2)v); return digits(v); }
              float indexed(int i) { float2x2 m = {1, 2, 3, 4}; m[i - 1][i] += 7; return digits(m); })");
}

TEST_F(HlslValues, TheNearestOverloadIsCalled) {
    expect({{"f(N(0.5))", 1},
            {"f(N(1))", 2},
            {"g(N(float4(0, 0, 0, 0)))", 3},
            {"h(N(1))", 21},
            {"h(N(1), 2.9)", 3},
            {"rcp(N(4.0))", -1},
            {"rcp(N(float2(2, 4))).y", 0.25},
            {"halve(N(5))", 2.5}},
           R"(float f(float3 v) { return 1; }  float f(int i) { return 2; }
              float g(int4 v) { return 3; }    float g(float3 v) { return 4; }
              static const int twenty = 20;
              float h(float a, int b = twenty);  float h(float a, int b) { return a + b; }
              float rcp(float x) { return -1; }
              float halve(uniform float x) { return x / 2; })");
}

TEST_F(HlslValues, ArgumentsAreCopiedInAndOut) {
    expect({{"(t = N(1), aliased(t, t), t)", 11},
            {"truncated(N(2.75))", 2},
            {"(t = N(1), kept(t), t)", 1},
            {"through_a_cast(N(2.75)) + NULL", 2}},
           R"(void aliased(inout float a, float b) { a = 10; a += b; }
              void give(float x, out float y) { y = x; }
              float truncated(float x) { int i; give(x, i); return i; }
              float through_a_cast(FLOAT x) { string note = "unused"; int i; give(x, (float)i); return i; }
              void kept(float x) { x = 5; })");
}

TEST_F(HlslValues, EveryOperandIsEvaluated) {
    expect({{"(t = 0, N(0) && (t = 3), t)", 3},
            {"(t = u = 0, N(1) ? (t = 1) : (u = 2), t + u)", 3},
            {"(t = N(1), t + (t = 5))", 6}});
}

TEST_F(HlslValues, Flow) {
    expect({{"found(N(2))", 2},
            {"capped(N(9))", 4},
            {"chosen(N(1))", 11},
            {"chosen(N(2))", 10},
            {"chosen(N(7))", 100},
            {"odd(N(6))", 9},
            {"counter() + 10 * counter()", 76}},
           R"(float found(int n) { int i = 7; for (int i = 0; i < 4; i++) if (i == n) break; return i; }
              float capped(int n) { int i; [unroll(4)] for (i = 0; i < n; ++i); return i; }
              float chosen(int n) { float s = 0; switch (n) { case 1: s += 1; case 1 + 1: s += 10; break; default: return 100; } return s; }
              float odd(int n) { float s = 0; do { if (n % 2 == 0) continue; s += n; } while (--n > 0); return s; }
              float counter() { static int calls = 5; return ++calls; })");
}

TEST_F(HlslValues, NamespacesMethodsAndTypedefs) {
    expect({{"rock::scale(N(2))", 6}, {"grown(N(2))", 14}, {"Base::unit()", 1}, {"((Pair)N(4))[1].y", 4}},
           R"(namespace rock { static const float k = 3; float scale(float x) { return k * x; } }
              struct Base { void grow(float by) { size *= by; } static float unit() { return 1; } float size; };
              class Stone : Base { float weight; float sum() { grow(2); return size + weight; } };
              float grown(float x) { Stone s = {3, 2}; s.grow(x); return s.sum(); }
              typedef vector<float, 1 + 1> Pair[2];)");
}

TEST_F(HlslValues, ThePreprocessorIsCs) {
    expect(
        {{"JOIN(float, 2x2)(1, 2, 3, 4)._21", 3},
         {"JOIN(1.5, f) + 0.5h + 1f", 3},
         {"TWICE", 2},
         {"GL_OWN", 16},
         {"isinf(1.#INF)", 1}},
        "\n#define JOIN(a, b) a##b\n#define TWICE 1\n#define TWICE 2\n#define GL_OWN 0x10\n#if GL_OWN > 3\n"
        "#define NOTED(x) float x <string name = #x; string note = \"it's // not a "
        "comment\";>;\n#endif\nNOTED(gain)");
}

TEST_F(HlslValues, Direct3D9DropsASignWhereLaterModelsGiveNaN) {
    expect({{"pow(zero - 0.25, 1.5)", 0.125},
            {"sqrt(zero - 0.25)", 0.5},
            {"rsqrt(zero - 0.25)", 2},
            {"log2(zero - 0.25)", -2},
            {"log10(zero - 100.0)", 2},
            {"log2(zero + 0.0) / 1e38", -3.4028235},
            {"normalize((float3)zero).x", 0},
            {"normalize(N(float3(3, 0, 4))).x", 0.6}});
    later_model = true;
    expect({{"isnan(pow(zero - 0.25, 1.5))", 1},
            {"isnan(log(zero - 0.25))", 1},
            {"isinf(log2(zero + 0.0))", 1},
            {"isnan(normalize((float3)zero).x)", 1},
            {"(7u / (uint)N(0)) >> 24", 255},
            {"(7u % (uint)N(0)) & 255", 255},
            {"(uint)N(-3.5)", 0}});
}

TEST_F(HlslValues, Direct3D9ReadsAMissingColourAs1) {
    std::array<std::uint32_t, 33> words{0x20534444, 124, 0x1007, 1, 1};  // One texel of R32F.
    words[19] = 32;
    words[20] = 4;
    words[21] = 114;
    words[32] = std::bit_cast<std::uint32_t>(0.25F);
    const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof words>>(words);
    write_file(folder / "t.dds", bytes);
    expect({{"dot(tex2D(s, N(0.5)), float4(1, 2, 4, 8))", 14.25}}, "sampler2D s;", "textures.s = 't.dds'");
    later_model = true;
    expect({{"dot(t0.Load(N(0)), float4(1, 2, 4, 8))", 8.25}}, "Texture2D t0;", "textures.t0 = 't.dds'");
}

TEST_F(HlslValues, Direct3D9WritesToACopyOfAUniform) {
    expect({{"(tint.y *= N(2), tint.x + tint.y)", 7}, {"tint.y + first", 4}},
           "float2 tint = {1, 3}; static float first = tint.x;");
}

TEST_F(HlslValues, AColourIsClampedBelowShaderModel3) {
    const auto red = [&](const std::string& semantic, const std::string& model) {
        const std::string shader = fmt::format(R"(float4x4 m;
            void V(float4 p : POSITION, out float4 clip : POSITION, out float light : {0}) {{ clip = mul(m, p); light = 2; }}
            float4 P(float light : {0}) : COLOR {{ return light / 4; }}
            technique T {{ pass {{ CullMode = None; VertexShader = compile vs_{1} V(); PixelShader = compile ps_{1} P(); }} }})",
                                               semantic, model);
        return draw(shader, 2, "inputs = { POSITION0 = 'position' }\nuniforms = { m = '$view_projection' }")
            .find("R")
            ->values[0];
    };
    EXPECT_FLOAT_EQ(red("COLOR0", "2_0"), 0.25);
    EXPECT_FLOAT_EQ(red("COLOR0", "3_0"), 0.5);
    EXPECT_FLOAT_EQ(red("TEXCOORD0", "2_0"), 0.5);
}

TEST_F(HlslValues, TexturesAndBuffersHaveMethods) {
    write_texture("t.dds", 4, {{0, 0, 0, 1}, {0.2, 0, 0, 1}, {0.4, 0, 0, 1}, {1, 0.6, 0, 1}});
    later_model = true;
    expect({{"map.Sample(s, N(0.375)).r", 0.2},
            {"map.SampleLevel(s, N(0.375), 0, int2(1, 0)).r", 0.4},
            {"map.SampleGrad(s, N(0.875), 0, 0).g", 0.6},
            {"map.Load(N(int3(2, 0, 0))).r", 0.4},
            {"map[N(uint2(3, 0))].g", 0.6},
            {"map.mips[0][N(uint2(1, 0))].r", 0.2},
            {"map.Gather(s, N(0.5)).y", 0.4},
            {"map.GatherGreen(s, N(0.5), int2(1, 0)).z", 0.6},
            {"map.GatherRed(s, N(0.5), 0, int2(1, 0), 0, 0).y", 1},
            {"dot(map.GatherCmp(less, N(0.5), 0.3), float4(1, 2, 4, 8))", 6},
            {"map.SampleCmpLevelZero(less, N(0.875), 0.5)", 1},
            {"(map.GetDimensions(t, u), 10 * t + u)", 41},
            {"(map.GetDimensions(1, t, u, r), 10 * t + r)", 23},
            {"read(N(0.625))", 0.4},
            {"second(pairs)", 4},
            {"(pairs.GetDimensions(t, u), 10 * t + u)", 28},
            {"words.Load2(N(4)).y", 9},
            {"frame.gain", 3}},
           R"(Texture2D map; SamplerState s; SamplerComparisonState less;
              struct Layer { Texture2D map; sampler state; };
              float from(Layer layer, float u) { return layer.map.SampleLevel(layer.state, u, 0).r; }
              float read(float u) { Layer layer = {map, s}; return from(layer, u); }
              StructuredBuffer<float2> pairs; ByteAddressBuffer words;
              float second(StructuredBuffer<float2> all) { return all[1].y; }
              struct Frame { float gain; }; ConstantBuffer<Frame> frame;)",
           "textures.map = { file = 't.dds', complete_mips = true }\nsamplers = { s = {}, less = { compare = "
           "'less' } }\n"
           "uniforms = { pairs = [[1, 2], [3, 4]], words = [7, 8, 9], frame = { gain = 3 } }");
}

}  // namespace
}  // namespace gt::test

#include "load/shader/hlsl_values.hpp"

#include "support/test_map.hpp"

namespace gt::test {
namespace {

TEST_F(HlslValues, ARemainderTakesTheDividendsSign) {
    expect({{"fmod(N(-1.25), 1)", -0.25},
            {"fmod(N(1.25), -1)", 0.25},
            {"fmod(N(float2(7, -7)), 2).y", -1},
            {"N(-1.25) % 1", -0.25},
            {"2 * N(2.75) % 2", 1.5},
            {"(K % 2).y", -1.5},
            {"N(-5) % 3", -2},
            {"N(5) % -3", 2},
            {"N(-7) / 2", -3},
            {"(t = N(-5.5), t %= 2)", -1.5},
            {"frac(N(-1.25))", 0.75},
            {"modf(N(-1.25), t)", -0.25},
            {"(modf(N(-1.25), t), t)", -1}},
           "static const float2 K = {1, -5.5}; static const int size = 7 % 4; float sized[size];");
}

TEST_F(HlslValues, Rounding) {
    expect({{"round(N(2.5))", 2},
            {"round(N(-3.5))", -4},
            {"trunc(N(-1.75))", -1},
            {"floor(N(-1.25))", -2},
            {"ceil(N(-1.75))", -1},
            {"(int)N(-1.75)", -1},
            {"sign(N(-0.5))", -1},
            {"sign(N(0.5)) / 2", 0},
            {"sign(N(0))", 0},
            {"abs(N(-3))", 3},
            {"abs((uint)N(-1)) > 5u", 1}});
}

TEST_F(HlslValues, LimitsMayComeInAnyOrder) {
    later_model = true;
    expect({{"clamp(N(0.5), N(2.0), 1)", 1},
            {"clamp(N(-4), -3, 1)", -3},
            {"saturate(N(-2.0))", 0},
            {"smoothstep(N(1.0), 0, 0.25)", 0.84375},
            {"smoothstep(-2, 2, N(-1.0))", 0.15625},
            {"step(N(-1.0), -1)", 1},
            {"lerp(N(1.0), 3, -0.5)", 0},
            {"max(sqrt(zero - 1.0), N(2.0))", 2},
            {"saturate(sqrt(zero - 1.0))", 0}});
}

TEST_F(HlslValues, PowersAndAngles) {
    expect({{"ldexp(N(-3.0), 0.5)", -4.242640687},
            {"frexp(N(12.0), t)", 0.75},
            {"(frexp(N(12.0), t), t)", 4},
            {"log10(N(0.001))", -3},
            {"log2(N(0.25))", -2},
            {"log(exp(N(-2.0)))", -2},
            {"exp2(N(-1.0))", 0.5},
            {"pow(N(4.0), -0.5)", 0.5},
            {"rsqrt(N(4.0))", 0.5},
            {"rcp(N(-4.0))", -0.25},
            {"mad(N(-2), 3, 1)", -5},
            {"mad(N(-2.5), 3, 1)", -6.5},
            {"degrees(atan2(N(-1.0), -1))", -135},
            {"degrees(asin(N(-0.5)))", -30},
            {"degrees(acos(N(-0.5)))", 120},
            {"tan(atan(N(-2.0)))", -2},
            {"(sincos(radians(N(-30.0)), t, u), t)", -0.5},
            {"sinh(N(-1.0))", -1.175201194},
            {"cosh(N(-1.0))", 1.543080635},
            {"tanh(N(-1.0))", -0.761594156}});
}

TEST_F(HlslValues, VectorsAndMatrices) {
    expect({{"lit(N(0.5), 0.5, 3).z", 0.125},
            {"lit(N(-0.5), 0.5, 3).z", 0},
            {"lit(N(0.5), -0.5, 3).y", 0.5},
            {"dot(dst(N(float4(9, 2, 3, 9)), float4(9, 5, 9, 7)), 1)", 21},
            {"faceforward(float2(0, 1), N(float2(0, 1)), float2(0, 1)).y", -1},
            {"faceforward(float2(0, 1), N(float2(1, 0)), float2(0, 1)).y", 0},
            {"reflect(N(float2(1, -2)), float2(0, 1)).y", 2},
            {"refract(N(float2(0.6, -0.8)), float2(0, 1), 0.5).x", 0.3},
            {"refract(N(float2(0.6, -0.8)), float2(0, 1), 2).x", 0},
            {"cross(N(float3(1, 0, 0)), float3(0, -1, 0)).z", -1},
            {"distance(N(float2(0, 0)), float2(-3, 4))", 5},
            {"normalize(N(float2(-3, 4))).x", -0.6},
            {"length(N(-3.0))", 3},
            {"mul(M, N(float2(1, 0))).y", 3},
            {"mul(N(float2(1, 0)), M).y", 2},
            {"mul(M, M)._12", 10},
            {"(M * M)[0][1]", 4},
            {"(mul(M, M) * transpose(M))[0][1]", 30},
            {"mul(M * 2, mul(M, (float2x2)1))._11", 34},
            {"mul(float2x2(0, 1, 1, 0), M)._11", 3},
            {"mul(M, float2x2(0, 1, 1, 0))._11", 2},
            {"(N(float2x2(1, 2, 3, 4)) * N(float2x2(5, 6, 7, 8)))._12", 12},
            {"transpose(M)._m01", 3},
            {"determinant(M)", -2},
            {"all(N(float2(-1, 0)))", 0},
            {"any(N(float2(-1, 0)))", 1},
            {"all(N(float2(1, -1)) > 0)", 0},
            {"any(N(float2(1, -1)) == 1)", 1},
            {"(N(float2(1, -1)) > 0 ? 5 : 6).y", 6},
            {"D3DCOLORtoUBYTE4(N(float4(1, 0, 0, 0))).z", 255}},
           "float2x2 M = {1, 2, 3, 4};");
}

TEST_F(HlslValues, AnAssignmentConvertsLast) {
    expect({{"halved(N(8))", 4}, {"scaled(N(float4(3, 9, 9, 9)))", 12}},
           "int halved(int n) { n *= 0.5; return n; } float scaled(float4 v) { float a[1] = {2}; for (int i "
           "= 0; i < 1; i += 1) a[i] *= v + v; return a[0]; }");
}

TEST_F(HlslValues, Bits) {
    later_model = true;
    expect({{"(zero + 1) << 33", 2},
            {"N(-8) >> 1", -4},
            {"countbits((uint)N(-1))", 32},
            {"firstbithigh((uint)N(12))", 3},
            {"firstbitlow((uint)N(12))", 2},
            {"reversebits((uint)N(1)) >> 30", 2},
            {"asint(N(-1.0)) >> 23", -129},
            {"asfloat(N(0x40400000))", 3},
            {"f32tof16(N(-2.0))", 0xC000},
            {"f16tof32((uint)N(0x3E00))", 1.5},
            {"isnan(sqrt(zero - 1.0))", 1},
            {"isinf(1.0 / zero)", 1},
            {"isfinite(N(1.0))", 1}});
}

TEST_F(HlslValues, Direct3D9sReads) {
    write_texture("t.dds", 4, {{0, 0, 0, 1}, {0.2, 0, 0, 1}, {0.4, 0, 0, 1}, {1, 0, 0, 1}});
    expect(
        {{"tex1D(s, N(0.375)).r", 0.2},
         {"tex2D(s, N(float4(0.5, 0, 9, 9))).r", 0.3},
         {"tex2Dproj(s, N(float4(1.25, 0, 9, 2))).r", 0.4},
         {"tex1Dproj(s, N(float4(1.25, 9, 9, 2))).r", 0.4},
         {"tex2Dlod(s, N(float4(0.1, 0, 0, 2))).r > 0.39", 1},
         {"tex2Dbias(s, N(float4(0.875, 0, 9, -1))).r", 1},
         {"tex2Dgrad(s, N(0.125), float2(1, 0), 0).r > 0.39", 1},
         {"texCUBEproj(c, N(float4(1, 0, 0, -1))).r", 0.25},
         {"p.x", 8},
         {"p.y", 0}},
        "sampler2D s; samplerCUBE c;",
        "textures = { s = { file = 't.dds', complete_mips = true }, c = [[1], [0.25], [0], [0], [0], [0]] }");
}

using GameEffect = SmallScene;

TEST_F(GameEffect, EachPassLeavesItsChannelsForTheLast) {
    TestMap map{.technique = "TTerrain"};
    map.normal_tiles = {filled({0, 0.2, 0, 0.8})};
    write_file(folder / "m.scmap", map_bytes(map));
    const Image frame =
        render(parse("camera = { size = [8, 4], top_down = true }\n[terrain]\nmap = 'm.scmap'\nlayer = [{ "
                     "normal = [0.4, 0.6, 1] }]\n[terrain.shader]\ninterface = 'faf'\nfile = '" +
                     to_utf8(source_folder() / "tests/fixtures/effects/terrain.fx") + "'")
                   .scene)
            .frame;
    for (const auto& [channel, value] : {std::pair{"R", 0.4}, {"G", 0.6}, {"B", 0.8}, {"A", 0.2}}) {
        EXPECT_NEAR(frame.find(channel)->values[frame.index(5, 2)], value, 1e-6) << channel;
    }
}

}  // namespace
}  // namespace gt::test

#include <gmock/gmock.h>

#include "support/refusal.hpp"
#include "support/shader_scene.hpp"

namespace gt::test {
namespace {

RenderState state_of_pass(const std::string& globals, const std::string& states,
                          const std::string& keys = "") {
    const TempFolder folder;
    write_text(folder / "a.fx", globals + "float4 PS() : SV_Target { return 1; }\ntechnique11 T { pass P { " +
                                    states + " SetPixelShader(CompileShader(ps_4_0, PS())); } }");
    return parse_scene(
               "camera.top_down = true\n[terrain]\nheightmap = 0\nextent = 4\n[terrain.shader]\nfile = "
               "'a.fx'\n" +
                   keys,
               folder / "a.toml")
        .scene.terrain.shader.at(0)
        .state;
}

TEST(EffectState, BothVersionsSpellOneState) {
    const RenderState nine =
        state_of_pass("", R"(AlphaBlendEnable = true; SrcBlend = BlendFactor; DestBlend = InvSrcAlpha;
        SeparateAlphaBlendEnable = true; BlendOpAlpha = Max; BlendFactor = 0xFF0000FF; ColorWriteEnable = RED | BLUE;
        ZFunc = Less; ZWriteEnable = false; CullMode = CW; StencilEnable = true; StencilRef = 5; StencilZFail = IncrSat;
        TwoSidedStencilMode = true; CCW_StencilFunc = NotEqual;)");
    const RenderState eleven = state_of_pass(R"(
        BlendState B { BlendEnable[0] = true; SrcBlend = BLEND_FACTOR; DestBlend = INV_SRC_ALPHA; BlendOpAlpha = MAX; RenderTargetWriteMask[0] = 5; };
        DepthStencilState D { DepthWriteMask = ZERO; StencilEnable = true; FrontFaceStencilDepthFail = INCR_SAT; BackFaceStencilFunc = NOT_EQUAL; };
        RasterizerState R { FrontCounterClockwise = false; CullMode = FRONT; };)",
                                             "SetBlendState(B, float4(0, 0, 1, 1), 0xFFFFFFFF); "
                                             "SetDepthStencilState(D, 5); SetRasterizerState(R);");
    const OutputState output{{BlendFactor::constant, BlendFactor::one_minus_source_alpha},
                             {.operation = BlendOperation::max},
                             {true, false, true, false}};
    for (const RenderState& state : {nine, eleven}) {
        EXPECT_EQ(state.outputs[0], output);
        EXPECT_THAT(state.blend_constant, testing::ElementsAre(0, 0, 1, 1));
        EXPECT_EQ(state.depth_test, Comparison::less);
        EXPECT_FALSE(state.depth_write);
        EXPECT_EQ(state.cull, Cull::front);
        EXPECT_EQ(state.stencil_front,
                  (StencilFace{.reference = 5, .depth_fail = StencilOperation::increment_clamp}));
        EXPECT_EQ(state.stencil_back, (StencilFace{.test = Comparison::not_equal, .reference = 5}));
    }
}

TEST(EffectState, MayNameAUniformAndYieldsToTheScene) {
    EXPECT_EQ(state_of_pass("float lift = 0.5;", "DepthBias = lift;").depth_bias.constant, 0x1p23);
    EXPECT_EQ(
        state_of_pass("float lift;", "DepthBias = <lift>;", "uniforms.lift = -0.25").depth_bias.constant,
        -0x1p22);
    EXPECT_EQ(state_of_pass("", "CullMode = CW;", "front = 'ccw'").cull, Cull::back);
    EXPECT_EQ(state_of_pass("", "CullMode = CW;", "state.cull = 'none'").cull, Cull::none);
}

TEST(EffectState, RefusesWhatIsNotDrawn) {
    EXPECT_THAT([] { state_of_pass("", "FillMode = Wireframe;"); }, refuses("fillmode is wireframe"));
    EXPECT_THAT([] { state_of_pass("", "ZFunc = Nearer;"); }, refuses("one of never, less"));
}

}  // namespace
}  // namespace gt::test

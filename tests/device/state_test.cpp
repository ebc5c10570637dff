// The device draws each state, and the reference's bounds judge it: under the same state, and under another.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "gpu_fixture.hpp"
#include "judge/judge.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

class States : public OnGpu {
protected:
    /// Three slanted triangles that cross, a draw for each, with a colour and an alpha that vary.
    Scene layers(const std::string& target, const std::array<std::string, 3>& states) {
        write_text(folder_ / "s.frag",
                   "#version 330\nin vec4 tint; out vec4 c;\nvoid main() { c = tint; }\n");
        write_text(folder_ / "dual.frag",
                   "#version 330\nin vec4 tint; layout(location = 0) out vec4 c;\n"
                   "layout(location = 0, index = 1) out vec4 d;\nvoid main() { c = tint; d = tint.abgr; }\n");
        write_words<std::uint32_t>("t.bin", {0, 1, 2});
        std::string toml = "[target]\nsize = [48, 40]\n" + target;
        for (std::size_t i = 0; i < states.size(); ++i) {
            const float s = 0.21F * static_cast<float>(i);
            write_words<float>(fmt::format("v{}.bin", i),
                               {-0.93F + s, -0.87F,    0.2F + s, 1, 0.9F - s, 0.1F,         s,    0.8F,
                                0.91F,      -0.7F + s, 0.8F - s, 1, 0.2F,     0.7F + s / 2, 0.3F, 0.3F + s,
                                -0.1F - s,  0.94F,     0.5F,     1, s,        0.4F,         0.9F, 0.55F});
            toml += fmt::format(
                "\n[[draw]]\nvertices = 'v{}.bin'\ntriangles = 't.bin'\nattributes = [{{ name = 'tint', size "
                "= 4 }}]\n"
                "shader.file = '{}.frag'\n{}",
                i, states[i].find("src1") != std::string::npos ? "dual" : "s", states[i]);
        }
        return parse_scene(toml, folder_ / "scene.toml").scene;
    }

    /// Hills drawn by an effect with these states, and a built-in rock.
    Scene hills(const std::string& states) {
        write_text(folder_ / "g.fx",
                   R"(float4x4 ToClip;
struct V { float4 clip : POSITION; float2 uv : TEXCOORD0; };
V VS(float4 p : POSITION0, float2 uv : TEXCOORD0) { V v; v.clip = mul(ToClip, p); v.uv = uv; return v; }
float4 PS(V v) : COLOR { return float4(v.uv, 0.125, 0.25 + 0.5 * v.uv.x); }
technique T { pass P { )" +
                       states +
                       " VertexShader = compile vs_2_0 VS(); PixelShader = compile ps_2_0 PS(); } }");
        return parse_scene(R"(space = 'faf'
camera = { size = [64, 48], position = [8, 7, 20], look_at = [8, 0, 8] }
[terrain]
heightmap = { generate = 'hills', size = 9 }
height_range = [0, 4]
extent = 16
shader = { file = 'g.fx', inputs = { POSITION0 = 'position', TEXCOORD0 = 'uv' }, uniforms = { ToClip = '$view_projection' } }
[[mesh]]
file = { generate = 'box', size = [3, 5, 3] }
position = [8, 9]
)",
                           folder_ / "scene.toml")
            .scene;
    }

    static Verdict judged(const Scene& reference, const Scene& drawn) {
        return judge(reference, render(reference).frame, gpu().capture(drawn),
                     profile_for_device(gpu().name()).tolerances)
            .verdict.verdict;
    }

private:
    template <class Word>
    void write_words(const std::string& name, const std::vector<Word>& words) {
        write_file(folder_ / name, {reinterpret_cast<const std::uint8_t*>(words.data()), 4 * words.size()});
    }

    TempFolder folder_;
};

TEST_F(States, ThreeBlendedLayersPassAndFailWithOneFactorChanged) {
    const std::string over = "blend.color = ['src_alpha', 'one_minus_src_alpha']";
    for (const char* storage : {"float", "half", "unorm8", "srgb8", "unorm16", "r11g11b10"}) {
        SCOPED_TRACE(storage);
        const std::string target = fmt::format("storage = '{}'", storage);
        const Scene scene = layers(target, {over, over, over});
        EXPECT_EQ(judged(scene, scene), Verdict::pass);
        EXPECT_EQ(judged(scene, layers(target, {over, "blend.color = ['src_alpha', 'one']", over})),
                  Verdict::fail);
    }
}

TEST_F(States, EachStateOfADrawPassesAndIsMissedWhenDropped) {
    const std::string target =
        "depth_test = 'less'\nlayers = ['window_depth', 'stencil']\nstorage = 'unorm8'";
    const std::string mark = "stencil = { reference = 3, pass = 'replace' }";
    const char* const by_constant =
        "blend = { color = ['dst_color', 'constant_alpha'], alpha = ['one', 'one', 'max'] }\n"
        "blend_constant = [0, 0, 0, 0.3]";
    for (const char* state :
         {"write_mask = 'ga'", "write_mask = 'none'", "depth_test = 'greater'", "depth_write = false",
          "depth_bias = { slope = 4, constant = 2 }", "alpha_test = { test = 'greater', reference = 0.6 }",
          "stencil = { test = 'not_equal', reference = 3, fail = 'invert', depth_fail = 'increment_wrap' }",
          by_constant, "blend.color = ['one', 'src1_color', 'reverse_subtract']", "srgb_write = true"}) {
        SCOPED_TRACE(state);
        const Scene scene = layers(target, {mark, state, ""});
        EXPECT_EQ(judged(scene, scene), Verdict::pass);
        EXPECT_EQ(judged(scene, layers(target, {mark, "", ""})), Verdict::fail);
    }
}

TEST_F(States, EachStateOfAnEffectPassesAndIsMissedWhenDropped) {
    const Scene plain = hills("");
    for (const char* state :
         {"ColorWriteEnable = RED | ALPHA;", "CullMode = CW;", "ZEnable = false;",
          "AlphaBlendEnable = true; SrcBlend = SrcAlpha; DestBlend = InvSrcAlpha;",
          "AlphaBlendEnable = true; DestBlend = One; ZWriteEnable = false; CullMode = None;",
          "AlphaTestEnable = true; AlphaFunc = Greater; AlphaRef = 128;",
          "ZEnable = false; CullMode = None; StencilEnable = true; StencilFunc = Equal; StencilPass = Incr;",
          "SRGBWriteEnable = true;"}) {
        SCOPED_TRACE(state);
        const Scene scene = hills(state);
        EXPECT_EQ(judged(scene, scene), Verdict::pass);
        EXPECT_EQ(judged(scene, plain), Verdict::fail);
    }
}

}  // namespace
}  // namespace gt::test

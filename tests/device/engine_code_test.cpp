// What engines' shaders use: the device's own drawing passes, and a small fault in it fails.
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

struct EngineShader {
    const char* name;
    const char* head;
    const char* body;  // Sets `c` from `uv`.
    const char* keys = "";

    friend std::ostream& operator<<(std::ostream& out, const EngineShader& shader) {
        return out << shader.name;
    }
};

class EngineCode : public OnGpu, public testing::WithParamInterface<EngineShader> {
protected:
    Scene scene_with(const char* fault) const {
        write_text(folder_ / "a.frag",
                   fmt::format("#version {}\nin vec2 uv; out vec4 o;\nvoid main() {{ vec4 c; {} o = c{}; }}",
                               GetParam().head, GetParam().body, fault));
        return parse_scene(fmt::format("camera = {{ size = [16, 12], top_down = true "
                                       "}}\n[terrain]\nheightmap = 0\nextent = [16, 12]\n"
                                       "[terrain.shader]\nfile = 'a.frag'\ninputs = {{ uv = 'uv' }}\n{}",
                                       GetParam().keys),
                           folder_ / "scene.toml")
            .scene;
    }

    TempFolder folder_;
};

TEST_P(EngineCode, PassesAndFailsWithAFault) {
    const Scene scene = scene_with("");
    const Image frame = render(scene).frame;
    const Tolerances& device = profile_for_device(gpu().name()).tolerances;
    const CaptureVerdict right = judge(scene, frame, gpu().capture(scene), device).verdict;
    EXPECT_EQ(right.outside, 0);
    EXPECT_LT(right.undecided, 0.1);
    EXPECT_GT(judge(scene, frame, gpu().capture(scene_with(" + 0.02")), device).verdict.outside, 50);
}

// clang-format off
const auto engine_shaders = std::to_array<EngineShader>({
    {"mediump_light", "300 es\nprecision mediump float;",
     "vec3 n = normalize(vec3(uv - 0.5, 1)); c = vec4(0.2 + 0.5 * n.z + 0.1 * pow(n.z, 8.0), asin(uv * 0.2), 1);"},
    {"lowp_sampler", "300 es\nprecision highp float; uniform sampler2D map;", "c = texture(map, uv);",
     "textures.map = { generate = 'rock', size = 8 }"},
    {"reversed_smoothstep", "330", "c = vec4(smoothstep(-80.0, -100.0, -120.0 * uv.y));"},
    {"demote", "450\n#extension GL_EXT_demote_to_helper_invocation : require",
     "if (uv.x > 0.7) demote; c = vec4(uv, dFdx(uv.x), 1);", "language = 'vulkan'"},
    {"debug_printf", "450\n#extension GL_EXT_debug_printf : require",
     "debugPrintfEXT(\"%f\", uv.x); c = uv.xyxy;", "language = 'vulkan'"},
    {"bindless", "450\n#extension GL_EXT_nonuniform_qualifier : require\nuniform texture2D maps[]; uniform sampler reader;",
     "c = texture(sampler2D(maps[nonuniformEXT(int(gl_FragCoord.x) % 3)], reader), uv);",
     "textures.maps = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]"},
    {"halves", "450\n#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require",
     "c = vec4(f16vec2(uv) * f16vec2(0.3, 0.7), unpackFloat2x16(packFloat2x16(f16vec2(uv))));", "language = 'vulkan'"},
    {"clustered_lights", "450\n#extension GL_KHR_shader_subgroup_arithmetic : require",
     "uint mine = uint(gl_FragCoord.x); c = vec4(0);"
     "for (uint all = subgroupOr(mine); all != 0u; all &= all - 1u) c += (mine >> findLSB(all) & 1u) * 0.125;",
     "language = 'vulkan'"},
    {"texel_buffer", "330\nuniform usamplerBuffer words;",
     "c = vec4(texelFetch(words, uv.x < 0.5 ? 0 : textureSize(words) - 1) & 7u) / 8.0;",
     "uniforms.words = [[1, 2, 3, 4], [4294967295, 6, 5, 4]]"},
    {"subpass_input", "450\nlayout(input_attachment_index = 0) uniform subpassInput under;", "c = subpassLoad(under);",
     "textures.under = { generate = 'rock', size = 16 }"},
    {"integer_texture", "330\nuniform usampler2D ids;", "c = vec4(texture(ids, uv * 3.1)) / 255.0;",
     "textures.ids = { generate = 'rock', size = 16, mips = false, filter = 'point' }"},
});
// clang-format on

INSTANTIATE_TEST_SUITE_P(Of, EngineCode, testing::ValuesIn(engine_shaders),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace gt::test

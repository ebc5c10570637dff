// Values worked by hand, with no reference in sight. The ground is 8 by 5 units, seen from above at one pixel
// a unit, so pixel (x, y) is at (x + 0.5, 0, y + 0.5).
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "gpu_fixture.hpp"
#include "image/write.hpp"
#include "load/load_scene.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;

auto is_rgba(float r, float g, float b, float a) {
    return ElementsAre(FloatNear(r, 1e-4F), FloatNear(g, 1e-4F), FloatNear(b, 1e-4F), FloatNear(a, 1e-4F));
}

class ShaderScene : public OnGpu {
protected:
    /// `keys` follow the terrain's table.
    void draw(const std::map<std::string, std::string>& files, const std::string& keys,
              const std::string& camera = "size = [8, 5], top_down = true") {
        for (const auto& [name, text] : files) write_text(folder_ / name, text);
        const std::string toml = fmt::format(
            "format = 1\nspace = 'faf'\ncamera = {{ {} }}\n[terrain]\nheightmap = 0\n"
            "extent = [8, 5]\n{}",
            camera, keys);
        PreparedScene prepared = gpu().prepare(parse_scene(toml, folder_ / "scene.toml").scene);
        prepared.draw();
        frame_ = prepared.read();
        notes_ = prepared.notes();
    }

    /// A terrain's shader of one file.
    void draw_one(const std::string& name, const std::string& text, const std::string& keys = "") {
        draw({{name, text}}, fmt::format("[terrain.shader]\nfile = '{}'\n{}", name, keys));
    }

    /// Grey, of one row.
    void write_codes(const char* name, const std::vector<float>& codes) {
        Image image{static_cast<int>(codes.size()), 1};
        std::ranges::transform(codes, image.add("Y").values.begin(), [](float code) { return code / 255; });
        write_png(folder_ / name, image);
    }

    float at(std::string_view channel, int x, int y) const { return value_at(frame_, channel, x, y); }
    std::vector<float> lit(int x, int y) const {
        return {at("R", x, y), at("G", x, y), at("B", x, y), at("A", x, y)};
    }

    const std::vector<std::string>& notes() const { return notes_; }

private:
    TempFolder folder_;
    Image frame_;
    std::vector<std::string> notes_;
};

TEST_F(ShaderScene, RowsAndQuadsStartWhereTheLanguageSays) {
    // The difference of squares across a quad tells which two rows it holds.
    const std::string glsl = R"(#version 450
        layout(location = 0) in vec3 p;
        layout(location = 0) out vec4 c;
        void main() { c = vec4(gl_FragCoord.xy, dFdy(p.z), dFdy(p.z * p.z)); })";
    draw_one("a.frag", glsl, "inputs = { p = 'position' }");
    EXPECT_THAT(notes(), IsEmpty());
    EXPECT_THAT(lit(2, 1), is_rgba(2.5, 3.5, -1, 1.5 * 1.5 - 2.5 * 2.5));
    EXPECT_FLOAT_EQ(at("position.Z", 2, 1), 1.5);
    EXPECT_EQ(at("object", 2, 1), 1);

    draw_one("a.frag", glsl, "language = 'vulkan'\ninputs = { p = 'position' }");
    EXPECT_THAT(lit(2, 1), is_rgba(2.5, 1.5, 1, 1.5 * 1.5 - 0.5 * 0.5));
    EXPECT_FLOAT_EQ(at("position.Z", 2, 1), 1.5);

    draw_one("a.hlsl", "float4 main(float4 at : SV_Position) : SV_Target { return float4(at.xy, 0, 0); }");
    EXPECT_THAT(lit(2, 1), is_rgba(2.5, 1.5, 0, 0));
    draw_one("a.hlsl", "float4 main(float2 at : VPOS) : COLOR { return float4(at, 0, 0); }");
    EXPECT_THAT(lit(2, 1), is_rgba(2, 1, 0, 0));
}

TEST_F(ShaderScene, APixelThatDirect3dDiscardsStillServesItsNeighboursDerivatives) {
    draw_one("a.hlsl",
             "float4 main(float4 at : SV_Position) : SV_Target { clip(at.x - 3); return ddx(at.x * at.x); }");
    EXPECT_EQ(at("object", 2, 0), 0);
    EXPECT_FLOAT_EQ(at("R", 3, 0), 3.5 * 3.5 - 2.5 * 2.5);
}

TEST_F(ShaderScene, HlslsMethodsBuffersAndMatricesHaveAFormOnTheDevice) {
    draw_one("a.fx", read_text(source_folder() / "tests/fixtures/effects/language.fx"),
             "textures = { maps = [[0.5, 0.25, 1, 1], [0.5, 0.5, 0, 1]], shadow = [1, 0, 0, 1] }\n"
             "uniforms = { words = [1, 2], layers = [2, 1,  0, 1, 0,  1, 0, 0,  0, 0, 1,  0] }");
    // sum is (0.25, 0.125, 0.5) after two taps, and (0.125, 0.25, 1) after the switch. The first row of m is
    // (0.5, 2).
    EXPECT_THAT(lit(0, 0), is_rgba(0.125, 0.375, 0.5 + 2.5 / 8, 0.5 + 3.0 / 8));
    EXPECT_EQ(at("object", 3, 0), 0);
}

TEST_F(ShaderScene, OldAndEmbeddedGlslReachTheDriverAsWritten) {
    for (const char* head : {"", "#version 120\n", "#version 100\nprecision highp float;\n"}) {
        draw_one("a.frag",
                 std::string(head) + "varying vec4 v; uniform float k; void main() { gl_FragColor = k * v; }",
                 "inputs = { v = 'uv.yx' }\nuniforms = { k = 40 }");
        EXPECT_THAT(notes(), IsEmpty()) << head;
        EXPECT_THAT(lit(2, 1), is_rgba(12, 12.5, 0, 40)) << head;
    }
}

TEST_F(ShaderScene, FixedFunctionNamesAreTranslatedAndThatIsSaid) {
    draw({{"a.vert", "void main() { gl_TexCoord[1] = gl_Vertex; gl_Position = ftransform(); }"},
          {"a.frag", "void main() { gl_FragColor = gl_TexCoord[1]; }"}},
         "[terrain.shader]\nfile = 'a.frag'\nvertex = 'a.vert'\ninputs = { gl_Vertex = 'position' }\n"
         "uniforms = { gl_ModelViewProjectionMatrix = '$view_projection' }");
    EXPECT_THAT(notes(), ElementsAre(HasSubstr("drew a translation of")));
    EXPECT_THAT(lit(2, 1), is_rgba(2.5, 0, 1.5, 1));
}

TEST_F(ShaderScene, BlocksAndBuffersAreFilledInTheirOwnLayout) {
    const std::string glsl = R"(#version 450
        struct Lamp { float power; vec3 tint; };
        layout(binding = 0, std140) uniform Block { float pad; layout(row_major) mat2x3 m; Lamp lamps[2]; bool on; int n[2]; } block;
        layout(binding = 1, std430) readonly buffer List { uint count; vec3 items[]; };
        layout(location = 0) out vec4 c;
        void main() {
            c = vec4(block.m[1][2], block.lamps[1].tint.y, block.on ? block.n[1] : 0, items[count].z + 10 * items.length());
        })";
    const std::string values = R"(
        [terrain.shader.uniforms]
        m = [[1, 2], [3, 4], [5, 6]]
        lamps = [{ power = 0, tint = [0, 0, 0] }, { power = 1, tint = [7, 8, 9] }]
        on = true
        n = [1, -2]
        count = 2
        items = [[0, 0, 0], [1, 1, 1], [2, 2, 3]])";
    for (const char* language : {"glsl", "vulkan"}) {
        draw_one("a.frag", glsl, fmt::format("language = '{}'{}", language, values));
        EXPECT_THAT(notes(), IsEmpty());
        EXPECT_THAT(lit(0, 0), is_rgba(6, 8, -2, 33)) << language;
    }
}

TEST_F(ShaderScene, ConstantsAndInitialisersHoldUnlessTheSceneSetsThem) {
    draw_one("a.frag", R"(#version 450
        layout(constant_id = 0) const int steps = 1;
        layout(constant_id = 1) const float kept = 0.25;
        layout(push_constant) uniform Push { vec2 pushed; };
        layout(location = 0) out vec4 c;
        void main() { c = vec4(steps, kept, pushed); })",
             "uniforms = { steps = 3, pushed = [4, 5] }");
    EXPECT_THAT(lit(0, 0), is_rgba(3, 0.25, 4, 5));

    draw_one("a.hlsl", R"(float kept = 0.5; float2x3 m; float list[2];
        float4 main() : SV_Target { return float4(kept, m[1][2], mul(m, float3(1, 0, 0)).y, list[1]); })",
             "uniforms = { m = [[1, 2, 3], [4, 5, 6]], list = [7, 8] }");
    EXPECT_THAT(lit(0, 0), is_rgba(0.5, 6, 4, 8));
}

TEST_F(ShaderScene, TexturesOfEachShapeAndKind) {
    write_codes("ramp.png", {0, 51, 102, 255});
    draw_one("a.frag", R"(#version 450
        uniform sampler1D row; uniform sampler2DArray stack; uniform sampler3D volume; uniform samplerCube cube;
        uniform usampler2D codes; uniform sampler2DShadow depths; uniform sampler2D edged[2];
        layout(location = 0) out vec4 c;
        layout(location = 1) out vec4 d;
        void main() {
            c = vec4(texture(row, 0.375).r, texture(stack, vec3(0, 0, 1)).r, texture(volume, vec3(0.5)).r, texture(cube, vec3(0, -1, 0)).r);
            d = vec4(texture(codes, vec2(0.625)).r, texture(depths, vec3(0.5, 0.5, 0.3)), texture(edged[0], vec2(1.375, 0.5)).r,
                     texture(edged[1], vec2(1.375, 0.5)).r);
        })",
             R"([terrain.shader.textures]
        row = 'ramp.png'
        stack = [[1, 0, 0], [2, 0, 0]]
        volume = [[1, 0, 0], [2, 0, 0]]
        cube = [[1, 0, 0], [2, 0, 0], [3, 0, 0], [4, 0, 0], [5, 0, 0], [6, 0, 0]]
        codes = 'ramp.png'
        depths = 'ramp.png'
        edged = [{ file = 'ramp.png', address = 'mirror' }, { file = 'ramp.png', address = 'border', border = [0.6, 0, 0, 1] }])");
    EXPECT_THAT(lit(0, 0), is_rgba(0.2F, 2, 1.5, 4));
    EXPECT_THAT((std::vector{at("out1.R", 0, 0), at("out1.G", 0, 0), at("out1.B", 0, 0), at("out1.A", 0, 0)}),
                is_rgba(102, 0.5, 0.4F, 0.6F));
}

TEST_F(ShaderScene, AVertexStageMovesTheGroundAndTheFrameSaysWhereTo) {
    const std::string keys = "inputs = { p = 'position' }\nuniforms = { to_clip = '$view_projection' }";
    const std::string glsl = R"(#version 450
        layout(binding = 0) uniform Camera { mat4 to_clip; };
        layout(location = 0) in vec3 p;
        layout(location = 0) out vec3 q;
        void main() { q = p + vec3(0, 0.5, 0); gl_Position = to_clip * vec4(q, 1); })";
    const std::map<std::string, std::string> files{
        {"a.vert", glsl},
        {"a.frag",
         "#version 450\nlayout(location = 0) in vec3 q; layout(location = 0) out vec4 c; void main() { c = "
         "vec4(q, 1); }"},
        {"a.hlsl", R"(float4x4 to_clip;
            float4 lift(float3 p : POSITION, out float4 q : TEXCOORD0) : SV_Position { q = float4(p.x, 0.5, p.z, 1); return mul(to_clip, q); }
            float4 main(float3 q : TEXCOORD0) : SV_Target { return float4(q, 1); })"}};
    for (const char* camera :
         {"size = [8, 5], position = [4, 3, 5], look_at = [4, 0, 2]",
          "size = [8, 5], position = [4, 3, 5], look_at = [4, 0, 2], orthographic_width = 4"}) {
        for (const char* stages : {"file = 'a.frag'\nvertex = 'a.vert'\n",
                                   "file = 'a.frag'\nvertex = 'a.vert'\nlanguage = 'vulkan'\n",
                                   "file = 'a.hlsl'\nvertex = 'a.hlsl'\nvertex_entry = 'lift'\n"}) {
            draw(files, fmt::format("[terrain.shader]\n{}{}", stages, keys), camera);
            SCOPED_TRACE(std::string(stages) + camera);
            EXPECT_THAT(lit(2, 1), is_rgba(at("position.X", 2, 1), 0.5, at("position.Z", 2, 1), 1));
            EXPECT_NEAR(at("position.Y", 2, 1), 0.5, 1e-4);
            EXPECT_LT(at("position.Z", 2, 1), at("position.Z", 2, 3));
            EXPECT_LT(at("position.X", 2, 1), 4);
        }
    }
}

TEST_F(ShaderScene, ALaterPassReadsAnEarlierOneItsOwnWayUpAsItWasStored) {
    draw(
        {{"a.frag",
          "varying vec3 p; void main() { if (p.x > 6.0) discard; gl_FragColor = vec4(p.z / 7.0, 2.0, 0.0, "
          "1.0); }"},
         {"b.hlsl",
          "Texture2D first; float4 main(float4 at : SV_Position) : SV_Target { return first.Load(int3(at.xy, "
          "0)); }"}},
        "[[terrain.shader]]\nfile = 'a.frag'\nname = 'one'\nstorage = 'unorm8'\ninputs = { p = 'position' }\n"
        "[[terrain.shader]]\nfile = 'b.hlsl'\ntextures = { first = { pass = 'one' } }");
    EXPECT_THAT(lit(2, 1), is_rgba(55.0F / 255, 1, 0, 1));
    EXPECT_THAT(lit(7, 1), is_rgba(0, 0, 0, 0));
}

TEST_F(ShaderScene, AMeshHidesTheTerrainExceptWhereItDiscards) {
    draw(
        {{"ground.hlsl", "float4 main() : SV_Target { return 1; }"},
         {"roof.frag", "varying vec3 p; void main() { if (p.z < 2.0) discard; gl_FragColor = vec4(2.0); }"}},
        "[terrain.shader]\nfile = 'ground.hlsl'\n"
        "[[mesh]]\nfile = { generate = 'box', size = [4, 0.5, 4] }\nposition = [4, 0, 2]\n"
        "[mesh.shader]\nfile = 'roof.frag'\ninputs = { p = 'position' }\n"
        "[[mesh]]\nfile = { generate = 'box', size = [2, 0.75, 2] }\nposition = [6, 0, 4]\nbase_color = 0.5");
    EXPECT_THAT((std::vector{at("object", 3, 1), at("object", 3, 3), at("object", 5, 3)}),
                ElementsAre(1, 2, 3));
    EXPECT_THAT((std::vector{at("A", 3, 1), at("A", 3, 3), at("A", 5, 3)}), ElementsAre(1, 2, 0));
    EXPECT_THAT((std::vector{at("albedo.R", 3, 3), at("albedo.R", 5, 3)}), ElementsAre(0, 0.5));
    EXPECT_FLOAT_EQ(at("position.Y", 3, 3), 0.5);
}

TEST_F(ShaderScene, OneShaderWritesThePagesAndAnotherReadsThem) {
    draw({{"ground.frag",
           "varying vec3 p; void main() { if (p.x > 5.0) discard; gl_FragData[0] = vec4(p.z / 8.0); "
           "gl_FragData[1] = vec4(0.75); }"},
          {"roof.frag",
           "#version 330\nuniform sampler2D under; out vec4 c; void main() { c = texelFetch(under, "
           "ivec2(gl_FragCoord.xy), 0); }"}},
         "[terrain.shader]\nfile = 'ground.frag'\ninputs = { p = 'position' }\noutputs = { 0 = 'albedo', 1 = "
         "'roughness' }\n"
         "[[volume]]\ntile_count = 1\ntile_size = 32\nstorage = 'exact'\n"
         "[[mesh]]\nfile = { generate = 'box', size = [6, 0.5, 4] }\nposition = [4, 0, 2]\n"
         "[mesh.shader]\nfile = 'roof.frag'\ntextures = { under = { ground = 'albedo' } }");
    EXPECT_THAT(lit(2, 1), is_rgba(0.1875, 0.1875, 0.1875, 0.75));
    EXPECT_THAT(lit(6, 1), is_rgba(0, 0, 0, 0));
}

}  // namespace
}  // namespace gt::test

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "device/program.hpp"
#include "gpu_fixture.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;

class UserShader : public OnGpu {
protected:
    Image run(const std::string& name, std::string_view text, const Scene& scene = flat_terrain()) {
        write_text(folder / name, text);
        return gpu().capture(with_shader(scene, folder / name));
    }

    std::string refusal(const std::string& name, std::string_view text) {
        try {
            run(name, text);
        } catch (const InputError& error) {
            return error.what();
        }
        return "accepted";
    }

    TempFolder folder;
};

TEST_F(UserShader, GlslReplacesOnePassAndLeavesTheOthers) {
    const Image frame = run("mine.glsl", R"(
        uniform vec3 origin;  // Café
        in vec3 v_offset;
        out vec4 result;
        void terrain_albedo() { result = vec4(origin + v_offset, 0.25); })");
    EXPECT_NEAR(value_at(frame, "albedo.R", 3, 5), 3.5, 1e-5);
    EXPECT_NEAR(value_at(frame, "albedo.B", 3, 5), 5.5, 1e-5);
    EXPECT_EQ(value_at(frame, "roughness", 3, 5), 0.25);
    EXPECT_GT(value_at(frame, "normal.Y", 3, 5), 0.99);
}

TEST_F(UserShader, HlslMayBeAnEffectFileAsWindowsSavesIt) {
    write_text(folder / "parts" / "half.fxh", "static const float Half = 0.5;\r\n");
    const Image frame = run("Mine.FX",
                            "\xEF\xBB\xBF#include \"parts\\half.fxh\"\r\n"
                            "texture Lower;\r\n"
                            "float Unused;\r\n"
                            "sampler2D info = sampler_state { Texture = (Lower); MipFilter = LINEAR; };\r\n"
                            "float4 terrain_albedo(float2 pixel : VPOS) : COLOR {\r\n"
                            "    return float4(pixel, Half * tex2D(info, pixel).a, 1);\r\n"
                            "}\r\n"
                            "technique T { pass P0 { PixelShader = compile ps_2_a terrain_albedo(); } }\r\n");
    EXPECT_EQ(value_at(frame, "albedo.R", 3, 5), 3);
    EXPECT_EQ(value_at(frame, "albedo.G", 3, 5), 5);
    EXPECT_EQ(value_at(frame, "albedo.B", 3, 5), 0.5);
}

TEST_F(UserShader, APassInAnIncludeIsRunWhateverTheCaseOfItsPath) {
    write_text(folder / "inc/K.fxh", "float4 terrain_albedo() : COLOR { return 0.125; }");
    write_text(folder / "inc/K.glsl", "out vec4 r; void terrain_albedo() { r = vec4(0.125); }");
    EXPECT_EQ(value_at(run("a.hlsl", R"(#include "INC/k.fxh")"), "albedo.G", 3, 5), 0.125);
    EXPECT_EQ(value_at(run("a.glsl", R"(#include "INC/k.glsl")"), "albedo.G", 3, 5), 0.125);
}

TEST_F(UserShader, HlslOutputsGoByTheirSemantics) {
    const Image frame = run("mine.hlsl", R"(
        struct Out { float4 occlusion : COLOR2; float4 normal : COLOR1; float4 albedo : COLOR0; };
        Out mesh_material() { Out o = { {1, 1, 1, 1}, {0, 0, 1, 0.75}, {0.5, 0, 0, 1} }; return o; })",
                            wall_on_landscape());
    EXPECT_EQ(value_at(frame, "albedo.R", 8, 8), 0.5);
    EXPECT_EQ(value_at(frame, "fade", 8, 8), 0.75);
}

TEST_F(UserShader, APageWritersColourReachesTheMesh) {
    const Image frame = run("mine.glsl", R"(
        layout(location = 0) out vec4 albedo;
        layout(location = 1) out vec4 normal;
        void page_writer() { albedo = vec4(0, 0, 1, 1); normal = vec4(0, 0, 1, 50); })",
                            wall_on_landscape());
    EXPECT_NEAR(value_at(frame, "albedo.B", 8, 10), 1, 1e-5);  // 55 up, and the pages say 50.
}

TEST_F(UserShader, CompileErrorsNameTheFileAndLine) {
    EXPECT_THAT(refusal("a.glsl", "out vec4 r;\n/* two\nlines */ void terrain_albedo() {\n r = oops;\n}"),
                HasSubstr("a.glsl:4: "));
    EXPECT_THAT(refusal("b.glsl", "#version 330\nout vec4 r;\nvoid terrain_albedo() { r = oops; }"),
                HasSubstr("b.glsl:3: "));
    EXPECT_THAT(refusal("c.hlsl", "\nfloat4 terrain_albedo() : COLOR {\n return oops;\n}"),
                HasSubstr("c.hlsl:3:"));
    EXPECT_THAT(refusal("d.hlsl", "float4 terrain_albedo() : COLOR {\n return 1 +;\n}"),
                HasSubstr("d.hlsl:2:"));
    write_text(folder / "part.fxh", "\n\nstatic float x = oops;\n");
    EXPECT_THAT(refusal("e.hlsl", "#include \"part.fxh\"\nfloat4 terrain_albedo() : COLOR { return x; }"),
                HasSubstr("part.fxh:3:"));
}

TEST_F(UserShader, MistakesInTheInterfaceAreNamed) {
    EXPECT_THAT(refusal("a.hlsl", "float transtion; float4 terrain_albedo() : COLOR { return transtion; }"),
                HasSubstr("the nearest is \"transition\""));
    EXPECT_THAT(
        refusal("b.glsl", "uniform vec3 extent; out vec4 r; void terrain_albedo() { r = extent.xyzz; }"),
        HasSubstr("it is a vector of 2"));
    EXPECT_THAT(refusal("c.hlsl", "float4 terrain_albedo(float4 n : NORMAL) : COLOR { return n; }"),
                HasSubstr("TEXCOORD0 to TEXCOORD4"));
    EXPECT_THAT(refusal("d.glsl", "in vec4 v_oops; out vec4 r; void terrain_albedo() { r = v_oops; }"),
                HasSubstr("v_oops"));
    EXPECT_THAT(refusal("e.txt", ""), HasSubstr(".hlsl"));
    EXPECT_THAT(refusal("f.hlsl", "float3 terrain_albedo() : COLOR { return 1; }"),
                HasSubstr("must write a float4"));
}

TEST_F(UserShader, TextThatNoCompilerCouldTakeIsRefused) {
    EXPECT_THAT(refusal("a.hlsl", std::string_view("\xFF\xFE"
                                                   "f\0l\0",
                                                   6)),
                HasSubstr("UTF-8"));
    EXPECT_THAT(refusal("b.hlsl", "float4 terrain_albedo() : COLOR {\nreturn " + std::string(100000, '(')),
                HasSubstr("b.hlsl:2: brackets"));
}

TEST_F(UserShader, OneThatWouldNeverRunIsRefused) {
    EXPECT_THAT(refusal("a.glsl", "void main() {}  // terrain_albedo()"), HasSubstr("no pass found"));
    EXPECT_THAT(refusal("b.glsl", "void mesh_material() {}"), HasSubstr("would never run"));
}

TEST(DriverLog, EachVendorsWordingBecomesFileAndLine) {
    EXPECT_EQ(gl::locate_messages("0:12(5): error: a\n", "f"), "f:12: error: a");
    EXPECT_EQ(gl::locate_messages("0(12) : error C1008: a\n", "f"), "f:12: error C1008: a");
    EXPECT_EQ(gl::locate_messages("ERROR: 0:12: a\nb\n", "f"), "f:12: a\nf: b");
}

}  // namespace
}  // namespace gt::test

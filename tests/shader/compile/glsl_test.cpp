#include <gmock/gmock.h>

#include <cstring>
#include <string>

#include "compiled.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Glsl, AnOldVersionKeepsItsOwnWords) {
    // Each of these names became a keyword or a function later.
    const auto module = compile_text(R"(uniform sampler2D texture; uniform float sample; uniform bool smooth;
        float round(float x) { return x; }
        void main() { gl_FragData[1] = texture2D(texture, gl_TexCoord[1].xy) * round(sample); })");
    EXPECT_EQ(module->api, Api::opengl);
    EXPECT_TRUE(module->driver_source.starts_with("#version 110\n"));
    EXPECT_TRUE(named(module->uniforms, "sample").used);
    EXPECT_FALSE(named(module->uniforms, "smooth").used);
    EXPECT_FALSE(named(module->inputs, "gl_TexCoord[0]").used);
    EXPECT_EQ(named(module->inputs, "gl_TexCoord[1]").span.first, 4U);
    EXPECT_FALSE(named(module->outputs, "gl_FragData[0]").used);
    EXPECT_EQ(named(module->outputs, "gl_FragData[1]").location, 1);
}

TEST(Glsl, WithNoVersionTakesTheFirstThatFits) {
    EXPECT_THAT(
        compile_text("precision mediump float; void main() { gl_FragColor = vec4(1.0); }")->driver_source,
        HasSubstr("#version 100"));
    EXPECT_THAT(compile_text("in vec4 a; out vec4 b; void main() { b = a; }")->driver_source,
                HasSubstr("#version 130"));
    EXPECT_THAT([] { compile_text("flat in vec4 a; out vec4 b;\n\nvoid main() { b = c; }"); },
                refuses("shader.frag:3: 'c'"));
}

TEST(Glsl, OutputsWithNoLocationFollowTheirDeclarations) {
    const auto module = compile_text(
        "#version 330\nout vec4 a; layout(location = 1) out vec4 b; out vec4 c; void main() { c = vec4(1); b "
        "= c; a = c; }");
    EXPECT_EQ(named(module->outputs, "a").location, 0);
    EXPECT_EQ(named(module->outputs, "c").location, 2);
}

TEST(Glsl, TakesBlocksAndStructsApart) {
    const auto module = compile_text(R"(#version 330
        struct Lamp { vec3 colour; float power; };
        uniform Lamps { mat3x2 turn; Lamp lamps[2]; } all;
        uniform vec2 shifts[2] = vec2[](vec2(1, 2), vec2(3, 4));
        uniform int which; out vec4 colour;
        void main() { colour = vec4(all.lamps[which].power); })");
    const UniformDeclaration turn = named(module->uniforms, "turn");
    EXPECT_EQ(std::pair(turn.rows, turn.columns), std::pair(2, 3));
    EXPECT_EQ(named(module->uniforms, "lamps[1].power").span.first, 6U + 4 + 3);
    EXPECT_TRUE(named(module->uniforms, "lamps[1].power").used);
    EXPECT_FALSE(named(module->uniforms, "lamps[1].colour").used);
    EXPECT_THAT(named(module->uniforms, "shifts").initial, ElementsAre(1, 2, 3, 4));
}

TEST(Glsl, AConstantMayHoldAnyBuiltInFunction) {
    const auto module = compile_text(
        "#version 120\nconst mat2 m = transpose(mat2(1, 2, 3, 4)); const int n = 2; uniform float "
        "w[n];\nvoid main() { gl_FragColor = vec4(m[0], w[0], w[1]); }");
    EXPECT_THAT(module->driver_source, HasSubstr("const mat2 m"));
}

TEST(Glsl, AFunctionOfAConstantKeepsItsLine) {
    for (const std::string version : {"120", "330"}) {
        const auto module = compile_text("#version " + version +
                                         "\nconst float pi = acos(-1.0);\nvoid main() {\n"
                                         "gl_FragColor = vec4(atan(1.0, pi)); }");
        EXPECT_THAT(places_of(*module, spv::OpExtInst), ElementsAre("shader.frag:2", "shader.frag:4"))
            << version;
    }
}

TEST(Glsl, TakesWhatDriversTake) {
    const auto reads = [](const std::string& text) {
        return places_of(*compile_text(text), spv::OpImageSampleImplicitLod);
    };
    EXPECT_THAT(reads("#version 330 core\nlayout(shared) uniform B { vec2 t; }; uniform sampler2D s;\nvoid "
                      "main() { gl_FragColor = texture2D(s, t); }"),
                ElementsAre("shader.frag:3"));
    EXPECT_THAT(reads("#version 120\n#extension GL_EXT_texture_array : enable\nuniform sampler2DArray "
                      "s;\nvoid main() { gl_FragColor = texture2DArray(s, vec3(0)); }"),
                ElementsAre("shader.frag:4"));
    EXPECT_THAT([] { compile_text("#version 120\nvoid main() {\n gl_FragColor = vec4(noise1(1.0)); }"); },
                refuses("shader.frag:3: we do not evaluate noise"));
}

constexpr const char* vulkan_text = R"(#version 450
    layout(set = 0, binding = 1) uniform texture2DArray layers; layout(set = 0, binding = 2) uniform sampler linear;
    layout(push_constant) uniform Push { float layer; } push; layout(constant_id = 3) const int taps = 4;
    layout(location = 2) noperspective in vec2 uv; layout(location = 0) out vec4 colour;
    void main() { colour = texture(sampler2DArray(layers, linear), vec3(uv, push.layer)) * taps; })";

TEST(Glsl, KnowsVulkansByWhatItUses) {
    const auto module = compile_text(vulkan_text);
    EXPECT_EQ(module->api, Api::vulkan);
    EXPECT_EQ(module->driver_source, "");
    EXPECT_EQ(named(module->textures, "layers").shape, TextureShape::array);
    EXPECT_TRUE(named(module->samplers, "linear").used);
    EXPECT_THAT(named(module->uniforms, "taps").initial, ElementsAre(4));
    EXPECT_EQ(named(module->inputs, "uv").interpolation, Interpolation::screen);
}

TEST(Spirv, IsReadBackAndRefusedWhenDamaged) {
    const std::vector<std::uint32_t> words = compile_text(vulkan_text)->spirv;
    std::string bytes(4 * words.size(), 0);
    std::memcpy(bytes.data(), words.data(), bytes.size());
    EXPECT_EQ(named(compile_text(bytes, "a.spv")->inputs, "uv").location, 2);
    EXPECT_THAT([&] { compile_text(bytes.substr(0, bytes.size() - 8), "a.spv"); },
                refuses("a.spv: invalid SPIR-V"));
    EXPECT_THAT([&] { compile_text("void main() {}", "a.spv"); }, refuses("a.spv: this is not SPIR-V"));
    const ShaderSource other{.file = "a.spv", .entry = "other", .texts = {{"a.spv", bytes}}};
    EXPECT_THAT([&] { compile_shader(other); }, refuses("no fragment entry point other; it has main"));
}

TEST(Sources, LinesAreTheUsersAfterPreludesAndIncludes) {
    for (const std::string version : {"120", "330"}) {
        const ShaderSource source{
            .file = "a/main.frag",
            .defines = {{"GAIN", "2.0"}},
            .include = {"lib"},
            .prelude = {"head.glsl"},
            .texts = {{"head.glsl", "#version " + version + "\nuniform float x;"},
                      {"lib/h\xC3\xA9.glsl",
                       "#pragma once\r/* \xC3\xA9\r */\rfloat half_of(float v) { return v / 2.0; }"},
                      {"a/main.frag",
                       "\xEF\xBB\xBF#include \"h\xC3\xA9.glsl\"\r\n#include <h\xC3\xA9.glsl>\r\nvoid main() "
                       "{\r\n  gl_FragColor = vec4(half_of(x) * GAIN);\r\n}"}}};
        const CompiledShader shader = compile_shader(source);
        EXPECT_THAT(places_of(*shader.pixel, spv::OpFDiv), ElementsAre("lib/h\xC3\xA9.glsl:4"));
        EXPECT_THAT(places_of(*shader.pixel, spv::OpFMul), ElementsAre("a/main.frag:4"));
        EXPECT_EQ(shader.files.size(), 3U);
        EXPECT_EQ(compile_text(shader.pixel->driver_source)->uniforms.size(), 1U);  // It stands alone.
    }
}

TEST(Sources, NamesWhatIsWrongWithAFile) {
    EXPECT_THAT([] { compile_text("\n#include \"gone.glsl\"\n"); },
                refuses("shader.frag:2: '#include' : there is no such file"));
    EXPECT_THAT([] { compile_text("#include \"shader.frag\"\n"); }, refuses("nested more than 32 deep"));
    EXPECT_THAT([] { compile_text(std::string("\xFF\xFEv\0o\0", 6)); }, refuses("UTF-16"));
    EXPECT_THAT([] { compile_text(""); }, refuses("shader.frag: "));
}

TEST(Sources, RefusesWhatWouldExhaustTheCompiler) {
    const auto shader = [](const std::string& value) {
        return "#version 330\n#define TWICE(x) (x + x)\nin float v; out float o;\nvoid main() { o = " +
               value + "; }";
    };
    std::string doubled = "v";
    for (int i = 0; i < 40; ++i) doubled.insert(0, "TWICE(") += ")";
    std::string sum = "v";
    for (int i = 0; i < 1900; ++i) sum += "+v";
    EXPECT_THAT([&] { compile_text(shader(doubled)); }, refuses("shader.frag:4: with its macros expanded"));
    EXPECT_THAT([&] { compile_text(shader(std::string(300, '(') + "v" + std::string(300, ')'))); },
                refuses("shader.frag:4: brackets are nested"));
    EXPECT_THAT([&] { compile_text(shader(sum + "+" + sum)); }, refuses("more than 2000 operators"));
    EXPECT_EQ(places_of(*compile_text(shader(sum)), spv::OpFAdd).size(), 1U);
    EXPECT_THAT(
        [] {
            compile_text(
                "#version 330\nuniform vec4 big[100000000]; out vec4 o; void main() { o = big[3]; }");
        },
        refuses("big holds more than"));
}

}  // namespace
}  // namespace gt::test

#include "random_program.hpp"

#include <fmt/format.h>

#include <string_view>

#include "core/files.hpp"
#include "random_statements.hpp"

namespace gt::trials {
namespace {

constexpr std::string_view glsl_head = R"(#define READ texture
#define BIAS texture
#define LEVEL textureLod
#define GRAD textureGrad
#define FETCH texelFetch
#define ATAN2 atan
#define MUL(a, b) ((a) * (b))
#define FRAG gl_FragCoord
#define LIST(type, a, b, c, d) type(a, b, c, d)
#define PAIR Pair
layout(binding = 0, std140) uniform Values { float gain; int count; bool flag; mat3 turn; vec4 table[4]; };
layout(binding = 1) uniform sampler2D map0;
layout(binding = 2) uniform sampler2D map1;
layout(binding = 3) uniform sampler2DArray layers;
layout(binding = 4) uniform sampler3D volume;
layout(binding = 5) uniform samplerCube cube;
layout(location = 0) in vec3 p;
layout(location = 1) in vec3 n;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
#define MAIN main()
)";

constexpr std::string_view hlsl_head = R"(#define vec2 float2
#define vec3 float3
#define vec4 float4
#define ivec2 int2
#define mat3 float3x3
#define mix lerp
#define fract frac
#define mod fmod
#define inversesqrt rsqrt
#define dFdx ddx
#define dFdy ddy
#define dFdxFine ddx_fine
#define dFdyCoarse ddy_coarse
#define READ(map, at) map.Sample(reader, at)
#define BIAS(map, at, bias) map.SampleBias(reader, at, bias)
#define LEVEL(map, at, level) map.SampleLevel(reader, at, level)
#define GRAD(map, at, dx, dy) map.SampleGrad(reader, at, dx, dy)
#define FETCH(map, at, level) map.Load(int3(at, level))
#define ATAN2 atan2
#define MUL mul
#define LIST(type, a, b, c, d) {a, b, c, d}
#define PAIR(a, b) {a, b}
cbuffer Values { float gain; int count; bool flag; float3x3 turn; float4 table[4]; };
Texture2D map0;
Texture2D map1;
Texture2DArray layers;
Texture3D volume;
TextureCube cube;
SamplerState reader;
#define MAIN main(float4 FRAG : SV_Position, float3 p : TEXCOORD0, float3 n : TEXCOORD1, float2 uv : TEXCOORD2, \
                  out float4 first : SV_Target0, out float4 second : SV_Target1)
)";

constexpr std::string_view common_head = R"(#define FINISH { \
    first = 0.5 * v4 + 0.25 * vec4(v3, a[1] + s.w); \
    second = 0.25 * vec4(f0 + v2.x, f1 + s.v.y + m[1].z, f2 + v2.y + float(b0), float((i0 + i1 + int(u0)) & 3)); \
    return; }
struct Pair { vec2 v; float w; };
float shaped(float x, float y) { if (x < 0.25) return x * y; return x - y; }
void trade(inout float x, out float y, float z) { y = x; x = z; }
void MAIN {
float f0 = uv.x, f1 = n.x, f2 = p.y * 0.25;
vec2 v2 = uv.yx;
vec3 v3 = n.zxy;
vec4 v4 = vec4(uv, n.xz);
mat3 m = turn;
int i0 = int(FRAG.x) / 4, i1 = int(FRAG.y) / 3;
uint u0 = uint(FRAG.x) + 64u * uint(FRAG.y);
bool b0 = n.x > 0.0;
float a[4] = LIST(float[4], uv.y, gain, n.z, 0.5);
Pair s = PAIR(uv, 0.75);
)";

constexpr std::string_view glsl_vertex = R"(
layout(binding = 6, std140) uniform Camera { mat4 to_clip; float swell; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 place;
layout(location = 0) out vec3 p;
layout(location = 1) out vec3 n;
layout(location = 2) out vec2 uv;
void main() {
    p = position + normal * swell * sin(position.x + position.z);
    n = normal;
    uv = place * (1.0 + swell);
    gl_Position = to_clip * vec4(p, 1.0);
}
)";

constexpr std::string_view hlsl_vertex = R"(cbuffer Camera { float4x4 to_clip; float swell; };
float4 main(float3 position : POSITION, float3 normal : NORMAL, float2 place : TEXCOORD0,
            out float3 p : TEXCOORD0, out float3 n : TEXCOORD1, out float2 uv : TEXCOORD2) : SV_Position {
    p = position + normal * swell * sin(position.x + position.z);
    n = normal;
    uv = place * (1.0 + swell);
    return mul(to_clip, float4(p, 1.0));
}
)";

std::string random_list(Dice& dice, int rows, int columns) {
    std::vector<std::string> parts;
    for (int row = 0; row < rows; ++row) {
        std::vector<double> numbers(static_cast<std::size_t>(columns));
        for (double& number : numbers) number = dice.between(-1, 1);
        parts.push_back(fmt::format("[{:.3f}]", fmt::join(numbers, ", ")));
    }
    return fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string random_textures(Dice& dice) {
    std::string text = "\n[terrain.shader.textures]\n";
    for (const auto& [name, slices] :
         {std::pair{"map0", 1}, {"map1", 1}, {"layers", 2}, {"volume", 4}, {"cube", 6}}) {
        const char* address = dice.one_of({"wrap", "wrap", "clamp", "mirror", "border"});
        const char* filter = dice.one_of({"trilinear", "trilinear", "trilinear", "bilinear", "point"});
        std::vector<std::string> parts;
        for (int slice = 0; slice < slices; ++slice) {
            const char* material = dice.one_of({"rock", "grass", "gravel", "sandstone"});
            parts.push_back(
                fmt::format(R"({{ generate = "{}", seed = {}, size = 16, address = "{}", filter = "{}" }})",
                            material, 1 + dice.below(99), address, filter));
        }
        text += fmt::format(fmt::runtime(slices == 1 ? "{} = {}\n" : "{} = [{}]\n"), name,
                            fmt::join(parts, ", "));
    }
    return text;
}

/// The first lines of a pixel stage in OpenGL ES's language, with any precisions.
std::string random_es_version(Dice& dice) {
    std::string text = "#version 320 es\n#define dFdxFine dFdx\n#define dFdyCoarse dFdy\n";
    text += fmt::format("precision {} float;\n", dice.one_of({"mediump", "mediump", "highp"}));
    text += fmt::format("precision {} int;\n", dice.one_of({"mediump", "highp", "highp", "highp"}));
    for (const char* sampler : {"2D", "2DArray", "3D", "Cube"})
        text += fmt::format("precision {} sampler{};\n", dice.one_of({"lowp", "mediump", "highp"}), sampler);
    return text;
}

}  // namespace

std::string random_view(Dice& dice, const RandomProgram& program, Dialect dialect) {
    const std::vector<int> size{32 + dice.below(2), 24 + dice.below(2)};
    const std::vector<double> eye{dice.between(0, 16), dice.between(7, 14), dice.between(14, 20)};
    std::string text = fmt::format(
        "format = 1\nspace = \"faf\"\n\n[camera]\nsize = [{}]\nposition = [{:.2f}]\n"
        "look_at = [8, 1, 8]\nfov_horizontal = 45\n",
        fmt::join(size, ", "), fmt::join(eye, ", "));
    text += fmt::format(
        "\n[terrain]\nheightmap = {{ generate = \"hills\", seed = {}, size = 9, features = 1 }}\n"
        "extent = 16\nheight_range = [0, 3]\n\n[terrain.shader]\nfile = \"{}\"\n",
        1 + dice.below(99), program.name + program.extension);
    if (dialect == Dialect::vulkan) text += "language = \"vulkan\"\n";
    return text;
}

namespace {

std::string random_scene(Dice& dice, const RandomProgram& program, Dialect dialect) {
    std::string text = random_view(dice, program, dialect);
    if (program.vertex.empty()) {
        text += "inputs = { p = \"position\", n = \"normal\", uv = \"uv\" }\n\n[terrain.shader.uniforms]\n";
    } else {
        text += fmt::format(
            "vertex = \"vertex-{}\"\n"
            "inputs = {{ position = \"position\", normal = \"normal\", place = \"uv\" }}\n\n"
            "[terrain.shader.uniforms]\nto_clip = \"$view_projection\"\nswell = {:.2f}\n",
            program.name + program.extension, dice.between(0, 0.5));
    }
    text += fmt::format("gain = {:.3f}\n", dice.between(-1, 1));
    text += fmt::format("count = {}\n", dice.below(9) - 2);
    text += fmt::format("flag = {}\n", dice.chance(0.5));
    text += fmt::format("turn = {}\n", random_list(dice, 3, 3));
    text += fmt::format("table = {}\n", random_list(dice, 4, 4));
    return text + random_textures(dice);
}

}  // namespace

std::filesystem::path RandomProgram::write(const std::filesystem::path& folder) const {
    write_text(folder / (name + extension), fmt::format("{}{}\n{}", head, fmt::join(lines, "\n"), tail));
    if (!vertex.empty()) write_text(folder / ("vertex-" + name + extension), vertex);
    if (!texture.empty()) write_file(folder / (name + ".dds"), texture);
    write_text(folder / (name + ".toml"), scene);
    return folder / (name + ".toml");
}

RandomProgram random_program(unsigned seed) {
    Dice dice(seed, 0);
    const Dialect dialect = dice.one_of({Dialect::opengl, Dialect::es, Dialect::vulkan, Dialect::hlsl});
    const bool hlsl = dialect == Dialect::hlsl;
    const bool es = dialect == Dialect::es;
    const std::string version = hlsl ? "" : es ? random_es_version(dice) : "#version 450\n";
    RandomProgram program{.name = fmt::format("program{}", seed),
                          .extension = hlsl ? ".hlsl" : ".glsl",
                          .head = fmt::format("{}{}{}", version, hlsl ? hlsl_head : glsl_head, common_head),
                          .tail = "FINISH\n}\n"};
    if (dice.chance(0.2))
        program.vertex = hlsl ? std::string(hlsl_vertex)
                              : fmt::format("#version {}{}", es ? "320 es" : "450", glsl_vertex);
    program.lines = random_statements(dice, hlsl);
    program.scene = random_scene(dice, program, dialect);
    return program;
}

}  // namespace gt::trials

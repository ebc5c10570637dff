#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <stdexcept>

#include "core/error.hpp"
#include "image/formats/dds_format.hpp"
#include "load/shader/bind.hpp"
#include "random_program.hpp"
#include "support/dice.hpp"

// One read of one texture: any language, shape, format and sampler state. The formats and states are those of
// the product's own tables, so a new row is tried with no change here, or stops the trial until it is.
namespace gt::trials {
namespace {

std::vector<std::uint32_t> readable_formats() {
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t number = 1; number < 256; ++number) {
        try {
            dds::dxgi_format(number);
            numbers.push_back(number);
        } catch (const InputError&) {
            continue;
        }
    }
    return numbers;
}

template <class Words>
std::string any_word(Dice& dice, const Words& words) {
    return fmt::format("'{}'",
                       words[static_cast<std::size_t>(dice.below(static_cast<int>(std::size(words))))]);
}

struct ShapeWords {
    TextureShape shape;
    std::string_view glsl, hlsl;
    std::string_view at, gradient, texel, offset;  // Empty where it has no such read.
    std::uint32_t slices;
};

constexpr auto shapes = std::to_array<ShapeWords>({
    {TextureShape::flat, "2D", "2D", "q.xy", "g.xy", "t.xy", "ivec2(1, -2)", 1},
    {TextureShape::array, "2DArray", "2DArray", "vec3(q.xy, uv.x * 4.0 - 0.5)", "g.xy", "ivec3(t.xy, 1)",
     "ivec2(-1, 2)", 3},
    {TextureShape::volume, "3D", "3D", "q", "g", "t", "ivec3(1, 0, -1)", 4},
    {TextureShape::cube, "Cube", "Cube", "d", "g", "", "", 6},
    {TextureShape::cube_array, "CubeArray", "CubeArray", "vec4(d, uv.y * 2.0)", "g", "", "", 12},
});

bool is_integer(const dds::Format& format) {
    return format.coding == dds::Coding::integer || format.coding == dds::Coding::signed_integer;
}

/// Random bits, but floats stay under 2, and integers within what a float holds.
Bytes random_texel(Dice& dice, const dds::Format& format) {
    Bytes bytes(static_cast<std::size_t>(format.bytes));
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(dice.below(256));
    const auto set = [&](int bit, bool on) {
        std::uint8_t& byte = bytes[static_cast<std::size_t>(bit / 8)];
        byte = static_cast<std::uint8_t>((byte & ~(1 << bit % 8)) | (on ? 1 << bit % 8 : 0));
    };
    if (format.coding == dds::Coding::shared_exponent) set(31, false);
    for (const auto& [shift, bits] : format.fields) {
        for (int bit = 23; is_integer(format) && bit < bits; ++bit) set(shift + bit, false);
        if (format.coding != dds::Coding::floating || bits == 0) continue;
        const int exponent = shift + bits - (bits < 16 ? 1 : 2);
        for (int i = 0; i < (bits == 32 ? 6 : 3); ++i) set(exponent - i, i > 0);
    }
    return bytes;
}

Bytes random_dds(Dice& dice, std::uint32_t number, const ShapeWords& shape, std::uint32_t side) {
    const bool cube = shape.shape == TextureShape::cube || shape.shape == TextureShape::cube_array;
    const bool volume = shape.shape == TextureShape::volume;
    const dds::Format format = dds::dxgi_format(number);
    const dds::Header header{.flags = 0x21007,
                             .height = side,
                             .width = side,
                             .depth = volume ? shape.slices : 0,
                             .levels = dice.one_of({1U, 3U}),
                             .format = {.flags = dds::has_four_cc, .four_cc = dds::four_cc("DX10")}};
    const dds::Dx10Header extension{number, volume ? 4U : 3U, cube ? 4U : 0U,
                                    volume ? 1 : shape.slices / (cube ? 6 : 1)};
    Bytes bytes(sizeof header + sizeof extension);
    std::memcpy(bytes.data(), &header, sizeof header);
    std::memcpy(&bytes[sizeof header], &extension, sizeof extension);
    for (std::uint32_t level = 0; level < header.levels; ++level) {
        const auto size = static_cast<int>(side >> level);
        const std::size_t end = bytes.size() + dds::stored_bytes(format, {size, size}) *
                                                   (volume ? shape.slices >> level : shape.slices);
        while (bytes.size() < end) std::ranges::copy(random_texel(dice, format), std::back_inserter(bytes));
    }
    return bytes;
}

std::string random_state(Dice& dice, bool integer) {
    const int anisotropy = integer ? 1 : dice.one_of({1, 1, 2, 16});
    const std::map<std::string_view, std::function<std::string()>> values{
        {"address",
         [&] {
             return fmt::format(
                 "[{}]", fmt::join(std::array{any_word(dice, address_words), any_word(dice, address_words),
                                              any_word(dice, address_words)},
                                   ", "));
         }},
        {"filter", [&] { return integer ? "'point'" : any_word(dice, filter_words); }},
        {"magnify", [&] { return integer ? "'point'" : any_word(dice, magnify_words); }},
        {"compare", [&] { return any_word(dice, comparison_names); }},
        {"anisotropy", [&] { return std::to_string(anisotropy); }},
        {"mips",
         [&] {
             return dice.one_of({"true", "false"});
         }},
        {"seamless",
         [&] {
             return dice.one_of({"true", "false"});
         }},
        {"fixed_point",
         [&] {
             return dice.one_of({"true", "false"});
         }},
        {"bias", [&] { return fmt::format("{:.2f}", dice.between(-1.5, 1.5)); }},
        {"min_lod", [&] { return fmt::format("{:.2f}", dice.between(0, 1.2)); }},
        {"max_lod", [&] { return fmt::format("{:.2f}", dice.between(1.2, 4)); }},
        {"border",
         [&] {
             return integer ? "[1, 0, 1, 1]" : dice.one_of({"[1, 0.5, 0.25, 0.75]", "[0, 0, 0, 1]"});
         }},
        {"swizzle",
         [&] {
             return dice.one_of({"'bgra'", "'rrrg'", "'abgr'"});
         }},
    };
    std::string text;
    for (const std::string_view key : sampler_keys) {
        if (!values.contains(key))
            throw std::logic_error(fmt::format("the random reads know no value for {}", key));
        // Mesa 22's llvmpipe crashes on a biased anisotropic read through two different filters.
        if (key == "magnify" && anisotropy > 1) continue;
        if (dice.chance(key == "address" || key == "filter" ? 1 : 0.3))
            text += fmt::format(", {} = {}", key, values.at(key)());
    }
    return text;
}

struct ReadForm {
    std::string_view glsl, hlsl;
    std::string_view ShapeWords::*needs = &ShapeWords::at;
    bool filters = true;
};

// {0} is the coordinate, {1} a gradient, {2} a texel and {3} an offset.
constexpr auto read_forms = std::to_array<ReadForm>({
    {"texture(map, {0})", "map.Sample(reader, {0})"},
    {"texture(map, {0}, 0.7)", "map.SampleBias(reader, {0}, 0.7)"},
    {"textureLod(map, {0}, uv.x * 3.0)", "map.SampleLevel(reader, {0}, uv.x * 3.0)"},
    {"textureGrad(map, {0}, {1}, {1} * 0.3)", "map.SampleGrad(reader, {0}, {1}, {1} * 0.3)"},
    {"textureOffset(map, {0}, {3})", "map.Sample(reader, {0}, {3})", &ShapeWords::offset},
    {"texelFetch(map, {2}, 0)", "map.Load(LOAD({2}))", &ShapeWords::texel, false},
});

constexpr std::string_view coordinates =
    R"(vec3 q = vec3(uv, uv.x - uv.y) * {0:.2f} - 0.37, d = vec3(uv * 6.0 - 3.0, {1:.1f});
vec3 g = vec3(0.11, 0.05, 0.02);
ivec3 t = ivec3(vec3(uv, uv.x) * 3.9);
)";

std::string random_shader(Dice& dice, Dialect dialect, const ShapeWords& shape, const dds::Format& format) {
    const bool hlsl = dialect == Dialect::hlsl;
    const std::string_view kind = format.coding == dds::Coding::integer          ? "u"
                                  : format.coding == dds::Coding::signed_integer ? "i"
                                                                                 : "";
    ReadForm form;
    do {
        form = read_forms[static_cast<std::size_t>(dice.below(read_forms.size()))];
    } while ((shape.*form.needs).empty() || (hlsl && !kind.empty() && form.filters));
    std::string read = fmt::format(fmt::runtime(hlsl ? form.hlsl : form.glsl), shape.at, shape.gradient,
                                   shape.texel, shape.offset);
    std::string sampler = fmt::format("{}sampler{}", kind, shape.glsl);
    if (!hlsl && shape.shape != TextureShape::volume && dice.chance(0.15))
        read = fmt::format("textureGather(map, {}, 1)", shape.at);
    if (!hlsl && shape.shape == TextureShape::flat && format.name.starts_with('D')) {
        sampler += "Shadow";
        read = "texture(map, vec3(q.xy, uv.y * 1.4 - 0.2))";
    }
    const double scale = dice.one_of({0.8, 2.3, 7.1});
    const std::string body =
        fmt::format(coordinates, scale, dice.one_of({-1.0, 1.0})) +
        fmt::format("o = vec4({}) * {:e};\n}}\n", read,
                    kind.empty() ? 1 : std::ldexp(1.0, -std::min(format.fields[0].bits, 23)));
    if (hlsl) {
        return fmt::format(
            "#define vec3 float3\n#define vec4 float4\n#define ivec2 int2\n#define ivec3 int3\n#define "
            "LOAD(t) int{}(t, 0)\n"
            "Texture{}<{}4> map;\nSamplerState reader;\nvoid main(float2 uv : TEXCOORD0, out float4 o : "
            "SV_Target0) {{\n{}",
            shape.shape == TextureShape::flat ? 3 : 4, shape.hlsl,
            kind.empty()  ? "float"
            : kind == "u" ? "uint"
                          : "int",
            body);
    }
    const bool es = dialect == Dialect::es;
    const char* precision = !es ? "" : dice.chance(0.3) ? "mediump" : "highp";
    return fmt::format(
        "#version {}\nlayout(binding = 0) uniform {} {} map;\nlayout(location = 0) in vec2 uv;\n"
        "layout(location = 0) out vec4 o;\nvoid main() {{\n{}",
        es ? fmt::format("320 es\nprecision {} float;\nprecision highp int;", precision) : "450",
        !es            ? ""
        : kind.empty() ? dice.one_of({"lowp", "mediump", "highp"})
                       : "highp",
        sampler, body);
}

}  // namespace

RandomProgram random_read(unsigned seed) {
    static const std::vector<std::uint32_t> formats = readable_formats();
    Dice dice(seed, 1);
    const std::uint32_t number = formats[seed % formats.size()];
    const dds::Format format = dds::dxgi_format(number);
    const bool integer = is_integer(format);
    const Dialect dialect = dice.one_of({Dialect::opengl, Dialect::es, Dialect::vulkan, Dialect::hlsl});
    // HLSL can only load from an integer texture, which rules cubes out.
    const ShapeWords& shape =
        shapes[static_cast<std::size_t>(dice.below(integer && dialect == Dialect::hlsl ? 3 : shapes.size()))];

    RandomProgram program{.name = fmt::format("read{}", seed),
                          .extension = dialect == Dialect::hlsl ? ".hlsl" : ".glsl"};
    program.head = random_shader(dice, dialect, shape, format);
    program.texture = random_dds(dice, number, shape, dice.one_of({4U, 8U, 12U}));
    program.scene = random_view(dice, program, dialect);
    program.scene += fmt::format("inputs = {{ uv = 'uv' }}\n# {}\ntextures.map = {{ file = '{}.dds'{} }}\n",
                                 format.name, program.name, random_state(dice, integer));
    return program;
}

}  // namespace gt::trials

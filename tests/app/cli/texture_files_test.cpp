// A shader reads a DDS as a GPU does.
#include "app/cli/shader_program_test.hpp"
#include "image/formats/dds_format.hpp"
#include "image/formats/little_endian.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

constexpr std::uint32_t rgba8_srgb = 29;
constexpr std::uint32_t r8 = 61;
constexpr std::uint32_t r8_uint = 62;

class TextureFiles : public ShaderProgramTest {
protected:
    /// Runs of texels, each a count and a code.
    using Runs = std::vector<std::pair<std::size_t, std::uint8_t>>;

    void write_dds(dds::Header header, const dds::Dx10Header& extension, const Runs& runs) const {
        header.format = {.flags = dds::has_four_cc, .four_cc = dds::four_cc("DX10")};
        Bytes bytes(148);
        store_le(bytes.data(), header);
        store_le(&bytes[128], extension);
        for (const auto& [count, code] : runs) bytes.insert(bytes.end(), count, code);
        write_file(path("t.dds"), bytes);
    }

    void read(const std::string& sampler, const std::string& value, const std::string& keys = "") const {
        write_shader("uniform " + sampler + " t;\nvoid main() { o = vec4(" + value + "); }");
        write_scene("[terrain.shader.textures.t]\nfile = 't.dds'\n" + keys);
    }
};

TEST_F(TextureFiles, AnSrgbFormatIsDecodedUnlessTheSceneSaysNot) {
    write_dds({.height = 1, .width = 1}, {.format = rgba8_srgb}, {{4, 128}});
    read("sampler2D", "texture(t, uv)");
    EXPECT_NEAR(colour()[0], 0.21586, 1e-5);
    expect_the_device_to_agree();
    read("sampler2D", "texture(t, uv)", "srgb = false");
    EXPECT_NEAR(colour()[0], 128 / 255.0, 1e-6);
}

TEST_F(TextureFiles, AChainEndsWhereItsFileDoes) {
    const std::string value = "textureLod(t, vec2(0.1), 3.0).r, textureQueryLevels(t), textureSize(t, 1)";
    write_dds({.height = 8, .width = 8, .levels = 2}, {.format = r8}, {{64, 0}, {1, 255}, {15, 0}});
    read("sampler2D", value, "filter = 'point'");
    EXPECT_THAT(colour(), ElementsAre(1, 2, 4, 4));
    expect_the_device_to_agree();
    read("sampler2D", value, "complete_mips = true");
    EXPECT_THAT(colour(), ElementsAre(FloatNear(16 / 255.0F, 1e-6F), 4, 4, 4));
    read("sampler2D", value, "mips = false");
    EXPECT_THAT(colour(), ElementsAre(0, 2, 4, 4));
    expect_the_device_to_agree();
}

TEST_F(TextureFiles, ArraysAndVolumesHoldTheirLevelsInDifferentOrders) {
    const Runs runs{{4, 0}, {1, 255}, {3, 51}, {1, 102}, {1, 153}};
    write_dds({.height = 2, .width = 2, .levels = 2}, {.format = r8, .array_size = 2}, runs);
    read("sampler2DArray", "textureLod(t, vec3(uv, 0), 1.0).r, textureLod(t, vec3(uv, 1), 1.0).r, 0, 0");
    EXPECT_THAT(colour(), ElementsAre(1, 0.6F, 0, 0));
    expect_the_device_to_agree();

    write_dds({.height = 2, .width = 2, .depth = 2, .levels = 2}, {.format = r8, .dimension = 4}, runs);
    read("sampler3D",
         "texelFetch(t, ivec3(0, 0, 1), 0).r, textureLod(t, uv.xyx, 1.0).r, textureQueryLevels(t), 0");
    EXPECT_THAT(colour(), ElementsAre(1, 0.4F, 2, 0));
    expect_the_device_to_agree();
    read("sampler2D", "texture(t, uv)");
    EXPECT_THAT(run({"lint", "s.toml"}), exits_with(2, "is a volume texture"));
}

TEST_F(TextureFiles, ACubeIsFilteredAcrossItsEdgesOnlyIfSeamless) {
    write_dds({.height = 2, .width = 2}, {.format = r8, .flags = 4},
              {{4, 0}, {4, 51}, {4, 102}, {4, 153}, {4, 204}, {4, 255}});
    // On the last line of +x, where half of a seamless read comes from +y.
    const std::string value =
        "texture(t, vec3(0, -1, 0)).r, texture(t, vec3(1, 0.9999, 0)).r, texture(t, vec3(4.0 * uv - 2.0, "
        "1)).r, 0";
    read("samplerCube", value);
    EXPECT_THAT(colour(), ElementsAre(0.6F, FloatNear(0.2F, 1e-3F), testing::_, 0));
    expect_the_device_to_agree();
    read("samplerCube", value, "seamless = false\naddress = 'clamp'");
    EXPECT_THAT(colour(), ElementsAre(0.6F, 0, testing::_, 0));
    expect_the_device_to_agree();
}

TEST_F(TextureFiles, ALayerThatATranslatorTruncatesIsDiagnosed) {
    if (GT_HAS_GPU == 0) GTEST_SKIP() << "it captures";
    write_dds({.height = 1, .width = 1}, {.format = r8, .array_size = 3}, {{1, 0}, {1, 100}, {1, 200}});
    read("sampler2DArray", "texture(t, vec3(uv, floor(2.0 * uv.x)))");
    ASSERT_THAT(run({"capture", "s.toml", "--out", "c"}), exits_with(0));
    read("sampler2DArray", "texture(t, vec3(uv, 2.0 * uv.x))");
    EXPECT_THAT(run({"diagnose", "s.toml", "--capture", "c/s.exr"}),
                exits_with(1, "is read with its layer rounded down"));
}

TEST_F(TextureFiles, IntegersWithALinearFilterAreAFinding) {
    write_dds({.height = 1, .width = 1}, {.format = r8_uint}, {{1, 3}});
    read("usampler2D", "texelFetch(t, ivec2(0), 0)");
    EXPECT_THAT(run({"lint", "s.toml"}), exits_with(0));
    read("usampler2D", "texelFetch(t, ivec2(0), 0)", "filter = 'bilinear'");
    EXPECT_THAT(run({"lint", "s.toml"}), exits_with(1, "incomplete-texture: a.frag:4"));
}

}  // namespace
}  // namespace gt::test

#include "image/read.hpp"
#include "image/raw.hpp"

#include <libdeflate.h>
#include <stb/stb_image_write.h>

#include <algorithm>

#include "core/math/pcg3d.hpp"
#include "image/formats/dds_format.hpp"
#include "image/formats/little_endian.hpp"
#include "image/texels/bptc.hpp"
#include "image/write.hpp"
#include "support/images.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;

Bytes bytes_of(std::string_view text) { return {text.begin(), text.end()}; }

/// An RGB swirl as "jpg", "bmp", "tga" (run-length coded) or "raw.tga".
Bytes written_by_stb(const std::string& kind, int width = 17, int height = 9) {
    Bytes pixels;
    for (int i = 0; i < width * height * 3; ++i) {
        const int row = i / 3 / width;
        pixels.push_back(static_cast<std::uint8_t>(std::lround(255 * swirl(i / 3 % width, row, i % 3))));
    }
    Bytes out;
    const auto append = [](void* to, void* data, int size) {
        std::copy_n(static_cast<std::uint8_t*>(data), size, std::back_inserter(*static_cast<Bytes*>(to)));
    };
    stbi_write_tga_with_rle = kind == "tga" ? 1 : 0;
    if (kind == "jpg") stbi_write_jpg_to_func(append, &out, width, height, 3, pixels.data(), 100);
    if (kind == "bmp") stbi_write_bmp_to_func(append, &out, width, height, 3, pixels.data());
    if (kind.ends_with("tga")) stbi_write_tga_to_func(append, &out, width, height, 3, pixels.data());
    return out;
}

Texels with_mips(TexelFormat format) {
    Texels texels{format, {}, {}};
    for (int width = 6, height = 5; width > 0; width /= 2, height /= 2) {
        std::vector<Texel> values(static_cast<std::size_t>(width) * height, {0.2, 0.1 * width, 0.9, 1});
        values[0] = {1, 0, 0.5, 0.6};
        texels.levels.push_back({width, height, texels.bytes.size()});
        std::ranges::copy(encode_texels(format, width, height, values).bytes,
                          std::back_inserter(texels.bytes));
    }
    return texels;
}

Bytes dx10_file(std::uint32_t format, const Bytes& pixel, dds::Dx10Header extension = {}) {
    Bytes bytes(148);
    extension.format = format;
    store_le(
        bytes.data(),
        dds::Header{
            .height = 1, .width = 1, .format = {.flags = dds::has_four_cc, .four_cc = dds::four_cc("DX10")}});
    store_le(&bytes[128], extension);
    bytes.insert(bytes.end(), pixel.begin(), pixel.end());
    return bytes;
}

double largest_gap_to_swirl(const Image& image) {
    const Image expected = swirl_image(image.width, image.height);
    double gap = 0;
    for (const Channel& channel : expected.channels) {
        for (std::size_t i = 0; i < image.pixels(); ++i) {
            gap = std::max<double>(gap, std::abs(image.find(channel.name)->values[i] - channel.values[i]));
        }
    }
    return gap;
}

TEST(ReadImage, EveryFormatGivesItsValuesPrecisionAndCurve) {
    const Image image = swirl_image(17, 9);
    struct Case {
        std::string name;
        Bytes bytes;
        double error;
        int bits;
        Transfer transfer;
    };
    const double byte = 0.5001 / 255;
    for (const Case& c :
         {Case{"png", encode_png(image), byte, 8, Transfer::srgb},
          {"16.png", encode_png(image, 16), 0.51 / 65535, 16, Transfer::srgb},
          {"bmp", written_by_stb("bmp"), byte, 8, Transfer::srgb},
          {"TGA", written_by_stb("tga"), byte, 8, Transfer::srgb},
          {"raw.tga", written_by_stb("raw.tga"), byte, 8, Transfer::srgb},
          {"jpg", written_by_stb("jpg"), 4.0 / 255, 8, Transfer::srgb},  // Rounded as YCbCr and as DCT.
          {"exr", encode_exr(image), 0, 23, Transfer::linear},
          {"half.exr", encode_exr(image, {true}), 0x1p-12, 10, Transfer::linear},
          {"piz.exr", encode_exr(image, {true, ExrCompression::piz}), 0x1p-12, 10, Transfer::linear}}) {
        SCOPED_TRACE(c.name);
        const Image read = decode_image(c.bytes, "a." + c.name);
        ASSERT_EQ(read.channels.size(), 3);
        EXPECT_LE(largest_gap_to_swirl(read), c.error);
        EXPECT_EQ(read.channels[0].precision.bits, c.bits);
        EXPECT_EQ(read.channels[0].transfer, c.transfer);
    }
}

TEST(ReadImage, AFileCutAtAnyByteIsRefused) {
    const Image image = swirl_image(9, 18);
    const std::map<std::string, Bytes> files{{"a.png", encode_png(image)},
                                             {"a.exr", encode_exr(image, {true})},
                                             {"piz.exr", encode_exr(image, {true, ExrCompression::piz})},
                                             {"a.dds", encode_dds(with_mips(TexelFormat::bc3), true)},
                                             {"a.jpg", written_by_stb("jpg")},
                                             {"a.bmp", written_by_stb("bmp")},
                                             {"a.tga", written_by_stb("tga")},
                                             {"raw.tga", written_by_stb("raw.tga")}};
    for (const auto& file : files) {
        for (std::size_t size = 0; size < file.second.size(); ++size) {
            ASSERT_THAT(
                [&] {
                    decode_image({file.second.data(), size}, file.first);
                },
                refuses(file.first + ": "))
                << size << " bytes";
        }
    }
}

TEST(ReadImage, AHeaderThatLiesAboutItsSizeIsRefused) {
    const auto expect_refused = [](const Bytes& bytes, const std::string& name) {
        EXPECT_THAT([&] { decode_image(bytes, name); }, refuses("its header is wrong")) << name;
    };
    Bytes png = encode_png(swirl_image());
    for (const int at : {16, 20}) store_le(&png[at], std::array<std::uint8_t, 4>{0, 0, 0x40, 0});
    store_le(&png[29], libdeflate_crc32(0, &png[12], 17));
    std::reverse(&png[29], &png[33]);
    expect_refused(png, "a.png");

    Bytes dds = dx10_file(2, Bytes(16));
    store_le(&dds[12], std::array<std::uint32_t, 2>{16384, 16384});
    expect_refused(dds, "a.dds");
    store_le(&dds[12], std::uint32_t{0xFFFFFFFF});
    EXPECT_THAT([&] { decode_image(dds, "a.dds"); }, refuses("each side must be 1 to 16384"));

    Bytes tga = written_by_stb("tga");
    store_le(&tga[12], std::array<std::uint16_t, 2>{16384, 16384});
    expect_refused(tga, "a.tga");

    Bytes bmp = written_by_stb("bmp");
    store_le(&bmp[18], std::array<std::int32_t, 2>{16384, -16384});
    expect_refused(bmp, "a.bmp");

    Bytes jpeg = written_by_stb("jpg");
    store_le(&std::ranges::search(jpeg, bytes_of("\xFF\xC0"))[5],
             std::array<std::uint8_t, 4>{0x40, 0, 0x40, 0});
    expect_refused(jpeg, "a.jpg");

    Image labelled = swirl_image();
    labelled.attributes["note"] = "text";
    Bytes exr = encode_exr(labelled);
    store_le(std::ranges::search(exr, bytes_of("string")).data() + 7, std::int32_t{2'000'000'000});
    expect_refused(exr, "a.exr");
}

TEST(ReadImage, WhatIsNotAnImageIsNamed) {
    const auto reading = [](std::string_view text) { return [=] { decode_image(bytes_of(text), "a.png"); }; };
    EXPECT_THAT(reading(""), refuses("a.png: the file is empty"));
    EXPECT_THAT(reading("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"),
                refuses("git lfs pull"));
    EXPECT_THAT(reading("#?RADIANCE\n"), refuses("Radiance HDR is not supported"));
    EXPECT_THAT(reading("<html>404</html>"), refuses("not an image"));
}

TEST(ReadImage, AFlippedBitInAPngIsRefused) {
    Bytes png = encode_png(swirl_image());
    png[png.size() / 2] ^= 1U;
    EXPECT_THAT([&] { decode_image(png, "a.png"); }, refuses("PNG"));
}

TEST(Tga, MayRunRightToLeft) {
    const Bytes tga{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 16, 255, 0, 0, 0, 0, 255};
    EXPECT_THAT(texel_at(decode_texels(tga, "a.tga"), 0, 0, 0), ElementsAre(1, 0, 0, 1));
}

TEST(Dds, EveryFormatKeepsItsMipsBitForBit) {
    for (int format = 0; format <= static_cast<int>(TexelFormat::bc5); ++format) {
        for (const bool srgb : {false, true}) {
            const Texels written = with_mips(static_cast<TexelFormat>(format));
            const Texels read = decode_texels(encode_dds(written, srgb), "a.dds");
            EXPECT_EQ(read.format, written.format);
            EXPECT_EQ(read.bytes, written.bytes);
            ASSERT_EQ(read.levels.size(), 3);
            EXPECT_EQ(read.levels[2].offset, written.levels[2].offset);
        }
    }
}

TEST(Dds, PackedPixelsDecodeToWorkedValues) {
    const auto texel = [](std::uint32_t format, std::uint32_t bits) {
        Bytes pixel(4);
        store_le(pixel.data(), bits);
        return texel_at(decode_texels(dx10_file(format, pixel), "a.dds"), 0, 0, 0);
    };
    EXPECT_THAT(texel(24, 1023U | (341U << 10U) | (1U << 30U)), ElementsAre(1, 1.0F / 3, 0, 1.0F / 3));
    EXPECT_THAT(texel(26, 0x3C0U | (0x420U << 11U) | (0x1C0U << 22U)), ElementsAre(1, 3, 0.5, 1));
    EXPECT_THAT(texel(67, 256U | (128U << 9U) | (17U << 27U)), ElementsAre(2, 1, 0, 1));
    EXPECT_THAT(texel(34, 0xC0003800), ElementsAre(0.5, -2, 0, 1));
    EXPECT_THAT(texel(31, 0x007F8180), ElementsAre(-1, -1, 1, 0));
    EXPECT_THAT(texel(25, 1000 | 20 << 10 | 300 << 20 | 2U << 30), ElementsAre(1000, 20, 300, 2));
    EXPECT_THAT(texel(38, 0xFFFE7FFF), ElementsAre(32767, -2, 0, 1));
    EXPECT_THAT(texel(88, 0x000000FF), ElementsAre(0, 0, 1, 1));
}

TEST(Dds, TenBitRedIsInTheLowBitsWhicheverWayItsMasksAre) {
    for (const auto& [red, blue] : {std::pair{0x3FFU, 0x3FF00000U}, std::pair{0x3FF00000U, 0x3FFU}}) {
        Bytes bytes(132);
        const dds::PixelFormat format{.flags = dds::has_rgb, .bits = 32, .masks = {red, 0xFFC00, blue, 0}};
        store_le(bytes.data(), dds::Header{.height = 1, .width = 1, .format = format});
        store_le(&bytes[128], 0x3FFU);
        EXPECT_THAT(texel_at(decode_texels(bytes, "a"), 0, 0, 0), ElementsAre(1, 0, 0, 1));
    }
}

TEST(Dds, WhatWeDoNotReadIsRefusedByName) {
    const auto reading = [](const Bytes& bytes) { return [=] { decode_image(bytes, "a.dds"); }; };
    EXPECT_THAT(reading(dx10_file(100, Bytes(16))), refuses("DXGI format 100"));
    EXPECT_THAT(reading(dx10_file(42, {1, 0, 0, 1})), refuses("16777217"));
    EXPECT_THAT(reading(dx10_file(28, Bytes(8), {.array_size = ~0U})), refuses("the limits are"));
    EXPECT_THAT(reading(dx10_file(28, Bytes(24), {.flags = 4})), refuses("cube map"));
    EXPECT_THAT(reading(dx10_file(28, Bytes(8), {.array_size = 2})), refuses("texture array"));
    Bytes too_many_mips = dx10_file(28, Bytes(400));
    too_many_mips[28] = 40;
    EXPECT_THAT(reading(too_many_mips), refuses("40 mip levels"));
}

// The checksum is of Mesa 22.3.6's decoding of the same blocks, which reach every mode and partition.
TEST(Bc7, MatchesAnotherDecoderOnRandomBlocks) {
    std::uint32_t checksum = 0;
    for (std::uint32_t n = 0; n < 8192; ++n) {
        std::array<std::uint8_t, 16> block{};
        for (std::uint32_t i = 0; i < 16; ++i) block[i] = static_cast<std::uint8_t>(pcg3d({n, i, 7})[0]);
        block[0] = static_cast<std::uint8_t>((block[0] | 1U) << (n % 8));
        const auto texels = decode_bc7(block.data());
        checksum = libdeflate_crc32(checksum, texels.data(), sizeof texels);
    }
    EXPECT_EQ(checksum, 0x41AC006AU);
}

// These checksums are Mesa 22.3.6's too.
TEST(Bc6h, MatchesAnotherDecoderOnRandomBlocks) {
    for (const bool is_signed : {false, true}) {
        std::uint32_t checksum = 0;
        for (std::uint32_t n = 0; n < 8192; ++n) {
            std::array<std::uint8_t, 16> block{};
            for (std::uint32_t i = 0; i < 16; ++i) block[i] = static_cast<std::uint8_t>(pcg3d({n, i, 6})[0]);
            const auto texels = decode_bc6h(block.data(), is_signed);
            checksum = libdeflate_crc32(checksum, texels.data(), sizeof texels);
        }
        EXPECT_EQ(checksum, is_signed ? 0xB9235CF3U : 0x0C7C829DU);
    }
}

TEST(R16, IsSquareAndLittleEndianUnlessAWidthIsGiven) {
    const TempFolder folder;
    write_file(folder / "a.r16", Bytes{0, 0, 1, 0, 0, 1, 255, 255});
    EXPECT_EQ(texel_at(read_raw(folder / "a.r16"), 0, 0, 1)[0], 256 / 65535.0);
    EXPECT_EQ(texel_at(read_raw(folder / "a.r16", {4}), 0, 3, 0)[0], 1);
    EXPECT_THAT([&] { read_raw(folder / "a.r16", {3}); }, refuses("8 bytes are not whole rows"));
}

}  // namespace
}  // namespace gt::test

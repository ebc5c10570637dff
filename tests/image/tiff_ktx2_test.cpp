#include <libdeflate.h>
#include <tiffio.h>
#include <zstd.h>

#include <algorithm>

#include "core/files.hpp"
#include "image/formats/little_endian.hpp"
#include "image/read.hpp"
#include "support/folders.hpp"
#include "support/images.hpp"

namespace gt::test {
namespace {

struct TiffForm {
    const char* mode = "w";  // b is big-endian, and 8 BigTIFF.
    int compression = COMPRESSION_NONE;
    int channels = 1;
    bool tiled = false;
    bool planar = false;
};

/// 21 x 19, so that strips and tiles are cut short. A sample is first + 400 c + 20 y + x.
template <class Sample>
Bytes tiff_ramp(int kind, double first, const TiffForm& form) {
    const TempFolder folder;
    TIFF* tiff = TIFFOpen(to_utf8(folder / "a.tif").c_str(), form.mode);
    const int across = form.tiled ? 16 : 21;
    const int together = form.planar ? 1 : form.channels;
    for (const auto& [tag, value] : std::initializer_list<std::pair<std::uint32_t, int>>{
             {TIFFTAG_IMAGEWIDTH, 21},
             {TIFFTAG_IMAGELENGTH, 19},
             {TIFFTAG_SAMPLESPERPIXEL, form.channels},
             {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(Sample)},
             {TIFFTAG_SAMPLEFORMAT, kind},
             {TIFFTAG_COMPRESSION, form.compression},
             {TIFFTAG_PLANARCONFIG, form.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
             {TIFFTAG_PHOTOMETRIC, form.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
             {form.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}}) {
        TIFFSetField(tiff, tag, value);
    }
    if (form.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, across);
    std::uint32_t number = 0;
    for (int plane = 0; plane < form.channels; plane += together) {
        for (int corner = 0; corner < 4; corner += form.tiled ? 1 : 2) {
            const int top = corner / 2 * 16;
            std::vector<Sample> piece;
            for (int i = 0; i < across * together * (form.tiled || top == 0 ? 16 : 3); ++i) {
                const int y = top + i / together / across;
                const int x = corner % 2 * 16 + i / together % across;
                piece.push_back(static_cast<Sample>(first + 400 * (plane + i % together) + 20 * y + x));
            }
            (form.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                tiff, number++, piece.data(), static_cast<tmsize_t>(piece.size() * sizeof(Sample)));
        }
    }
    TIFFClose(tiff);
    return read_file(folder / "a.tif");
}

TEST(Tiff, SixteenBitsAreFractionsInEveryLayout) {
    for (const TiffForm& form :
         {TiffForm{}, TiffForm{"wb", COMPRESSION_LZW}, TiffForm{"w8", COMPRESSION_ADOBE_DEFLATE, 3},
          TiffForm{.channels = 3, .tiled = true}, TiffForm{.channels = 3, .tiled = true, .planar = true}}) {
        const Texels texels = decode_texels(tiff_ramp<std::uint16_t>(SAMPLEFORMAT_UINT, 1000, form), "a");
        EXPECT_EQ(texels.format, TexelFormat::rgba16);
        for (const auto& [x, y] : {Pixel{0, 0}, Pixel{17, 3}, Pixel{20, 18}}) {
            const double red = 1000 + 20 * y + x;
            const double step = form.channels == 1 ? 0 : 400;
            EXPECT_EQ(texel_at(texels, 0, x, y),
                      (Texel{red / 65535, (red + step) / 65535, (red + 2 * step) / 65535, 1}));
        }
    }
}

TEST(Tiff, FloatsAndSignedIntegersAreNumbers) {
    const auto last = [](const Bytes& file) { return texel_at(decode_texels(file, "a"), 0, 20, 18)[0]; };
    EXPECT_EQ(last(tiff_ramp<float>(SAMPLEFORMAT_IEEEFP, 0.25, {"wb"})), 380.25);
    EXPECT_EQ(last(tiff_ramp<double>(SAMPLEFORMAT_IEEEFP, 0.5, {})), 380.5);
    EXPECT_EQ(last(tiff_ramp<std::int16_t>(SAMPLEFORMAT_INT, -400, {})), -20);
}

TEST(Tiff, ACutFileAndOtherSamplesAreRefused) {
    Bytes file = tiff_ramp<std::uint32_t>(SAMPLEFORMAT_UINT, 0, {});
    EXPECT_THAT([&] { decode_texels(file, "a"); }, refuses("32-bit samples"));
    file.resize(500);
    EXPECT_THAT([&] { decode_texels(file, "a"); }, refuses("truncated or damaged"));
}

Bytes supercompressed(std::uint32_t scheme, const Bytes& level) {
    if (scheme == 0) return level;
    Bytes packed(200);
    libdeflate_compressor* zlib = libdeflate_alloc_compressor(6);
    packed.resize(scheme == 2 ? ZSTD_compress(packed.data(), packed.size(), level.data(), level.size(), 3)
                              : libdeflate_zlib_compress(zlib, level.data(), level.size(), packed.data(),
                                                         packed.size()));
    libdeflate_free_compressor(zlib);
    return packed;
}

/// The index lists the largest level first, and the data has it last.
Bytes ktx2_file(std::uint32_t format, std::uint32_t side, const std::vector<Bytes>& levels,
                std::uint32_t scheme = 0) {
    Bytes file(80 + 24 * levels.size());
    std::ranges::copy(std::string_view("\xABKTX 20\xBB\r\n\x1A\n"), file.begin());
    store_le(&file[12], std::array<std::uint32_t, 9>{format, 1, side, side, 0, 0, 1,
                                                     static_cast<std::uint32_t>(levels.size()), scheme});
    for (std::size_t i = levels.size(); i-- > 0;) {
        const Bytes data = supercompressed(scheme, levels[i]);
        store_le(&file[80 + 24 * i],
                 std::array<std::uint64_t, 3>{file.size(), data.size(), levels[i].size()});
        file.insert(file.end(), data.begin(), data.end());
    }
    return file;
}

TEST(Ktx2, KeepsItsOwnMipsUnderEachSupercompression) {
    for (const std::uint32_t scheme : {0, 2, 3}) {
        const Bytes file = ktx2_file(29, 2, {{0, 0, 0, 51, 102, 255, 0, 0, 0, 0, 0, 0}, {255, 0, 51}},
                                     scheme);  // R8G8B8_SRGB.
        const Texels texels = decode_texels(file, "a");
        EXPECT_EQ(texel_at(texels, 0, 1, 0), (Texel{0.2, 0.4, 1, 1}));
        EXPECT_EQ(texel_at(texels, 1, 0, 0), (Texel{1, 0, 0.2, 1}));
        EXPECT_EQ(decode_image(file, "a").channels[0].transfer, Transfer::srgb);
    }
    EXPECT_EQ(texel_at(decode_texels(ktx2_file(76, 1, {{0x00, 0x3E}}), "a"), 0, 0, 0)[0],
              1.5);  // R16_SFLOAT.
}

TEST(Ktx2, BlocksStayBlocksAndBc1WithoutAlphaIsOpaque) {
    const Bytes block{0, 0, 255, 255, 0xFD, 0xFF, 0xFF, 0xFF};  // White, then the fourth colour.
    const Texels with_alpha = decode_texels(ktx2_file(133, 4, {block}), "a");
    EXPECT_EQ(with_alpha.bytes, block);
    EXPECT_EQ(texel_at(with_alpha, 0, 1, 0), (Texel{0, 0, 0, 0}));
    const Texels without = decode_texels(ktx2_file(131, 4, {block}), "a");
    EXPECT_EQ(texel_at(without, 0, 0, 0), (Texel{1, 1, 1, 1}));
    EXPECT_EQ(texel_at(without, 0, 1, 0), (Texel{0, 0, 0, 1}));
}

TEST(Ktx2, ACubeHoldsItsFacesLevelByLevel) {
    Bytes faces(24);
    faces[4 * 3] = 255;
    Bytes file = ktx2_file(9, 2, {faces, {0, 51, 102, 153, 204, 255}}, 2);  // R8_UNORM.
    file[36] = 6;
    const TempFolder folder;
    write_file(folder / "a.ktx2", file);
    const TextureFile cube = read_texture_file(folder / "a.ktx2");
    EXPECT_EQ(cube.shape, FileShape::cube);
    EXPECT_EQ(texel_at(cube.slices.at(3), 0, 0, 0)[0], 1);
    EXPECT_EQ(texel_at(cube.slices.at(3), 1, 0, 0)[0], 0.6);
}

TEST(Ktx2, WhatCannotBeReadIsNamed) {
    const auto reading = [](const Bytes& file) { return [file] { decode_texels(file, "a"); }; };
    EXPECT_THAT(reading(ktx2_file(0, 4, {Bytes(16)})), refuses("Basis Universal"));
    EXPECT_THAT(reading(ktx2_file(157, 4, {Bytes(16)})), refuses("ASTC"));
    EXPECT_THAT(reading(ktx2_file(37, 4, {Bytes(16)})), refuses("mip level 0 has 16 bytes"));
    EXPECT_THAT(reading(ktx2_file(37, 16384, {Bytes(16)}, 2)), refuses("its header is wrong"));
}

}  // namespace
}  // namespace gt::test

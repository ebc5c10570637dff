#include <libdeflate.h>

#include <algorithm>

#include "image/convert.hpp"
#include "image/formats/image_file.hpp"
#include "image/formats/little_endian.hpp"
#include "image/layers.hpp"
#include "image/read.hpp"
#include "image/texels/texel_layout.hpp"
#include "support/images.hpp"

// Files from other programs, against the values published with them.
namespace gt::test {
namespace {

std::filesystem::path public_file(const std::string& set, const std::string& name) {
    return shared_folder() / "data" / set / name;
}

/// Of the channels' values, interleaved.
template <class Convert>
unsigned long checksum_of(const Image& image, const std::string& channels, Convert convert) {
    std::vector<const float*> planes;
    for (const char name : channels) {
        if (const Channel* channel = image.find(std::string(1, name)))
            planes.push_back(channel->values.data());
    }
    std::vector<decltype(convert(0.0F))> values(image.pixels() * planes.size());
    auto* out = values.data();
    for (std::size_t i = 0; i < image.pixels(); ++i) {
        for (const float* plane : planes) *out++ = convert(plane[i]);
    }
    return libdeflate_crc32(0, values.data(), values.size() * sizeof values[0]);
}

unsigned long from_hex(const std::string& text) { return std::stoul(text, nullptr, 16); }

TEST(PublicData, PngSuite) {
    auto rows = expected_rows("pngsuite");
    if (rows.empty()) GTEST_SKIP() << "no public data in ../shared";
    for (auto& row : rows) {
        const Image image = image_from_texels(read_texels(public_file("pngsuite", row["file"])));
        EXPECT_EQ(checksum_of(image, "RGBA",
                              [](float v) { return static_cast<std::uint16_t>(std::lround(v * 65535.0)); }),
                  from_hex(row["crc32_rgba16le"]))
            << row["file"];
    }
}

TEST(PublicData, OpenExrImages) {
    auto rows = expected_rows("openexr");
    if (rows.empty()) GTEST_SKIP() << "no public data in ../shared";
    for (auto& row : rows) {
        SCOPED_TRACE(row["file"]);
        const auto path = public_file("openexr", row["file"]);
        if (row["storage"].starts_with("deep")) {
            EXPECT_THAT([&] { read_image(path); }, refuses("deep EXR"));
            continue;
        }
        const ImageFile file = read_image_file(path);
        if (row["channels"] == "Y,RY,BY") {
            EXPECT_EQ(find_layer(file.image, "lit").channels.size(), 3);
            continue;
        }
        // The checksum is of the data window.
        std::array<int, 4> data{};
        std::array<int, 4> display{};
        const auto parse = [](const std::string& text, std::array<int, 4>& box) {
            std::istringstream in(text);
            for (int& number : box) (in >> number).ignore();
        };
        parse(row["data_xywh"], data);
        parse(row["display_xywh"], display);
        EXPECT_EQ(file.image.width, display[2]);
        Image image = file.extras.empty() ? file.image : file.extras[0].image;
        if (file.extras.empty() && data != display) {
            image = make_image(data[2], data[3], {"R", "G", "B"}, [&](int x, int y, int c) {
                return file.image.channels[2 - c]
                    .values[file.image.index(x + data[0] - display[0], y + data[1] - display[1])];
            });
        }
        EXPECT_EQ(checksum_of(image, "RGBYA", [](float v) { return std::isnan(v) ? 0 : v; }),
                  from_hex(row["crc32_f32le_interleaved_nan_as_0"]));
    }
}

TEST(PublicData, DdsMatchesThePngBesideIt) {
    auto rows = expected_rows("dds");
    if (rows.empty()) GTEST_SKIP() << "no public data in ../shared";
    for (auto& row : rows) {
        SCOPED_TRACE(row["file"]);
        const auto path = public_file("dds", row["file"]);
        const Image expected = image_from_texels(read_texels(public_file("dds", row["expected_png"])));
        double worst = 0;
        for (const Channel& channel : read_image(path).channels) {
            const bool is_signed = channel.precision.kind == Precision::Kind::snorm;
            const Plane& wanted = expected.find(channel.name)->values;
            for (std::size_t i = 0; i < wanted.size(); ++i) {
                const double value = is_signed ? (channel.values[i] + 1.0) / 2 : channel.values[i];
                worst = std::max(worst, std::abs(std::clamp(value, 0.0, 1.0) - wanted[i]));
            }
        }
        // The PNG is rounded to 8 bits. Its maker's block decoder may also take up Direct3D's 1/255.
        EXPECT_LE(worst * 255, row["file"].find("_BC") != std::string::npos ? 1 : 0.501);
    }
}

// The legacy set's checksums are of OpenImageIO 2.4's 8-bit output, so they hold its ways of rounding.

/// It widens an endpoint to the nearest code, where Direct3D repeats its high bits: they differ by up to 1.
void redo_block_colours_as_oiio(const Texels& texels, Image& image) {
    const std::size_t stride = unit_bytes(texels.format);
    for (std::size_t i = 0; i < image.pixels(); ++i) {
        const std::size_t x = i % image.width;
        const std::size_t y = i / image.width;
        const std::uint8_t* block =
            &texels.bytes[(y / 4 * blocks_across(image.width) + x / 4 + 1) * stride - 8];
        const auto ends = load_le<std::array<std::uint16_t, 2>>(block);
        const int index = (block[4 + y % 4] >> (x % 4 * 2)) & 3;
        const bool thirds = texels.format != TexelFormat::bc1 || ends[0] > ends[1];
        if (!thirds && index == 3) continue;  // Transparent black.
        const int sixths = std::array{0, 6, thirds ? 2 : 3, 4}[index];
        for (int c = 0; c < 3; ++c) {
            const int top = c == 1 ? 63 : 31;
            const auto widen = [&](int end) {
                return (((end >> std::array{11, 5, 0}[c]) & top) * 255 + top / 2) / top;
            };
            const int code = ((6 - sixths) * widen(ends[0]) + sixths * widen(ends[1]) + 3) / 6;
            ASSERT_NEAR(image.channels[c].values[i] * 255, code, 1.501);  // The endpoints' 1, and rounding.
            image.channels[c].values[i] = static_cast<float>(code) / 255;
        }
    }
}

int code_as_oiio(float value, int bits) {
    if (bits == 8) return static_cast<int>(value * 255 + 0.21);  // A ramp's (sum + 1) / 7 or (sum + 1) / 5.
    const auto code = static_cast<int>(std::lround(value * static_cast<float>((1 << bits) - 1)));
    int repeated = 0;
    for (int shift = 16 - bits; shift >= 0; shift -= bits) repeated |= code << shift;
    return repeated >> 8;
}

/// It also undoes the swizzles that we leave to the shader.
void unswizzle_as_oiio(const std::string& file, Image& image) {
    if (file != "dds_bc3rxgb.dds" && file != "dds_bc3nm.dds") return;
    image.channels[0].values.swap(image.channels[3].values);
    if (file != "dds_bc3nm.dds") return;
    image.channels.pop_back();
    for (std::size_t i = 0; i < image.pixels(); ++i) {
        const double x = 2 * image.channels[0].values[i] / 255.0 - 1;
        const double y = 2 * image.channels[1].values[i] / 255.0 - 1;
        image.channels[2].values[i] =
            static_cast<float>(std::floor(127.5 * (std::sqrt(std::max(1 - x * x - y * y, 0.0)) + 1)));
    }
}

TEST(PublicData, LegacyDds) {
    auto rows = expected_rows("dds-legacy");
    if (rows.empty()) GTEST_SKIP() << "no public data in ../shared";
    // Files with no confirmed checksum, whose published hash is that of a file with one.
    const auto checksum_for = [&](const std::string& hash) {
        for (auto& row : rows) {
            if (row["published_sha1_of_mip0_interleaved"] == hash && row["crc32_same_bytes"] != "-")
                return row["crc32_same_bytes"];
        }
        return std::string();
    };
    for (auto& row : rows) {
        SCOPED_TRACE(row["file"]);
        const auto path = public_file("dds-legacy", row["file"]);
        Image image = read_image(path);
        EXPECT_EQ(image.width, std::stoi(row["width"]));
        const std::string checksum = checksum_for(row["published_sha1_of_mip0_interleaved"]);
        if (checksum.empty() || row["type"] == "half") continue;

        const Texels texels = read_texels(path);
        if (texels.format >= TexelFormat::bc1 && texels.format <= TexelFormat::bc3)
            redo_block_colours_as_oiio(texels, image);
        for (Channel& channel : image.channels) {
            for (float& value : channel.values)
                value = static_cast<float>(code_as_oiio(value, channel.precision.bits));
        }
        unswizzle_as_oiio(row["file"], image);
        EXPECT_EQ(checksum_of(image, "RGBYA", [](float code) { return static_cast<std::uint8_t>(code); }),
                  from_hex(checksum));
    }
}

TEST(PublicData, AGameSkyIsSixFacesAndNoImage) {
    const auto path = public_file("faf", "skycube_tundra02a.dds");
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "no public data in ../shared";
    EXPECT_THAT([&] { read_texels(path); }, refuses("cube map"));
    EXPECT_EQ(read_texture_file(path).slices.size(), 6U);
}

}  // namespace
}  // namespace gt::test

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfTiledOutputPart.h>

#include <bit>

#include "image/formats/image_file.hpp"
#include "image/read.hpp"
#include "image/write.hpp"
#include "judge/compare/diff.hpp"
#include "support/images.hpp"

// OpenEXR itself writes the files that we read here, and reads those that we write.
namespace gt::test {
namespace {

using testing::ElementsAre;

Imf::FrameBuffer buffer_over(const Image& image, const Imf::Header& header,
                             Imf::PixelType type = Imf::FLOAT) {
    Imf::FrameBuffer buffer;
    for (const Channel& c : image.channels)
        buffer.insert(c.name, Imf::Slice::Make(type, c.values.data(), header.dataWindow()));
    return buffer;
}

void write_parts(const std::filesystem::path& path, const Image& image, std::vector<Imf::Header> headers,
                 Imf::PixelType type = Imf::FLOAT) {
    for (Imf::Header& header : headers) {
        for (const Channel& channel : image.channels)
            header.channels().insert(channel.name, Imf::Channel(type));
        header.setType(header.hasTileDescription() ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    }
    Imf::MultiPartOutputFile file(path.string().c_str(), headers.data(), static_cast<int>(headers.size()));
    for (int i = 0; i < file.parts(); ++i) {
        if (headers[i].hasTileDescription()) {
            Imf::TiledOutputPart part(file, i);
            part.setFrameBuffer(buffer_over(image, headers[i], type));
            part.writeTiles(0, part.numXTiles() - 1, 0, part.numYTiles() - 1);
        } else {
            Imf::OutputPart part(file, i);
            part.setFrameBuffer(buffer_over(image, headers[i], type));
            part.writePixels(image.height);
        }
    }
}

Image read_by_openexr(const std::filesystem::path& path, int width, int height) {
    Image image = make_image(width, height, {"R", "G", "B"}, [](int, int, int) { return -1; });
    Imf::InputFile file(path.string().c_str());
    file.setFrameBuffer(buffer_over(image, file.header()));
    file.readPixels(0, height - 1);
    return image;
}

void expect_same_colour(const Image& a, const Image& b) {
    for (const char* name : {"R", "G", "B"})
        EXPECT_TRUE(a.find(name)->values == b.find(name)->values) << name;
}

TEST(Exr, EveryCompressionLayoutAndRowOrderReadsAsOpenExrReadsIt) {
    const TempFolder folder;
    const Image image = swirl_image(21, 301);  // More than one strip, and a short last chunk.
    for (int compression = 0; compression < Imf::NUM_COMPRESSION_METHODS; ++compression) {
        for (int layout = 0; layout < 3; ++layout) {
            SCOPED_TRACE(testing::Message() << "compression " << compression << ", layout " << layout);
            Imf::Header header(image.width, image.height);
            header.compression() = static_cast<Imf::Compression>(compression);
            if (layout == 1) header.lineOrder() = Imf::DECREASING_Y;
            if (layout == 2) header.setTileDescription(Imf::TileDescription(16, 24));
            write_parts(folder / "a.exr", image, {header});
            expect_same_colour(read_image(folder / "a.exr"),
                               read_by_openexr(folder / "a.exr", image.width, image.height));
        }
    }
}

TEST(Exr, OpenExrReadsWhatWeWrite) {
    const TempFolder folder;
    for (const int side : {1, 37}) {  // One pixel does not compress, and is stored raw.
        Image image = swirl_image(side, side);
        image.attributes["a name that is longer than thirty-one bytes"] = "text";
        write_exr(folder / "a.exr", image);
        expect_same_colour(read_by_openexr(folder / "a.exr", side, side), image);
        EXPECT_EQ(read_image(folder / "a.exr").attributes, image.attributes);
        write_exr(folder / "a.exr", image, {.half = true});
        expect_same_colour(read_by_openexr(folder / "a.exr", side, side), read_image(folder / "a.exr"));
    }
}

TEST(Exr, FlipMeasuresATiledFileAsItDoesAScanlineOne) {
    const TempFolder folder;
    Imf::Header tiled(48, 40);
    tiled.setTileDescription(Imf::TileDescription(16, 16));
    write_parts(folder / "tiled.exr", swirl_image(), {tiled});
    write_exr(folder / "rows.exr", swirl_image());
    write_exr(folder / "black.exr", make_image(48, 40, {"R", "G", "B"}, [](int, int, int) { return 0; }));
    const auto flip_mean = [&](const char* name) {
        DiffImages images;
        return diff_files({name, folder / name, folder / "black.exr"}, {.flip = true}, images)
            .flip.value_or(FlipDiff{})
            .summary.mean;
    };
    EXPECT_GT(flip_mean("tiled.exr"), 0.5);
    EXPECT_EQ(flip_mean("tiled.exr"), flip_mean("rows.exr"));
}

TEST(Exr, PartsLendTheirNamesToBareChannels) {
    const TempFolder folder;
    std::vector<Imf::Header> headers(3, Imf::Header(8, 8));
    headers[0].setName("albedo");
    headers[1].setName("rgba");
    headers[2].setName("beauty");
    headers[2].setTileDescription(Imf::TileDescription(4, 4));
    write_parts(folder / "a.exr", make_image(8, 8, {"R"}, swirl), headers);
    std::vector<std::string> names;
    for (const Channel& channel : read_image(folder / "a.exr").channels) names.push_back(channel.name);
    EXPECT_THAT(names, ElementsAre("albedo.R", "R", "beauty.R"));
}

TEST(Exr, TheImageIsTheDisplayWindowAndTheRestIsAnExtra) {
    const TempFolder folder;
    const Imf::Header header(Imath::Box2i({10, 20}, {12, 20}), Imath::Box2i({9, 20}, {11, 20}));
    write_parts(folder / "a.exr", make_image(3, 1, {"Y"}, [](int x, int, int) { return x + 1; }), {header});
    const ImageFile file = read_image_file(folder / "a.exr");
    EXPECT_THAT(file.image.channels.at(0).values, ElementsAre(2, 3, 0));
    EXPECT_THAT(file.extras.at(0).image.channels.at(0).values, ElementsAre(1, 2, 3));
}

TEST(Exr, IdsTooLargeForAFloatStayDifferent) {
    const TempFolder folder;
    const auto id = [](int x, int, int) { return std::bit_cast<float>(0x40000000 + x); };
    write_parts(folder / "a.exr", make_image(2, 1, {"id"}, id), {Imf::Header(2, 1)}, Imf::UINT);
    const Image image = read_image(folder / "a.exr");
    EXPECT_THAT(image.find("id")->values, ElementsAre(0x1p30, 0x1p30));
    EXPECT_THAT(image.find("id_low_byte")->values, ElementsAre(0, 1));
}

TEST(Exr, LuminanceAndChromaBecomeRgb) {
    const TempFolder folder;
    {
        const std::vector<Imf::Rgba> pixels(std::size_t{32} * 32, Imf::Rgba(0.8F, 0.4F, 0.2F));
        Imf::RgbaOutputFile file((folder / "a.exr").string().c_str(), 32, 32, Imf::WRITE_YC);
        file.setFrameBuffer(pixels.data(), 1, 32);
        file.writePixels(32);
    }
    const Image image = read_image(folder / "a.exr");
    EXPECT_NEAR(image.find("R")->values[500], 0.8, 0.8 / 32);  // Chroma keeps 5 bits of mantissa.
    EXPECT_NEAR(image.find("B")->values[500], 0.2, 0.8 / 32);
}

TEST(Exr, AFileWhoseWriterStoppedEarlyIsRefused) {
    const TempFolder folder;
    {
        const std::vector<Imf::Rgba> pixels(std::size_t{64} * 64, Imf::Rgba(1, 1, 1));
        Imf::RgbaOutputFile file((folder / "a.exr").string().c_str(), 64, 64);
        file.setFrameBuffer(pixels.data(), 1, 64);
        file.writePixels(32);
    }
    EXPECT_THAT([&] { read_image(folder / "a.exr"); }, refuses("truncated"));
}

}  // namespace
}  // namespace gt::test

#include "judge/compare/diff.hpp"

#include <algorithm>
#include <limits>

#include "core/math/functions.hpp"
#include "image/convert.hpp"
#include "image/read.hpp"
#include "image/write.hpp"
#include "judge/compare/diff_pictures.hpp"
#include "support/images.hpp"

namespace gt::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Diff : public testing::Test {
protected:
    /// The name's ending picks the format; "16.png" is 16-bit, and a DDS holds floats.
    std::filesystem::path save(const std::string& name, const Image& image) {
        std::filesystem::path path = folder / name;
        if (name.ends_with(".png")) write_png(path, image, name.ends_with("16.png") ? 16 : 8);
        if (name.ends_with(".exr")) write_exr(path, image, {.half = name.ends_with("half.exr")});
        if (name.ends_with(".dds")) write_dds(path, texels_from_image(image, name));
        return path;
    }

    PairDiff diff(const std::filesystem::path& a, const std::filesystem::path& b,
                  const DiffOptions& options = {}) {
        return diff_files({"pair", a, b}, options, images);
    }

    static Image rgb(const ValueAt& value) { return make_image(48, 40, {"R", "G", "B"}, value); }
    static Image rgba(const ValueAt& value) { return make_image(48, 40, {"R", "G", "B", "A"}, value); }
    static Image srgb_swirl() {
        return rgb([](int x, int y, int c) { return linear_to_srgb(swirl(x, y, c)); });
    }

    static Image with_value(Image image, int x, int y, float value) {
        image.channels[0].values[image.index(x, y)] = value;
        return image;
    }

    TempFolder folder;
    DiffImages images;
};

TEST_F(Diff, IsExactByDefault) {
    const Image image = swirl_image();
    const auto a = save("a.exr", image);
    EXPECT_TRUE(diff(a, a).passes());
    const float next = std::nextafter(image.channels[0].values[image.index(5, 7)], 1.0F);
    const PairDiff result = diff(a, save("b.exr", with_value(image, 5, 7, next)));
    EXPECT_FALSE(result.passes());
    EXPECT_EQ(result.layers.at(0).worst_pixel.y, 7);
}

TEST_F(Diff, MaxErrorOfOneStepPassesOneStepAndNoMore) {
    const auto ramp = [](int offset) {
        return make_image(254, 1, {"Y"}, [=](int x, int, int) { return (x + offset) / 255.0; });
    };
    const auto a = save("a.png", ramp(0));
    EXPECT_TRUE(diff(a, save("b.png", ramp(1)), {.max_error = 1.0 / 255}).passes());
    EXPECT_FALSE(diff(a, save("b.png", ramp(2)), {.max_error = 1.0 / 255}).passes());
}

TEST_F(Diff, AllNaNFailsEvenAgainstItself) {
    const auto nan = save("nan.exr", rgb([](int, int, int) { return std::nan(""); }));
    const PairDiff result = diff(save("a.exr", swirl_image()), nan, {.max_error = 1e30, .flip = true});
    EXPECT_FALSE(result.passes());
    EXPECT_EQ(result.layers.at(0).in_b.nan, 48 * 40 * 3);
    EXPECT_FALSE(diff(nan, nan).passes());
}

TEST_F(Diff, InfinityFailsAndIsNotClampedToWhite) {
    const Image white = rgb([](int, int, int) { return 1; });
    const PairDiff result = diff(
        save("a.exr", with_value(white, 1, 1, std::numeric_limits<float>::infinity())), save("b.png", white));
    EXPECT_FALSE(result.passes());
    EXPECT_EQ(result.layers.at(0).in_a.infinite, 1);
}

TEST_F(Diff, ColourUnderZeroAlphaIsCompared) {
    const PairDiff result =
        diff(save("a.png", rgba([](int x, int y, int c) { return c < 3 ? swirl(x, y, c) : 0; })),
             save("b.png", rgba([](int x, int y, int c) { return c < 3 ? 1 - swirl(x, y, c) : 0; })));
    EXPECT_TRUE(result.layers.at(0).fails());
    EXPECT_EQ(result.layers.at(1).name, "alpha");
    EXPECT_FALSE(result.layers.at(1).fails());
}

TEST_F(Diff, MissingAlphaIsOpaque) {
    const auto with_alpha = [&](double alpha) {
        return save("b.png", rgba([=](int x, int y, int c) { return c < 3 ? swirl(x, y, c) : alpha; }));
    };
    const auto a = save("a.png", swirl_image());
    EXPECT_TRUE(diff(a, with_alpha(1)).passes());
    EXPECT_FALSE(diff(a, with_alpha(254 / 255.0)).passes());
}

TEST_F(Diff, TheLowByteOfASixteenBitPngCounts) {
    const Image grey = rgb([](int, int, int) { return 0x8080 / 65535.0; });
    const auto nudged = save("b16.png", with_value(grey, 3, 3, 0x8081 / 65535.0F));
    EXPECT_NEAR(diff(save("a16.png", grey), nudged).max_error().value_or(0), 1 / 65535.0, 1e-7);
    EXPECT_FALSE(diff(save("a.png", grey), nudged).passes());
    EXPECT_TRUE(diff(folder / "a.png", folder / "a16.png").passes());
}

TEST_F(Diff, TwoIdenticallyTruncatedFilesAreAnError) {
    for (const std::string name : {"a.png", "a.exr", "a.dds"}) {
        const auto path = save(name, swirl_image());
        std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
        const PairDiff result = diff(path, path);
        EXPECT_FALSE(result.passes());
        EXPECT_THAT(result.error, HasSubstr("truncated"));
    }
}

TEST_F(Diff, OpensAFloatDds) {
    const Image bright = rgb([](int x, int y, int c) { return 40 * swirl(x, y, c); });
    const auto dds = save("a.dds", bright);
    EXPECT_TRUE(diff(dds, save("b.exr", bright)).passes());
    EXPECT_FALSE(diff(dds, save("b.exr", with_value(bright, 0, 0, 41))).passes());
}

TEST_F(Diff, ALinearExrMatchesItsSrgbPngButNotOneStepOff) {
    const auto png = save("b.png", srgb_swirl());
    EXPECT_TRUE(diff(save("a.exr", swirl_image()), png).passes());
    EXPECT_TRUE(diff(png, save("half.exr", swirl_image())).passes());
    const auto brighter = rgb([](int x, int y, int c) { return linear_to_srgb(swirl(x, y, c)) + 1 / 255.0; });
    EXPECT_FALSE(diff(folder / "a.exr", save("c.png", brighter)).passes());
}

TEST_F(Diff, AWrongTransferIsNamedAndCanBeOverridden) {
    const auto exr = save("a.exr", swirl_image());
    const auto linear_png = save("b.png", swirl_image());
    EXPECT_EQ(diff(exr, linear_png).layers.at(0).explanation.mistakes.at(0).name, "gamma-decoded");
    EXPECT_TRUE(diff(exr, linear_png, {.transfer_b = Transfer::linear}).passes());
}

TEST_F(Diff, AnUnlabelledDdsAndAnUntaggedPngAreComparedAsStored) {
    const auto png = save("a.png", swirl_image());
    EXPECT_TRUE(diff(png, save("bytes.dds", read_image(png))).passes());
    EXPECT_TRUE(diff(png, save("floats.dds", swirl_image())).passes());
    EXPECT_TRUE(diff(save("srgb.png", srgb_swirl()), folder / "floats.dds", {.transfer_b = Transfer::linear})
                    .passes());
}

TEST_F(Diff, SaysThatAnImageIsUpsideDown) {
    const PairDiff result = diff(save("a.png", swirl_image()),
                                 save("b.png", rgb([](int x, int y, int c) { return swirl(x, 39 - y, c); })));
    EXPECT_THAT(result.layers.at(0).explanation.mistakes.at(0).description, HasSubstr("upside down"));
}

TEST_F(Diff, ADifferentSizeOrALostLayerFails) {
    const auto frame = save("a.exr", make_image(48, 40, {"R", "G", "B", "depth"}, swirl));
    EXPECT_THAT(diff(frame, save("small.exr", swirl_image(40, 48))).mismatches,
                ElementsAre(HasSubstr("48 x 40 against 40 x 48")));
    const auto colour = save("b.exr", swirl_image());
    EXPECT_THAT(diff(frame, colour).mismatches, ElementsAre("only A has depth"));
    EXPECT_FALSE(diff(colour, save("rg.exr", make_image(48, 40, {"R", "G"}, swirl))).passes());
    EXPECT_TRUE(diff(frame, colour, {.layers = {"lit"}}).passes());
    EXPECT_FALSE(diff(frame, frame, {.layers = {"lit", "albedo"}}).passes());
}

TEST_F(Diff, LayersThatAPngCannotHoldAreNamedAsLeftOut) {
    const PairDiff result =
        diff(save("a.exr", make_image(48, 40, {"R", "G", "B", "depth"}, swirl)), save("b.png", srgb_swirl()));
    EXPECT_TRUE(result.passes());
    EXPECT_THAT(result.notes, Contains(HasSubstr("cannot hold them: depth")));
    const auto opaque = save("c.png", rgba([](int, int, int) { return 1; }));
    EXPECT_FALSE(diff(save("d.exr", make_image(48, 40, {"fade", "depth"}, swirl)), opaque).passes());
}

TEST_F(Diff, NormalsAreMeasuredInDegreesAcrossEncodings) {
    const std::vector<std::string> channels{"normal.X", "normal.Y", "normal.Z", "fade"};
    const auto frame =
        save("a.exr", make_image(48, 40, channels, [](int, int, int c) { return c == 2 ? 1 : 0; }));
    const auto tilted = [&](double sine) {
        return save("normal.png", rgb([=](int, int, int c) {
                        return (std::array{sine, 0.0, std::sqrt(1 - sine * sine)}[c] + 1) / 2;
                    }));
    };
    EXPECT_TRUE(diff(frame, tilted(0)).passes());
    EXPECT_NEAR(diff(frame, tilted(0.5)).layers.at(0).degrees.value_or(ErrorSummary{}).max, 30,
                0.39);  // 8-bit rounding.
}

TEST_F(Diff, ADifferenceInASmallMipFails) {
    const auto with_last_mip = [&](const std::string& name, std::uint8_t red) {
        write_dds(folder / name,
                  {TexelFormat::rgba8, {{2, 1, 0}, {1, 1, 8}}, {9, 9, 9, 9, 9, 9, 9, 9, red, 9, 9, 9}});
        return folder / name;
    };
    const PairDiff result = diff(with_last_mip("a.dds", 9), with_last_mip("b.dds", 10));
    EXPECT_EQ(std::ranges::count_if(result.layers, &LayerDiff::fails), 1);
    EXPECT_EQ(result.layers.at(2).name, "mip 1: lit");
}

TEST_F(Diff, AMaskHidesOnlyWhatItCovers) {
    const auto a = save("a.exr", swirl_image());
    const DiffOptions masked{
        .ignore = read_ignore_mask(save("mask.png", rgb([](int x, int, int) { return x < 10 ? 1 : 0; }))),
        .flip = true};
    const PairDiff hidden = diff(a, save("b.exr", with_value(swirl_image(), 9, 0, std::nanf(""))), masked);
    EXPECT_TRUE(hidden.passes());
    EXPECT_EQ(hidden.flip.value_or(FlipDiff{.summary = {.max = 1}}).summary.max, 0);
    EXPECT_FALSE(diff(a, save("b.exr", with_value(swirl_image(), 10, 0, 2)), masked).passes());
    EXPECT_THAT([&] { read_ignore_mask(save("white.png", rgb([](int, int, int) { return 1; }))); },
                refuses("nothing to compare"));
}

TEST_F(Diff, FoldersPairByPathAndAMissingFileFails) {
    for (const char* name :
         {"a/same.png", "b/same.png", "a/deep/other.exr", "b/deep/Other.png", "a/lost.png", "b/new.png"})
        save(name, swirl_image(2, 2));
    write_text(folder / "a/notes.txt", "");
    const FilePairs files = pair_files(folder / "a", folder / "b");
    std::vector<std::string> found;
    for (const FilePair& pair : files.pairs)
        found.push_back(to_utf8(pair.a.filename()) + "|" + to_utf8(pair.b.filename()));
    EXPECT_THAT(found, ElementsAre("other.exr|Other.png", "lost.png|", "same.png|same.png", "|new.png"));
    EXPECT_THAT(files.left_out, ElementsAre(HasSubstr("notes.txt")));
    EXPECT_FALSE(diff_files(files.pairs[1], {}, images).passes());

    std::filesystem::create_directory(folder / "empty");
    EXPECT_THAT([&] { pair_files(folder / "empty", folder / "empty"); }, refuses("neither"));
}

TEST_F(Diff, PicturesStayInTheirFolderWhateverALayerIsCalled) {
    const auto a = save("a.exr", make_image(8, 8, {"../up.R"}, swirl));
    const PairDiff result = diff(
        a, save("b.exr", make_image(8, 8, {"../up.R"}, [](int, int, int) { return 0; })), {.flip = true});
    EXPECT_THAT(write_diff_pictures(folder / "out", result, images),
                ElementsAre(folder / "out/pair.flip.png", folder / "out/pair..._up.png"));
}

}  // namespace
}  // namespace gt::test

#include "exchange/capture/capture.hpp"

#include <limits>

#include "core/math/functions.hpp"
#include "exchange/capture/capture_files.hpp"
#include "image/frame.hpp"
#include "image/true_range.hpp"
#include "image/write.hpp"
#include "support/images.hpp"

namespace gt::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

constexpr double open_end = std::numeric_limits<double>::infinity();

double sample_normal(int x, int y, int axis) {
    const std::array<double, 3> v{swirl(x, y, 0) - 0.5, swirl(x, y, 1) - 0.5, 0.6};
    return v[axis] / std::hypot(v[0], v[1], v[2]);
}

double biased_normal(int x, int y, int axis) { return (sample_normal(x, y, axis) + 1) / 2; }

class ReadCapture : public testing::Test {
protected:
    void save(const std::string& name, const ValueAt& value,
              const std::vector<std::string>& channels = {"R", "G", "B"}) {
        const Image image = make_image(24, 16, channels, value);
        if (name.ends_with(".exr")) {
            write_exr(folder / name, image, {.half = true});
        } else {
            write_png(folder / name, image);
        }
    }

    static std::vector<std::string> names_in(const Capture& capture) {
        std::vector<std::string> names;
        for (const Channel& channel : capture.image.channels) names.push_back(channel.name);
        return names;
    }

    /// The range holds what was drawn, and is no wider than `width`.
    static void expect_layer(const Capture& capture, const std::vector<std::string>& channels,
                             const ValueAt& drawn, double width) {
        for (int c = 0; c < std::ssize(channels); ++c) {
            const Channel* channel = capture.image.find(channels[c]);
            ASSERT_NE(channel, nullptr) << channels[c];
            for (int i = 0; i < 24 * 16; ++i) {
                const ValueRange range = true_range(*channel, i);
                const double value = drawn(i % 24, i / 24, c);
                ASSERT_TRUE(range.low <= value && value <= range.high) << channels[c] << " at " << i;
                ASSERT_LE(std::min(range.high, std::max(value, 1.0)) - range.low, width)
                    << channels[c] << " at " << i;
            }
        }
    }

    const std::vector<std::string> albedo{"albedo.R", "albedo.G", "albedo.B"};
    const std::vector<std::string> normal{"normal.X", "normal.Y", "normal.Z"};
    TempFolder folder;
};

TEST_F(ReadCapture, OurOwnFrameComesBackExactlyWithNoAssumption) {
    Image frame = make_image(24, 16, {built_in_channels.begin(), built_in_channels.end()}, swirl);
    frame.attributes[std::string(device_attribute)] = "llvmpipe";
    frame.find("depth")->values[3] = std::numeric_limits<float>::infinity();
    write_exr(folder / "roughness.exr", frame);
    write_text(folder / "layers.toml", "depth = false");
    const Capture capture = read_capture(folder / "roughness.exr");
    EXPECT_EQ(capture.device, "llvmpipe");
    EXPECT_FALSE(capture.from_engine);
    EXPECT_THAT(capture.assumptions, IsEmpty());
    ASSERT_EQ(names_in(capture), names_in({frame}));
    for (const Channel& channel : frame.channels)
        EXPECT_TRUE(capture.image.find(channel.name)->values == channel.values);
    const ValueRange range = true_range(capture.image.channels[0], 0);
    EXPECT_EQ(range.low, range.high);
}

TEST_F(ReadCapture, AFolderOfLayersIsDecodedAndBounded) {
    save("Albedo.PNG", [](int x, int y, int c) { return linear_to_srgb(swirl(x, y, c)); });
    save("normal.png", biased_normal);
    save("roughness.png", swirl, {"Y"});
    save("object.png", [](int x, int, int) { return x / 255.0; }, {"Y"});
    save("depth.exr", [](int x, int, int) { return 1000.3 + x; }, {"Z"});
    save("holiday.png", swirl);
    const Capture capture = read_capture(folder.path());
    EXPECT_FALSE(capture.from_engine);
    expect_layer(capture, albedo, swirl, 1.2 * 2.28 / 255);  // The curve's slope at white is 2.28.
    expect_layer(capture, normal, sample_normal, 2.401 / 255);
    expect_layer(capture, {"roughness"}, swirl, 1.201 / 255);
    expect_layer(
        capture, {"depth"}, [](int x, int, int) { return 1000.3 + x; }, 2);
    EXPECT_EQ(capture.image.find("object")->values[7], 7);
    EXPECT_THAT(capture.assumptions, Contains(HasSubstr("found by the unit-length test")));
    EXPECT_THAT(capture.assumptions, Contains("left out: holiday.png"));
}

TEST_F(ReadCapture, GammaOnNormalsIsFoundAndUndoneAndBlackIsSky) {
    save("normal.png",
         [](int x, int y, int c) { return x == 0 && y == 0 ? 0 : linear_to_srgb(biased_normal(x, y, c)); });
    const Capture capture = read_capture(folder / "normal.png");
    EXPECT_TRUE(capture.gamma_encoded_normals);
    expect_layer(
        capture, normal, [](int x, int y, int c) { return x == 0 && y == 0 ? 0 : sample_normal(x, y, c); },
        2.4 * 2.28 / 255);
}

TEST_F(ReadCapture, TheEndCodesOfAPictureMayHaveBeenClamped) {
    save("shot.png", [](int x, int, int) { return x == 0 ? 0 : x == 1 ? 254 / 255.0 : 1; });
    const Capture capture = read_capture(folder / "shot.png");
    ASSERT_THAT(names_in(capture), ElementsAre("R", "G", "B"));
    const Channel& red = capture.image.channels[0];
    EXPECT_EQ(true_range(red, 0).low, -open_end);
    EXPECT_LT(true_range(red, 1).high, 1);
    EXPECT_EQ(true_range(red, 2).high, open_end);
}

TEST_F(ReadCapture, ATableMapsNamesAxesAndUnits) {
    // Bottom row first, y up, roughness in the normal's alpha, and depth in metres.
    save("Colour Target 1.png",
         [](int x, int y, int c) {
             return c == 3   ? swirl(x, 15 - y, 0)
                    : c == 2 ? 1 - biased_normal(x, 15 - y, 1)
                             : biased_normal(x, 15 - y, 2 * c);
         },
         {"R", "G", "B", "A"});
    save("linear_z.exr", [](int, int y, int) { return 25 - y; }, {"R"});
    save("lit.png", swirl);
    write_text(folder / "layers.toml",
               "\xEF\xBB\xBF"
               "format = 1\r\nflip_vertically = true\r\n"
               "normal = { from = 'target 1', channels = ['R', '-b', 'g'] }\r\n"
               "roughness = { from = 'Colour_Target_1', channels = 'a' }\r\n"
               "depth = { from = 'linear_z', scale = 100 }\r\n");
    const Capture capture = read_capture(folder.path());
    expect_layer(capture, normal, sample_normal, 2.401 / 255);
    expect_layer(capture, {"roughness"}, swirl, 1.201 / 255);
    expect_layer(
        capture, {"depth"}, [](int, int y, int) { return 1000 + 100 * y; }, 3.2);
    EXPECT_EQ(capture.image.find("R"), nullptr);

    write_text(folder / "other.toml", "lit = true");
    EXPECT_THAT(names_in(read_capture(folder.path(), {folder / "other.toml"})), ElementsAre("R", "G", "B"));
}

TEST_F(ReadCapture, ABadTableSaysWhereAndWhat) {
    save("albedo.png", swirl);
    const auto with_table = [&](const char* text) {
        write_text(folder / "layers.toml", text);
        return [&] { read_capture(folder.path()); };
    };
    EXPECT_THAT(with_table("\nnormals = 'x'"), refuses("layers.toml:2"));
    EXPECT_THAT(with_table("normal = 'GBufferA'"), refuses("has only albedo.png"));
    EXPECT_THAT(with_table("albedo.channels = ['r', 'g']"), refuses("three channels"));
    EXPECT_THAT(with_table("roughness = { from = 'albedo', channels = 'a' }"), refuses("no channel A"));
    EXPECT_THAT(with_table("albedo.scale = 0"), refuses("other than 0"));
    EXPECT_THAT(with_table("format = 2"), refuses("format"));
}

TEST_F(ReadCapture, WhatCannotBeJudgedIsAnError) {
    const auto reading = [&](const char* name) { return [this, name] { read_capture(folder / name); }; };
    save("a/one.png", swirl);
    save("a/two.png", swirl);
    EXPECT_THAT(reading("a"), refuses("no layer to judge among one.png, two.png"));
    save("b/HighresScreenshot00000.png", swirl);
    EXPECT_THAT(reading("b"), refuses("lit colour is not judged"));
    save("c/depth.png", swirl);
    EXPECT_THAT(reading("c"), refuses("save it as EXR"));
    save("d/albedo.png", swirl);
    write_png(folder / "d/normal.png", swirl_image(8, 8));
    EXPECT_THAT(reading("d"), refuses("of one size"));
    save("e.exr", swirl, {"normal.X", "normal.Y"});
    EXPECT_THAT(reading("e.exr"), refuses("X, Y and Z"));
    EXPECT_THAT(reading("absent.exr"), refuses("absent.exr"));
}

TEST_F(ReadCapture, OneOfSeveralShotsIsChosenByItsOwnFile) {
    for (const std::string shot : {"HighresScreenshot00000", "HighresScreenshot00001"}) {
        save(shot + ".exr", swirl);
        save(shot + "_BaseColor.exr", [&](int, int, int) { return shot.back() == '1' ? 0.5 : 0.25; });
    }
    EXPECT_THAT([&] { read_capture(folder.path()); }, refuses("one capture to a folder"));
    EXPECT_EQ(read_capture(folder / "HighresScreenshot00001.exr").image.channels.at(0).values[0], 0.5);
}

TEST_F(ReadCapture, AFolderOfCapturesIsListedByScene) {
    for (const char* name : {"cliff.exr", "cliff.png", "fade.exr", "dune.0000.exr", "dune.0031.exr",
                             "hill/albedo.png", "rock.exr", "rock_BaseColor.exr", "rock_Specular.exr"}) {
        save(name, swirl);
    }
    const auto captures = list_captures(folder.path());
    EXPECT_THAT(captures, ElementsAre(Key("cliff"), Key("dune"), Key("fade"), Key("hill"), Key("rock")));
    EXPECT_EQ(captures.at("cliff").path.filename(), "cliff.exr");
    EXPECT_THAT(captures.at("cliff").passed_over, testing::IsEmpty());
    EXPECT_EQ(captures.at("dune").path.filename(), "dune.0031.exr");
    EXPECT_THAT(captures.at("dune").passed_over, ElementsAre(folder / "dune.0000.exr"));
    EXPECT_FALSE(is_one_capture(folder.path()));
    EXPECT_TRUE(is_one_capture(folder / "hill"));
}

}  // namespace
}  // namespace gt::test

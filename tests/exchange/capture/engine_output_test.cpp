#include <cmath>

#include "exchange/capture/capture.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "image/transfer.hpp"
#include "image/write.hpp"
#include "judge/judge.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/images.hpp"
#include "support/small_scenes.hpp"

// Correct frames, saved as engines save them.
namespace gt::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class EngineOutput : public testing::Test {
protected:
    /// The frame's albedo, with each value changed.
    Image albedo(const std::function<double(double value, int channel)>& change,
                 bool upside_down = false) const {
        return make_image(frame.width, frame.height, {"R", "G", "B"}, [&](int x, int y, int c) {
            const Channel& channel = *frame.find(std::string("albedo.") + "RGB"[c]);
            return change(channel.values[frame.index(x, upside_down ? frame.height - 1 - y : y)], c);
        });
    }

    Capture read(const std::string& table = "") const {
        if (!table.empty()) write_text(folder / "layers.toml", table);
        return read_capture(folder.path());
    }

    /// A device with no errors of its own, so that only the file's show.
    std::int64_t outside(const Capture& capture) const {
        return judge(scene, frame, capture.image, exact).verdict.outside;
    }

    TempFolder folder;
    Tolerances exact{};
    Scene scene =
        parse_scene(small_hill, folder / "hill.toml", {.overrides = {"sampler.filter=point"}}).scene;
    Image frame = render(scene).frame;
};

double cut_to(const Precision& precision, double value) {
    return std::floor(value / step_at(precision, value)) * step_at(precision, value);
}

TEST_F(EngineOutput, ValuesThatFitAHalfAreOfferedTheSettingThatMakesThemPass) {
    write_exr(folder / "albedo.exr", albedo([](double v, int) { return cut_to({.bits = 10}, v); }));
    EXPECT_GT(outside(read()), 0);
    const std::string cure = R"(albedo = { gbuffer = "half" })";
    EXPECT_THAT(read().assumptions, Contains(HasSubstr(cure)));
    EXPECT_THAT(diagnose(scene, read().image, exact).answer, HasSubstr(cure));
    EXPECT_EQ(outside(read(cure)), 0);
    EXPECT_THAT(read(cure).assumptions, Not(Contains(HasSubstr("narrower"))));
}

TEST_F(EngineOutput, EachNarrowerFormatIsToldFromTheOthersAndFromNone) {
    const auto offer = [&](bool half_file, double (*change)(double, int)) {
        write_exr(folder / "albedo.exr", albedo(change), {.half = half_file});
        std::string all;
        for (const std::string& line : read().assumptions) all += line;
        return all;
    };
    const auto bytes = [](double v, int) { return std::round(v * 255) / 255; };
    EXPECT_THAT(offer(false, bytes), HasSubstr("\"unorm8\""));
    EXPECT_THAT(
        offer(false, [](double v, int) { return srgb_to_linear(std::round(linear_to_srgb(v) * 255) / 255); }),
        HasSubstr("\"srgb8\""));
    EXPECT_THAT(offer(true, [](double v, int c) { return cut_to({.bits = c == 2 ? 5 : 6}, v); }),
                HasSubstr("\"r11g11b10\""));
    for (const bool half_file : {false, true}) {
        EXPECT_THAT(offer(half_file, [](double v, int) { return v; }), Not(HasSubstr("narrower")));
        EXPECT_THAT(offer(half_file, [](double, int) { return 0.5; }), Not(HasSubstr("narrower")));
    }
}

TEST_F(EngineOutput, AFlippedLinearTruncatedPngIsExplainedAndThenPasses) {
    const auto truncated = [](double v, int) { return std::floor(v * 255) / 255; };
    write_png(folder / "albedo.png",
              albedo([&](double v, int c) { return v == 0 ? 0.3 : truncated(v, c); }, true));
    const Diagnosis diagnosis = diagnose(scene, read().image, exact);
    EXPECT_EQ(diagnosis.causes.at(0).name, "file-misread");
    const std::string rule = R"(albedo = { curve = "linear", rounding = "down" })";
    EXPECT_THAT(diagnosis.answer,
                AllOf(HasSubstr("flip_vertically = true"), HasSubstr(rule), HasSubstr("sky")));

    write_png(folder / "albedo.png", albedo(truncated, true));
    EXPECT_EQ(outside(read("flip_vertically = true\n" + rule)), 0);

    // Allowing for truncation moves the range that a code stands for. It does not widen it.
    write_png(folder / "albedo.png", albedo([](double v, int) { return std::ceil(v * 255) / 255; }, true));
    EXPECT_GT(outside(read()), 0);
    EXPECT_NE(diagnose(scene, read().image, exact).finding, Finding::fault);
}

TEST_F(EngineOutput, Godot3sUnsortedChannelsAreReadAsListed) {
    // Sorted, the stored order is A, B, G, R. Godot's file has other names for the same four places.
    Bytes file =
        encode_exr(make_image(2, 2, {"A", "B", "G", "R"}, [](int, int, int c) { return 0.25 * (c + 1); }),
                   {.half = true});
    for (std::size_t c = 0; c < 4; ++c) file.at(28 + 18 * c) = "BGRA"[c];
    write_file(folder / "albedo.exr", file);
    const Capture capture = read();
    EXPECT_EQ(capture.image.find("albedo.R")->values[0], 0.75);
    EXPECT_EQ(capture.image.find("albedo.B")->values[0], 0.25);
    EXPECT_THAT(capture.assumptions, Contains(HasSubstr("as Godot 3 writes them")));
}

}  // namespace
}  // namespace gt::test

#include <utility>

#include "core/math/functions.hpp"
#include "exchange/capture/capture.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "explain/diagnose/diagnose_gbuffer.hpp"
#include "explain/diagnose/test_scenes.hpp"
#include "image/read.hpp"
#include "image/write.hpp"
#include "judge/judge.hpp"
#include "judge/profile.hpp"
#include "support/images.hpp"

// Capture sets laid out and encoded as Epic documents them. Our reference draws them, not Unreal.
namespace gt::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

const std::vector<std::string> shot_camera{
    "camera.position=[60,760,500]", "camera.rotation={pitch=-9,yaw=4,roll=3}", "camera.fov_horizontal=64"};

double rounded(double value, double top) { return std::round(value * top) / top; }

/// A frame as it comes out of the default G-buffer, with an engine's own idea of light and sky.
class EngineFrame {
public:
    explicit EngineFrame(Image frame) : frame_(std::move(frame)) {}

    Image buffer(const std::string& name, const std::string& prefix, bool srgb = false) const {
        const std::size_t first = name == "BaseColor"     ? 6
                                  : name == "WorldNormal" ? 9
                                  : name == "Roughness"   ? 12
                                  : name == "WorldDepth"  ? 1
                                                          : 13;
        return make_image(
            frame_.width, frame_.height, {prefix + "R", prefix + "G", prefix + "B", prefix + "A"},
            [&](int x, int y, int c) {
                if (c == 3) return 1.0;
                const bool sky = frame_.channels[0].values[frame_.index(x, y)] == 0;
                double value =
                    frame_.channels[first + (first == 1 || first == 12 ? 0 : c)].values[frame_.index(x, y)];
                if (first == 1) return sky ? 65504 : value;
                if (first == 6) value = srgb_to_linear(rounded(linear_to_srgb(value), 255));
                if (first == 9) value = sky ? 0 : rounded((value + 1) / 2, 1023);
                if (first == 12) value = rounded(value, 255);
                if (first == 13) value = 0.3 + 0.5 * value;
                return srgb ? linear_to_srgb(value) : value;
            });
    }

    void write_high_res_shot(const std::filesystem::path& folder, bool hdr) const {
        for (const std::string name :
             {"", "BaseColor", "WorldNormal", "Roughness", "Specular", "SceneColor", "SceneDepth"}) {
            const auto path = folder / ("HighresScreenshot00000" + (name.empty() ? "" : "_" + name) +
                                        (hdr ? ".exr" : ".png"));
            if (hdr) {
                write_exr(path, buffer(name, ""), {true, ExrCompression::piz});
            } else {
                write_png(path, buffer(name, "", name != "Roughness"));
            }
        }
    }

    void write_movie_frame(const std::filesystem::path& file, const std::string& fov = "64.000000") const {
        Image image = buffer("", "");
        for (const std::string name : {"BaseColor", "WorldNormal", "Roughness", "WorldDepth"}) {
            for (Channel& c : buffer(name, "FinalImageMovieRenderQueue_" + name + ".").channels)
                image.channels.push_back(std::move(c));
        }
        image.attributes = {
            {"unreal/camera/curPos/x", "60.000000"},  {"unreal/camera/curPos/y", "760.000000"},
            {"unreal/camera/curPos/z", "500.000000"}, {"unreal/camera/curRot/pitch", "-9.000000"},
            {"unreal/camera/curRot/yaw", "4.000000"}, {"unreal/camera/curRot/roll", "3.000000"},
            {"unreal/camera/FinalImage/fov", fov}};
        write_exr(file, image, {true, ExrCompression::piz});
    }

private:
    Image frame_;
};

struct EngineOutcome {
    CaptureVerdict verdict;
    Diagnosis diagnosis;
};

EngineOutcome check_and_diagnose(Scene scene, Capture& capture) {
    adopt_capture_camera(scene, capture);
    const Tolerances& tolerances = profile_for_device(capture.device).tolerances;
    return {judge(scene, render(scene).frame, capture.image, tolerances).verdict,
            diagnose(scene, capture.image, tolerances)};
}

class HighResShot : public testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(As, HighResShot, testing::Bool(),
                         [](const auto& hdr) { return hdr.param ? "HalfPiz" : "GammaEncodedPng"; });

TEST_P(HighResShot, ACorrectDumpPasses) {
    const TempFolder folder;
    const Scene scene = rock_on_slope();
    EngineFrame(drawn_with(scene)).write_high_res_shot(folder.path(), GetParam());
    Capture capture = read_capture(folder.path());
    EXPECT_TRUE(capture.from_engine);
    EXPECT_EQ(capture.gamma_encoded_normals, !GetParam());
    EXPECT_THAT(capture.assumptions, Contains(HasSubstr("SceneDepth is not judged")));
    const EngineOutcome outcome = check_and_diagnose(scene, capture);
    EXPECT_EQ(outcome.verdict.verdict, Verdict::pass);
    EXPECT_EQ(outcome.verdict.layers.size(), 3);
    EXPECT_EQ(outcome.diagnosis.finding, Finding::no_fault);
}

TEST_P(HighResShot, TangentSpacePagesFailAndAreNamed) {
    const TempFolder folder;
    const Scene scene = rock_on_slope();
    EngineFrame(drawn_with(scene, {Fault::landscape_normal_tangent}))
        .write_high_res_shot(folder.path(), GetParam());
    Capture capture = read_capture(folder.path());
    const EngineOutcome outcome = check_and_diagnose(scene, capture);
    EXPECT_EQ(outcome.verdict.first_layer, "normal");
    EXPECT_EQ(outcome.diagnosis.finding, Finding::fault);
    EXPECT_EQ(outcome.diagnosis.causes.at(0).name, "landscape-normal-tangent");
}

TEST(MovieRenderQueue, IsJudgedThroughTheCameraInItsHeader) {
    const TempFolder folder;
    EngineFrame(drawn_with(rock_on_slope(shot_camera))).write_movie_frame(folder / "slope.0001.exr");
    Capture capture = read_capture(folder.path());
    const EngineOutcome outcome = check_and_diagnose(rock_on_slope(), capture);
    EXPECT_EQ(outcome.verdict.verdict, Verdict::pass);
    EXPECT_EQ(outcome.verdict.layers.size(), 4);
    EXPECT_EQ(outcome.diagnosis.finding, Finding::no_fault);
    EXPECT_THAT(capture.assumptions, Contains(HasSubstr("are sky")));

    capture.camera.reset();
    EXPECT_EQ(check_and_diagnose(rock_on_slope(), capture).verdict.verdict, Verdict::fail);
}

TEST(MovieRenderQueue, FaultsAreNamedWithTheSceneAndWithout) {
    const TempFolder folder;
    for (const Fault fault : {Fault::landscape_normal_tangent, Fault::colour_pages_empty}) {
        EngineFrame(drawn_with(rock_on_slope(shot_camera), {fault})).write_movie_frame(folder / "slope.exr");
        Capture capture = read_capture(folder / "slope.exr");
        const EngineOutcome outcome = check_and_diagnose(rock_on_slope(), capture);
        EXPECT_EQ(outcome.verdict.verdict, Verdict::fail);
        EXPECT_EQ(outcome.diagnosis.causes.at(0).name, fault_name(fault));
        EXPECT_EQ(diagnose_gbuffer(capture.image, {capture.camera, Space::unreal}).causes.at(0).name,
                  fault_name(fault));
    }
}

TEST(MovieRenderGraph, ItsCameraKeysAreReadAndOthersAreNoted) {
    const TempFolder folder;
    EngineFrame(drawn_with(rock_on_slope({"camera.size=[8,8]"}))).write_movie_frame(folder / "slope.exr");
    Image image = read_image(folder / "slope.exr");
    const auto queue_keys = std::exchange(image.attributes, {});
    const auto with_prefix = [&](const std::string& prefix) {
        image.attributes.clear();
        for (const auto& [key, value] : queue_keys)
            image.attributes[prefix + (key.ends_with("fov") ? "fov" : key.substr(key.find("cur")))] = value;
        write_exr(folder / "slope.exr", image);
        return read_capture(folder / "slope.exr");
    };
    EXPECT_EQ(with_prefix("unreal/layerData/rgba/").camera.value_or(Camera{}).position.y, 760);
    EXPECT_THAT(with_prefix("unreal/lens/").assumptions, Contains(HasSubstr("camera is not used")));
}

TEST(UnrealNormals, ThatWereClampedOrClippedAreRefusedWithTheCause) {
    const TempFolder folder;
    const Image halved = EngineFrame(drawn_with(rock_on_slope())).buffer("WorldNormal", "");
    const auto reading = [&](const std::string& name, double (*spoil)(double)) {
        Image image = halved;
        for (Channel& channel : image.channels) {
            for (float& value : channel.values) value = static_cast<float>(spoil(value));
        }
        const auto file = folder / name;
        write_file(file, name.ends_with(".png") ? encode_png(image) : encode_exr(image, {.half = true}));
        return [file] { read_capture(file); };
    };
    EXPECT_THAT(reading("a_WorldNormal.exr", [](double s) { return max(2 * s - 1, 0.0); }),
                refuses("clamped at 0"));
    EXPECT_THAT(reading("b_WorldNormal.png", [](double s) { return linear_to_srgb(max(2 * s - 1, 0.0)); }),
                refuses("clamped at 0"));
    EXPECT_THAT(reading("c_WorldNormal.png", [](double s) { return 2.5 * s; }), refuses("clipped at 1"));
    EXPECT_NO_THROW(reading("d_WorldNormal.exr", [](double s) { return s == 0 ? 0 : 2 * s - 1; })());
}

TEST(MovieRenderQueue, AHeaderThatIsNotANumberIsRefused) {
    const TempFolder folder;
    EngineFrame(drawn_with(rock_on_slope({"camera.size=[8,8]"})))
        .write_movie_frame(folder / "slope.exr", "64,5");
    EXPECT_THAT([&] { read_capture(folder / "slope.exr"); }, refuses("fov is \"64,5\""));
}

}  // namespace
}  // namespace gt::test

#include "explain/diagnose/diagnose_gbuffer.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/error.hpp"
#include "support/spoil_capture.hpp"
#include "test_scenes.hpp"

namespace gt::test {
namespace {

/// "VERDICT FIRST-CAUSE"
std::string outcome(const Image& capture, const GBufferOptions& options = {}) {
    const Diagnosis diagnosis = diagnose_gbuffer(capture, options);
    return std::string(finding_name(diagnosis.finding)) +
           (diagnosis.causes.empty() ? "" : " " + diagnosis.causes[0].name);
}

enum class Layers { all, no_object, depth_only, blend_off };

class GBufferAlone : public testing::TestWithParam<Layers> {
protected:
    std::string outcome_of(const Image& capture) const {
        switch (GetParam()) {
            case Layers::no_object:
                return outcome(without_layers(capture, {"object"}));
            case Layers::depth_only:
                return outcome(without_layers(capture, {"object", "position", "fade"}),
                               {.camera = scene.camera});
            case Layers::blend_off:
                return outcome(without_layers(capture, {"object"}), {.blend_off = &blend_off});
            case Layers::all:
                break;
        }
        return outcome(capture);
    }

    Scene scene = rock_on_slope();
    Scene unblended = rock_on_slope({"mesh.0.blend.enabled=false"});
    Image blend_off = drawn_with(unblended);
};

TEST_P(GBufferAlone, SeparatesTheUsualCauses) {
    EXPECT_EQ(outcome_of(drawn_with(scene)), "no-fault");
    EXPECT_EQ(outcome_of(drawn_with(scene, {Fault::landscape_normal_tangent})),
              "fault landscape-normal-tangent");
    EXPECT_EQ(outcome_of(drawn_with(scene, {Fault::colour_pages_empty})), "fault colour-pages-empty");
    EXPECT_EQ(outcome_of(drawn_with(scene, {Fault::normal_pages_empty})), "fault normal-pages-empty");
    EXPECT_EQ(outcome_of(drawn_with(scene, {Fault::colour_srgb_twice})), "ambiguous colour-srgb-twice");
    EXPECT_EQ(outcome_of(blend_off), "ambiguous no-blend");

    Image encoded = drawn_with(scene);
    gamma_encode(encoded);
    EXPECT_EQ(outcome_of(encoded), "fault gamma-encoded");

    blend_off = drawn_with(unblended, {Fault::mesh_normal_tangent});
    EXPECT_EQ(outcome_of(drawn_with(scene, {Fault::mesh_normal_tangent})), "fault mesh-normal-tangent");
}

INSTANTIATE_TEST_SUITE_P(Diagnose, GBufferAlone,
                         testing::Values(Layers::all, Layers::no_object, Layers::depth_only,
                                         Layers::blend_off));

TEST(DiagnoseGBuffer, MeasuresTheSlopeAndFindsWhichWayIsUp) {
    Image capture = drawn_with(rock_on_slope(), {Fault::landscape_normal_tangent});
    for (const char* up : {"z is up", "y is up"}) {
        const Diagnosis diagnosis = diagnose_gbuffer(capture);
        EXPECT_THAT(diagnosis.answer, testing::HasSubstr("ignore a 20 degree slope"));
        EXPECT_THAT(diagnosis.assumptions, testing::Contains(testing::HasSubstr(up)));
        std::swap(capture.find("position.Y")->values, capture.find("position.Z")->values);
        std::swap(capture.find("normal.Y")->values, capture.find("normal.Z")->values);
    }
}

TEST(DiagnoseGBuffer, WarnsOnFlatGround) {
    const Diagnosis diagnosis = diagnose_gbuffer(
        drawn_with(rock_on_slope({"terrain.height_range=[290,290.001]"}), {Fault::landscape_normal_tangent}));
    EXPECT_EQ(diagnosis.finding, Finding::no_fault);
    EXPECT_THAT(diagnosis.warnings,
                testing::Contains(testing::HasSubstr("cannot show landscape-normal-tangent")));
}

TEST(DiagnoseGBuffer, AMeshWhollyInTheBandIsNotBlamedForPointingUp) {
    const Image capture = drawn_with(rock_on_slope({"mesh.0.blend.fade_start=900"}));
    const Image blend_off = drawn_with(rock_on_slope({"mesh.0.blend.enabled=false"}));
    EXPECT_EQ(outcome(capture), "ambiguous mesh-normal-tangent");
    EXPECT_EQ(outcome(capture, {.blend_off = &blend_off}), "no-fault");
}

TEST(DiagnoseGBuffer, DoesNotJudgeWhatItCannotSee) {
    EXPECT_EQ(outcome(drawn_with(three_layers())), "unexplained");
    Image capture = drawn_with(rock_on_slope());
    capture.find("normal.X")->values[capture.index(64, 50)] = NAN;
    EXPECT_EQ(outcome(capture), "unexplained not-finite");
}

TEST(DiagnoseGBuffer, SaysWhatIsMissing) {
    const Image capture = drawn_with(rock_on_slope());
    const auto refuses = [](const Image& image, const GBufferOptions& options, const char* words) {
        EXPECT_THAT([&] { diagnose_gbuffer(image, options); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
    };
    refuses(without_layers(capture, {"normal"}), {}, "has no normal");
    refuses(without_layers(capture, {"position"}), {}, "--set camera.position");
    const Image smaller = drawn_with(three_layers());
    refuses(capture, {.blend_off = &smaller}, "48 x 48");
}

TEST(UndoneGamma, TurnsAPassIntoAFaultOfTheCapture) {
    Diagnosis diagnosis = diagnose_gbuffer(drawn_with(rock_on_slope()));
    add_undone_gamma(diagnosis);
    EXPECT_EQ(diagnosis.finding, Finding::fault);
    ASSERT_EQ(diagnosis.causes.size(), 1);
    EXPECT_EQ(diagnosis.causes[0].name, "gamma-encoded");
}

}  // namespace
}  // namespace gt::test

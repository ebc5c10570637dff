#include "explain/diagnose/diagnose.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/toml/toml_string.hpp"
#include "explain/diagnose/wording.hpp"
#include "judge/profile.hpp"
#include "support/folders.hpp"
#include "support/spoil_capture.hpp"
#include "test_scenes.hpp"

namespace gt::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

Diagnosis diagnosed(const Scene& scene, const Image& capture) {
    return diagnose(scene, capture, load_profile("nvidia").tolerances);
}

std::vector<std::string> found(const Diagnosis& diagnosis) {
    return names_with_role(diagnosis.causes, Cause::Role::found);
}

TEST(Diagnose, NamesTheSlopeThatTangentSpacePagesIgnore) {
    const Scene scene = rock_on_slope();
    const Diagnosis diagnosis = diagnosed(scene, drawn_with(scene, {Fault::landscape_normal_tangent}));
    EXPECT_EQ(diagnosis.finding, Finding::fault);
    EXPECT_EQ(diagnosis.answer,
              "The base's normals ignore a 20 degree slope while its colour is right: add a Tangent to World "
              "transform before the landscape's RVT output.");
    ASSERT_GE(diagnosis.causes.size(), 2);
    EXPECT_EQ(diagnosis.causes[0].explained, 1);
    EXPECT_LT(diagnosis.causes[1].explained, 0.5);
    ASSERT_TRUE(diagnosis.darkness);
    EXPECT_LT(diagnosis.darkness->brightness, 0.85);
    EXPECT_NEAR(diagnosis.darkness->normal, 1, 0.01);

    const Json json = Json::parse(diagnosis_json(diagnosis));
    EXPECT_EQ(json["verdict"], "fault");
    EXPECT_EQ(json["causes"][0]["name"], "landscape-normal-tangent");
    EXPECT_EQ(json["causes"][0]["explained"], 1);
    EXPECT_THAT(diagnosis_text(diagnosis), HasSubstr("Runner-up: "));
}

TEST(Diagnose, FlatGroundHidesTangentSpacePagesAndSaysSo) {
    const Scene flat = rock_on_slope({"terrain.height_range=[290,290.001]"});
    const Diagnosis diagnosis = diagnosed(flat, drawn_with(flat, {Fault::landscape_normal_tangent}));
    EXPECT_EQ(diagnosis.finding, Finding::no_fault);
    EXPECT_THAT(diagnosis.causes, IsEmpty());
    EXPECT_THAT(diagnosis.warnings, Contains(HasSubstr("cannot show tangent-space pages")));

    const Scene slope = rock_on_slope();
    EXPECT_THAT(diagnosed(slope, drawn_with(slope)).warnings,
                Not(Contains(HasSubstr("landscape-normal-tangent"))));
}

TEST(Diagnose, ALowSunDarkensACorrectBase) {
    // sin 10 degrees is 0.174. The rock has the ground's colour, so only the normal is left.
    const Scene scene =
        rock_on_slope({"terrain.height_range=[290,290.001]", "sun.direction=[-0.985,0,0.174]",
                       "mesh.0.base_color=[0.4,0.4,0.4]", "terrain.layer.0.albedo=[0.4,0.4,0.4]"});
    const Diagnosis diagnosis = diagnosed(scene, drawn_with(scene));
    EXPECT_EQ(diagnosis.finding, Finding::no_fault);
    EXPECT_THAT(diagnosis.answer, HasSubstr("the sun is low, 10 degrees"));
    ASSERT_TRUE(diagnosis.darkness);
    EXPECT_NEAR(diagnosis.darkness->colour, 0, 0.02);  // 8-bit pages round 0.4 by 0.5 %.
    EXPECT_NEAR(diagnosis.darkness->normal, 1, 0.05);
}

TEST(Diagnose, ExplainsADarkBaseOnGroundThatAShaderDraws) {
    const TempFolder folder;
    write_text(folder / "coal.frag",
               "#version 330\nout vec4 albedo;\nvoid main() { albedo = vec4(0.02); }\n");
    const Scene scene = rock_on_slope({"terrain.shader.file=" + toml_string(to_utf8(folder / "coal.frag")),
                                       "terrain.shader.outputs={ albedo = 'albedo' }"});
    const Diagnosis diagnosis = diagnosed(scene, drawn_with(scene));
    EXPECT_EQ(diagnosis.finding, Finding::no_fault);
    EXPECT_THAT(diagnosis.answer, HasSubstr("the ground's colour"));
    ASSERT_TRUE(diagnosis.darkness);
    EXPECT_LT(diagnosis.darkness->brightness, 0.85);
}

TEST(Diagnose, NamesTwoFaultsAndSplitsTheDarknessBetweenThem) {
    const Scene scene = rock_on_slope();
    const Diagnosis diagnosis =
        diagnosed(scene, drawn_with(scene, {Fault::landscape_normal_tangent, Fault::colour_srgb_twice}));
    EXPECT_EQ(diagnosis.finding, Finding::fault);
    EXPECT_THAT(found(diagnosis), UnorderedElementsAre("landscape-normal-tangent", "colour-srgb-twice"));
    ASSERT_TRUE(diagnosis.darkness);
    const Darkness& darkness = *diagnosis.darkness;
    EXPECT_GT(darkness.colour, 0.1);
    EXPECT_GT(darkness.normal, 0.1);
    EXPECT_NEAR(darkness.colour + darkness.normal, 1, 1e-3);
}

TEST(Diagnose, BlamesBakedOcclusionForWhatTheGBuffersDoNotShow) {
    const Scene scene = rock_on_slope({"mesh.0.orm=[0.2,0.8,0]"});
    const Diagnosis diagnosis =
        diagnosed(scene, drawn_with(rock_on_slope({"mesh.0.orm=[0.2,0.8,0]", "mesh.0.occlusion=true"})));
    EXPECT_THAT(found(diagnosis), ElementsAre("occlusion-switch"));
    ASSERT_TRUE(diagnosis.darkness);
    EXPECT_NEAR(diagnosis.darkness->occlusion, 1, 1e-3);
}

TEST(Diagnose, ReportsTheValuesThatTheCaptureUsed) {
    const Diagnosis diagnosis =
        diagnosed(rock_on_slope(),
                  drawn_with(rock_on_slope({"mesh.0.blend.fade_range=65", "mesh.0.blend.tint=[0.8,0.7,1]"})));
    EXPECT_EQ(diagnosis.finding, Finding::fault);
    ASSERT_THAT(found(diagnosis), ElementsAre("fade-range-mistyped", "tint-mistyped"));
    EXPECT_THAT(diagnosis.causes[0].fitted[0].in_capture, ElementsAre(65));
    EXPECT_THAT(diagnosis.causes[1].fitted[0].in_capture, ElementsAre(0.8, 0.7, 1));
    EXPECT_THAT(diagnosis.answer, HasSubstr("fade_range = 65 on rock where the scene has 150"));
}

TEST(Diagnose, FitsTheFadeStartWithoutAFadeLayer) {
    const Image capture = without_layers(drawn_with(rock_on_slope({"mesh.0.blend.fade_start=50"})), {"fade"});
    const Diagnosis diagnosis = diagnosed(rock_on_slope(), capture);
    ASSERT_THAT(names_with_role(diagnosis.causes, Cause::Role::rival),
                ElementsAre("fade-start-mistyped", "page-height-offset"));
    EXPECT_THAT(diagnosis.causes[0].fitted[0].in_capture, ElementsAre(50));
}

TEST(Diagnose, AFitRecruitsNoSecondCause) {
    for (const auto& [set, name] : {std::pair{"mesh.0.blend.noise_strength=0", "noise-strength-mistyped"},
                                    {"mesh.0.blend.fade_range=15", "fade-range-mistyped"}}) {
        EXPECT_THAT(found(diagnosed(rock_on_slope(), drawn_with(rock_on_slope({set})))), ElementsAre(name));
    }
}

TEST(Diagnose, SaysWhenOnlyTheDirectionOfAChangeShows) {
    const Diagnosis diagnosis =
        diagnosed(rock_on_slope(), drawn_with(rock_on_slope({"mesh.0.blend.fade_start=900"})));
    ASSERT_THAT(names_with_role(diagnosis.causes, Cause::Role::rival),
                ElementsAre("fade-start-mistyped", "page-height-offset"));
    EXPECT_TRUE(diagnosis.causes[0].fitted[0].open_ended);
}

TEST(Diagnose, FitsTheTransitionAndKnowsTheCataloguesOwn) {
    const Scene scene = three_layers();
    const Diagnosis typed = diagnosed(scene, drawn_with(three_layers({"terrain.transition=0.02"})));
    ASSERT_THAT(found(typed), ElementsAre("transition-mistyped"));
    EXPECT_THAT(typed.causes[0].fitted[0].in_capture, ElementsAre(0.02));

    const Diagnosis high = diagnosed(scene, drawn_with(scene, {Fault::transition_high}));
    EXPECT_EQ(high.finding, Finding::fault);
    EXPECT_THAT(found(high), ElementsAre("transition-high"));
}

TEST(Diagnose, NanIsExplainedOnlyWhereItIsCaptured) {
    const Scene scene = three_layers({"terrain.transition=0"});
    EXPECT_THAT(found(diagnosed(scene, drawn_with(scene, {Fault::transition_not_clamped}))),
                ElementsAre("transition-not-clamped"));
    EXPECT_THAT(found(diagnosed(scene, drawn_with(scene, {Fault::mask_half_range}))),
                ElementsAre("mask-half-range"));
}

TEST(Diagnose, BlamesTheCaptureForItsOwnMistakes) {
    const Scene scene = three_layers({"sun.color=[1,0.8,0.6]"});
    for (const auto& [name, spoil] : {std::pair{"flipped-vertically", &flip_vertically},
                                      {"red-blue-swapped", &swap_red_and_blue},
                                      {"gamma-encoded", &gamma_encode},
                                      {"half-pixel-offset", &copy_half_a_pixel_off}}) {
        Image capture = drawn_with(scene);
        spoil(capture);
        EXPECT_THAT(found(diagnosed(scene, capture)), ElementsAre(name));
    }
}

TEST(Diagnose, UnderAWhiteSunASwappedCaptureMayBeSwappedTextures) {
    Image capture = drawn_with(three_layers());
    swap_red_and_blue(capture);
    EXPECT_THAT(names_with_role(diagnosed(three_layers(), capture).causes, Cause::Role::rival),
                ElementsAre("red-blue-swapped", "texture-channels-swapped"));
}

TEST(Diagnose, SeesAHalfPixelShiftEitherWay) {
    const Scene standard = three_layers();
    const Scene d3d9 = three_layers({"camera.pixel_centre=\"d3d9\""});
    EXPECT_THAT(diagnosed(standard, drawn_with(d3d9)).answer,
                HasSubstr("half a pixel out of place (right and down)"));
    EXPECT_THAT(diagnosed(d3d9, drawn_with(standard)).answer,
                HasSubstr("half a pixel out of place (left and up)"));
}

TEST(Diagnose, SeesAFaultThroughACaptureMistake) {
    const Scene scene = rock_on_slope();
    Image capture = drawn_with(scene, {Fault::noise_ungated});
    flip_vertically(capture);
    EXPECT_THAT(found(diagnosed(scene, capture)), ElementsAre("flipped-vertically", "noise-ungated"));
}

TEST(Diagnose, NoBlendAtAllHasSeveralCauses) {
    const Diagnosis diagnosis =
        diagnosed(rock_on_slope(), drawn_with(rock_on_slope({"mesh.0.blend.enabled=false"})));
    EXPECT_EQ(diagnosis.finding, Finding::ambiguous);
    EXPECT_THAT(names_with_role(diagnosis.causes, Cause::Role::rival),
                testing::IsSupersetOf({"height-pages-empty", "no-blend"}));
    EXPECT_THAT(diagnosis.deciding_capture, HasSubstr("world height"));
}

TEST(Diagnose, EmptyColourPagesAndABlackTintOnTheGroundRenderAlike) {
    const Scene scene = rock_on_slope({"mesh.0.blend.tint_applies_to=\"ground\""});
    const Diagnosis diagnosis = diagnosed(scene, drawn_with(scene, {Fault::colour_pages_empty}));
    EXPECT_EQ(diagnosis.finding, Finding::ambiguous);
    EXPECT_THAT(names_with_role(diagnosis.causes, Cause::Role::rival),
                ElementsAre("colour-pages-empty", "tint-mistyped"));
}

TEST(Diagnose, AnEnginesOwnNoiseIsNoFaultAndHidesNone) {
    const Scene scene = rock_on_slope();
    const Scene engine = rock_on_slope({"mesh.0.blend.noise_tile=0.023"});
    const Diagnosis alone = diagnosed(scene, drawn_with(engine));
    EXPECT_EQ(alone.finding, Finding::ambiguous);
    EXPECT_EQ(alone.causes[0].name, "other-noise");
    EXPECT_THAT(found(diagnosed(scene, drawn_with(engine, {Fault::landscape_normal_tangent}))),
                ElementsAre("landscape-normal-tangent", "other-noise"));
}

TEST(Diagnose, NamesNothingForAChangeThatItDoesNotKnow) {
    const Diagnosis sun = diagnosed(three_layers(), drawn_with(three_layers({"sun.intensity=0.7"})));
    EXPECT_EQ(sun.finding, Finding::unexplained);
    EXPECT_THAT(found(sun), IsEmpty());
    EXPECT_THAT(sun.answer, HasSubstr("only its lighting differs"));

    const Diagnosis land =
        diagnosed(three_layers(), drawn_with(three_layers({"terrain.height_range=[0,9]"})));
    EXPECT_EQ(land.finding, Finding::unexplained);
    EXPECT_THAT(land.answer, HasSubstr("the geometry differs"));
}

TEST(Diagnose, OneStrayPixelIsNoFault) {
    const Scene scene = rock_on_slope();
    Image capture = drawn_with(scene);
    capture.find("albedo.G")->values[capture.index(64, 50)] *= 0.5F;
    const Diagnosis diagnosis = diagnosed(scene, capture);
    EXPECT_EQ(diagnosis.outside, 1);
    EXPECT_THAT(found(diagnosis), IsEmpty());
}

TEST(Diagnose, RefusesACaptureOfAnotherSize) {
    EXPECT_THROW(diagnosed(rock_on_slope(), drawn_with(three_layers())), InputError);
}

}  // namespace
}  // namespace gt::test

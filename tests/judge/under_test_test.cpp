#include "judge/under_test.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "judge/judge.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/small_scenes.hpp"

namespace gt::test {
namespace {

/// The reference's own frame as the capture.
CaptureVerdict verdict_on_itself(const std::string& toml, const JudgeOptions& options = {},
                                 const std::vector<std::string>& overrides = {}) {
    const Scene scene = parse_scene(toml, "scene.toml", {.overrides = overrides}).scene;
    Tolerances tolerances = load_profile("llvmpipe").tolerances;
    tolerances.filter_unorm8 = 1;  // Useless for every texture that is not a constant.
    const Image frame = render(scene).frame;
    return judge(scene, frame, frame, tolerances, options).verdict;
}

/// A textured box that covers 8 x 8 of the plain's 40 x 24 pixels.
std::string plain_with_box() {
    return std::string(small_plain) +
           "[[mesh]]\nfile = { generate = 'box', size = [8, 2, 8] }\nmaterial = { generate = 'rock', size = "
           "16 }\n";
}

TEST(UnderTest, ASmallMeshWithUselessBoundsIsInconclusive) {
    const CaptureVerdict verdict = verdict_on_itself(plain_with_box());
    EXPECT_EQ(verdict.verdict, Verdict::inconclusive);
    EXPECT_THAT(verdict.doubt, testing::HasSubstr("the meshes"));
    EXPECT_NEAR(verdict.undecided, 64.0 / 960, 0.005);
    EXPECT_GT(verdict.undecided_under_test, 0.95);
    EXPECT_EQ(verdict.pixels_under_test, 960);
}

TEST(UnderTest, OnlyThePixelsOfTheUsersPassesCount) {
    const CaptureVerdict terrain = verdict_on_itself(plain_with_box(), {.user_passes = {"terrain_albedo"}});
    EXPECT_EQ(terrain.verdict, Verdict::pass);
    EXPECT_EQ(terrain.pixels_under_test, 960 - 64);

    const CaptureVerdict mesh = verdict_on_itself(plain_with_box(), {.user_passes = {"mesh_material"}});
    EXPECT_EQ(mesh.verdict, Verdict::inconclusive);
    EXPECT_EQ(mesh.pixels_under_test, 64);
}

TEST(UnderTest, PagesThatNoMeshShowsAreNotJudged) {
    const CaptureVerdict verdict = verdict_on_itself(plain_with_box(), {.user_passes = {"page_writer"}});
    EXPECT_EQ(verdict.verdict, Verdict::inconclusive);
    EXPECT_THAT(verdict.doubt, testing::HasSubstr("page_writer drew nothing"));
}

TEST(UnderTest, TheSkyDoesNotVouchForAFarTerrain) {
    const CaptureVerdict verdict =
        verdict_on_itself(std::string(small_hill), {}, {"camera.position=[16,60,90]"});
    EXPECT_LT(verdict.undecided, 0.25);
    EXPECT_EQ(verdict.verdict, Verdict::inconclusive);
}

}  // namespace
}  // namespace gt::test

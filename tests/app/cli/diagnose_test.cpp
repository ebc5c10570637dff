#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "image/read.hpp"
#include "image/write.hpp"
#include "support/spoil_capture.hpp"

namespace gt::test {
namespace {

/// The walk-through's scene, small, and its frames as captures.
class DarkBase : public ProgramTest {
protected:
    Outcome on_scene(const std::string& command, const Words& more) const {
        Words words{command, to_utf8(source_folder() / "docs/dark-base/slope.toml"), "--set",
                    "camera.size=[128,72]"};
        words.insert(words.end(), more.begin(), more.end());
        return run(words);
    }

    void SetUp() override {
        ASSERT_THAT(on_scene("render", {"--out", "dark", "--fault", "landscape-normal-tangent"}),
                    exits_with(0));
    }
};

TEST_F(DarkBase, DiagnoseFailsUntilTheFixIsMade) {
    const Outcome dark = on_scene("diagnose", {"--capture", "dark/slope.exr", "--json"});
    ASSERT_THAT(dark, exits_with(1));
    EXPECT_EQ(Json::parse(dark.out)["causes"][0]["name"], "landscape-normal-tangent");

    ASSERT_THAT(on_scene("render", {"--out", "fixed"}), exits_with(0));
    EXPECT_THAT(on_scene("diagnose", {"--capture", "fixed/slope.exr"}), exits_with(0, "no-fault: "));
}

TEST_F(DarkBase, InspectMarksTheNormal) {
    EXPECT_THAT(on_scene("inspect", {"--pixel", "60,57"}), exits_with(0, "height_above_ground"));
    EXPECT_THAT(on_scene("inspect", {"--pixel", "60,57", "--capture", "dark/slope.exr"}),
                exits_with(1, "The first layer outside its bounds is normal."));
    EXPECT_THAT(on_scene("inspect", {"--pixel", "128,0"}), exits_with(2, "to 127,71"));
}

TEST_F(DarkBase, WithNoSceneDepthNeedsACamera) {
    write_exr(path("depth.exr"), without_layers(read_image(path("dark/slope.exr")), {"position"}));
    EXPECT_THAT(run({"diagnose", "--capture", "depth.exr"}), exits_with(2, "--set camera.position"));
    EXPECT_THAT(run({"diagnose", "--capture", "depth.exr", "--set", "camera.position=[720,2350,680]", "--set",
                     "camera.look_at=[1600,1600,790]", "--set", "camera.fov_horizontal=55"}),
                exits_with(1, "add a Tangent to World transform before the landscape's RVT output"));
    EXPECT_THAT(run({"diagnose", "--capture", "depth.exr", "--set", "terrain.transition=1"}),
                exits_with(2, "needs a scene"));
}

}  // namespace
}  // namespace gt::test

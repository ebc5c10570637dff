#include "judge/golden/golden.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "core/files.hpp"
#include "core/whole_folder.hpp"
#include "judge/golden/approve.hpp"
#include "judge/golden/scene_hash.hpp"
#include "load/load_scene.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"
#include "support/small_scenes.hpp"

namespace gt::test {
namespace {

Scene hill_with(const std::vector<std::string>& overrides = {}) {
    return parse_scene(small_hill, "hill.toml", {.overrides = overrides}).scene;
}

class Golden : public testing::Test {
protected:
    void SetUp() override { ASSERT_EQ(approve(golden, hill_with()).change, "new"); }

    GoldenVerdict compare(const Scene& scene) const {
        return compare_golden(golden, scene, render(scene, {.hash = true})).verdict;
    }

    TempFolder folder;
    std::filesystem::path golden = folder / "hill";
};

TEST_F(Golden, MatchesItsSceneAndIsNotWrittenAgain) {
    EXPECT_EQ(compare(hill_with()).state, GoldenState::same);
    const auto written = std::filesystem::last_write_time(golden / "layers.exr");
    EXPECT_EQ(approve(golden, hill_with()).change, "unchanged");
    EXPECT_EQ(std::filesystem::last_write_time(golden / "layers.exr"), written);
}

TEST_F(Golden, TellsAChangedSceneAndWhichLayersShowIt) {
    const GoldenVerdict verdict = compare(hill_with({"sun.direction=[1,0.2,0]"}));
    EXPECT_EQ(verdict.state, GoldenState::scene_changed);
    ASSERT_EQ(verdict.changes.size(), 1U);
    EXPECT_EQ(verdict.changes[0].layer, "lit");
    EXPECT_TRUE(compare(hill_with({"camera.size=[32,48]"})).resized);
}

TEST_F(Golden, TellsAChangedRenderer) {
    Scene other = hill_with();
    other.faults.add(Fault::mask_half_texel);
    const GoldenVerdict verdict = compare_golden(golden, hill_with(), render(other, {.hash = true})).verdict;
    EXPECT_EQ(verdict.state, GoldenState::renderer_changed);
    EXPECT_EQ(verdict.changes.at(0).layer, "albedo");
}

TEST_F(Golden, NoticesAChangeFarBelowWhatItsLayersHold) {
    const GoldenVerdict verdict = compare(hill_with({"terrain.transition=0.3000000000001"}));
    EXPECT_EQ(verdict.state, GoldenState::scene_changed);
    EXPECT_THAT(verdict.changes, testing::IsEmpty());
}

TEST_F(Golden, ADamagedOneIsAnErrorUntilApprovedAgain) {
    for (const char* file : {"layers.exr", "picture.png", "golden.toml"}) {
        Bytes bytes = read_file(golden / file);
        bytes.resize(bytes.size() / 2);
        write_file(golden / file, bytes);
        EXPECT_THAT([&] { compare(hill_with()); }, refuses(file));
        EXPECT_EQ(approve(golden, hill_with()).change, "changed");
        EXPECT_EQ(compare(hill_with()).state, GoldenState::same);
    }
}

TEST_F(Golden, AnotherPictureInItsPlaceIsAnError) {
    approve(folder / "other", hill_with({"terrain.transition=1"}));
    write_file(golden / "picture.png", read_file(folder / "other/picture.png"));
    EXPECT_THAT([&] { compare(hill_with()); }, refuses("not the file that was approved"));
}

TEST_F(Golden, NeverReplacesAFolderOfOtherFiles) {
    write_text(golden / "notes.txt", "mine");
    EXPECT_THAT([&] { approve(golden, hill_with({"terrain.transition=1"})); }, refuses("notes.txt"));
    EXPECT_EQ(read_text(golden / "notes.txt"), "mine");
}

// What a kill between two renames leaves, on a system that cannot swap folders in one step.
TEST_F(Golden, OneLeftAsideStillCountsAndComesBack) {
    std::filesystem::rename(golden, folder / ".hill.old");
    write_text(folder / ".hill.new/picture.png", "half");
    EXPECT_EQ(compare(hill_with()).state, GoldenState::same);
    approve(golden, hill_with());
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    EXPECT_TRUE(read_golden(golden).has_value());
}

TEST(ReplaceFolder, KeepsTheOldOneIfTheNewCannotBeWritten) {
    const TempFolder folder;
    write_text(folder / "x/a", "old");
    const auto fail_midway = [](const std::filesystem::path& fresh) {
        write_text(fresh / "a", "new");
        throw InputError("disk full");
    };
    EXPECT_THAT([&] { replace_folder(folder / "x", fail_midway); }, refuses("disk full"));
    EXPECT_EQ(read_text(folder / "x/a"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(ReplaceFolder, TwoProcessesTakeTurns) {
    const TempFolder folder;
    const auto replace_often = [&](const std::string& text) {
        for (int round = 0; round < 200; ++round) {
            replace_folder(folder / "x", [&](const std::filesystem::path& fresh) {
                for (const char* name : {"a", "b", "c"}) write_text(fresh / name, text);
                if (read_text(fresh / "a") != text) throw InputError("another process wrote here");
            });
        }
    };
    const pid_t other = fork();
    ASSERT_GE(other, 0);
    bool undisturbed = true;
    try {
        replace_often(other == 0 ? "child" : "parent");
    } catch (const InputError&) {
        undisturbed = false;
    }
    if (other == 0) _exit(undisturbed ? 0 : 1);
    int status = 0;
    waitpid(other, &status, 0);
    EXPECT_TRUE(undisturbed);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(read_text(folder / "x/a"), read_text(folder / "x/c"));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(SceneHash, IgnoresHowAndWhereTheSceneIsSaved) {
    std::string text = "# A comment.\r\n";
    for (const char c : small_hill) text += c == '\n' ? std::string("  \r\n") : std::string(1, c);
    EXPECT_EQ(scene_hash(parse_scene(text, "elsewhere/other.toml").scene), scene_hash(hill_with()));
    EXPECT_EQ(scene_hash(hill_with({"terrain.technique=TERRAIN400", "terrain.extent=[32.0,32.0]"})),
              scene_hash(hill_with()));
}

TEST(SceneHash, SeesOneTexelAndOneHeight) {
    const Scene scene = hill_with();
    Scene painted = scene;
    auto texture = std::make_shared<Texture>(*scene.terrain.layers[1].albedo);
    painted.terrain.layers[1].albedo = texture;
    EXPECT_EQ(scene_hash(painted), scene_hash(scene));
    texture->texels.bytes.back() ^= 1U;
    EXPECT_NE(scene_hash(painted), scene_hash(scene));

    Scene raised = scene;
    raised.terrain.ground.heights[40] += 1e-9;
    EXPECT_NE(scene_hash(raised), scene_hash(scene));
}

}  // namespace
}  // namespace gt::test

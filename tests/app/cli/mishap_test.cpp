#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "support/small_scenes.hpp"

namespace gt::test {
namespace {

/// A scene with a golden, and a change to that scene for `approve` to write.
class Mishap : public ProgramTest {
protected:
    void SetUp() override {
        write_text(path("a.toml"), small_hill);
        ASSERT_THAT(run(approve_old), exits_with(0));
    }

    /// Waits, as closely as it can, for a path to appear. False if it never does.
    bool await(const std::string& name, std::chrono::seconds patience = std::chrono::seconds(60)) const {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        while (!std::filesystem::exists(path(name))) {
            if (std::chrono::steady_clock::now() > deadline) return false;
            std::this_thread::yield();
        }
        return true;
    }

    const Words approve_old{"approve", "a.toml", "--golden", "g"};
    const Words approve_new{"approve", "a.toml", "--golden", "g", "--set", "terrain.transition=1"};
    const Words check_old{"check", "a.toml", "--golden", "g"};
    const Words check_new{"check", "a.toml", "--golden", "g", "--set", "terrain.transition=1"};
    const Words whole_golden{"a/golden.toml", "a/layers.exr", "a/picture.png"};
};

TEST_F(Mishap, AFullDiskLeavesTheOldGoldenAndNoPartOfAFile) {
    const Conditions room_for_the_picture_only{.file_bytes = 5000};
    EXPECT_THAT(run(approve_new, room_for_the_picture_only), exits_with(2, "layers.exr: cannot write"));
    EXPECT_EQ(files_in("g"), whole_golden);
    EXPECT_THAT(run(check_old), exits_with(0));

    EXPECT_THAT(run({"render", "a.toml", "--out", "o"}, room_for_the_picture_only),
                exits_with(2, "a.exr: cannot write"));
    EXPECT_THAT(files_in("o"), testing::IsEmpty());
}

TEST_F(Mishap, AResultThatCannotBePrintedIsNoPass) {
    Words words = check_old;
    words.emplace_back("--json");
    EXPECT_THAT(run(words, {.file_bytes = 100}), exits_with(2, "cannot write to standard output"));
}

TEST_F(Mishap, AReadOnlyFolderIsAClearError) {
    using std::filesystem::perms;
    std::filesystem::permissions(path("g"), perms::owner_read | perms::owner_exec);
    const Outcome approved = run(approve_new, {.obey_permissions = true});
    const Outcome rendered = run({"render", "a.toml", "--out", "g"}, {.obey_permissions = true});
    std::filesystem::permissions(path("g"), perms::owner_all);
    if (geteuid() == 0 && rendered.status == 0 && files_in("g").size() == 5) {
        GTEST_SKIP() << "root could not give up its right to write anywhere";
    }
    EXPECT_THAT(approved, exits_with(2, "g/a: cannot write: Permission denied"));
    EXPECT_THAT(rendered, exits_with(2, "g/a.exr: cannot write: Permission denied"));
    EXPECT_EQ(files_in("g"), whole_golden);
}

TEST_F(Mishap, AKilledApproveLeavesTheOldGoldenOrTheNew) {
    for (const std::string moment : {"", "/picture.png", "/layers.exr", "/golden.toml"}) {
        const pid_t process = start(approve_new);
        await("g/.a.new" + moment,
              std::chrono::seconds(1));  // If it is missed, the kill comes after the end.
        kill(process, SIGKILL);
        finish(process);
        EXPECT_THAT((std::vector{run(check_old).status, run(check_new).status}),
                    testing::UnorderedElementsAre(0, 1))
            << moment;

        ASSERT_THAT(run(approve_new), exits_with(0));
        ASSERT_THAT(run(approve_old), exits_with(0));
        EXPECT_EQ(files_in("g"), whole_golden);
    }
}

TEST_F(Mishap, CtrlCSaysSoAndLeavesOnlyWholeFiles) {
    for (int i = 0; i < 200; ++i) write_text(path("many/" + std::to_string(i) + ".toml"), small_hill);
    const pid_t process = start({"approve", "many", "--golden", "all", "--set", "camera.size=[200,200]"});
    EXPECT_TRUE(await("all"));
    kill(process, SIGINT);
    EXPECT_THAT(finish(process), exits_with(128 + SIGINT, "interrupted"));
    EXPECT_EQ(files_in("all").size() % 3, 0U);
    EXPECT_THAT(files_in("all"), testing::Each(testing::Not(testing::StartsWith("."))));
}

TEST_F(Mishap, OutputGoesThroughALinkAndLeavesItALink) {
    write_text(path("real.xml"), "old");
    std::filesystem::create_symlink("real.xml", path("link.xml"));
    ASSERT_THAT(run({"check", "a.toml", "--golden", "g", "--junit", "link.xml"}), exits_with(0));
    EXPECT_TRUE(std::filesystem::is_symlink(path("link.xml")));
    EXPECT_THAT(read_text(path("real.xml")), testing::HasSubstr("<testsuite"));
}

}  // namespace
}  // namespace gt::test

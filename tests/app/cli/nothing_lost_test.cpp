// No run writes over a file that it reads, or over someone else's in a folder that it manages.
#include <map>

#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "core/shell.hpp"
#include "image/write.hpp"

namespace gt::test {
namespace {

class NothingLost : public ProgramTest {
protected:
    void write_scene(const std::string& name, const std::string& texture = "") const {
        Image image{2, 2};
        image.add("Y");
        if (!texture.empty()) write_png(path(texture), image);
        write_text(path(name + ".toml"),
                   "camera.size = [8, 8]\n[terrain]\ntechnique = 'LandscapeLayerBlend'\nheightmap = 0\n"
                   "extent = [400, 400]\n[[terrain.layer]]\nalbedo = " +
                       (texture.empty() ? "0.5" : "'" + texture + "'"));
    }

    std::map<std::string, Bytes> contents() const {
        std::map<std::string, Bytes> all;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path(".")))
            all[entry.path()] = entry.is_regular_file() ? read_file(entry) : Bytes{};
        return all;
    }

    void expect_refused(const Words& words, const std::string& file) const {
        SCOPED_TRACE(shell_line(words));
        const auto before = contents();
        EXPECT_THAT(run(words), exits_with(2, file));
        EXPECT_TRUE(contents() == before) << testing::PrintToString(files_in("."));
    }
};

TEST_F(NothingLost, AnOutputIsNoInputOfItsOwnSceneOrOfAnother) {
    write_scene("a");
    write_scene("b", "a.png");
    write_scene("c", "b.png");
    write_scene("d", "d.png");
    expect_refused({"render", "d.toml", "--out", "."}, "d.png: this run reads");
    expect_refused({"render", "a.toml", "b.toml", "--out", "."}, "a.png: this run reads");
    expect_refused({"render", "b.toml", "c.toml", "--out", "."}, "b.png: this run reads");
    std::filesystem::create_directory_symlink(".", path("here"));
    expect_refused({"render", "d.toml", "--out", "here"}, "d.png: this run reads");
}

TEST_F(NothingLost, EarlierOutputsAreReplacedOnlyByARunThatFinishes) {
    write_scene("a");
    write_text(path("b.toml"), "broken");
    write_text(path("out/a.png"), "earlier");
    EXPECT_THAT(run({"render", "a.toml", "b.toml", "--out", "out"}),
                exits_with(2, "not replaced 1 earlier file"));
    EXPECT_EQ(read_text(path("out/a.png")), "earlier");
    EXPECT_THAT(run({"render", "a.toml", "--out", "out"}), exits_with(0));
    EXPECT_NE(read_text(path("out/a.png")), "earlier");
    EXPECT_EQ(files_in("out"), (Words{"a.exr", "a.png"}));
}

TEST_F(NothingLost, SummariesSpareScenesTexturesAndGoldens) {
    write_scene("a", "t.png");
    write_scene("b");
    ASSERT_THAT(run({"approve", "a.toml", "--golden", "g"}), exits_with(0));
    for (const char* option : {"--junit", "--markdown"}) {
        for (const char* file : {"a.toml", "b.toml", "t.png", "g/a/golden.toml"})
            expect_refused(
                {"check", ".", "--filter", "a", "--golden", "g", "--report", "new/r", option, file}, file);
    }
    expect_refused({"diff", "t.png", "t.png", "--junit", "t.png"}, "t.png");
}

TEST_F(NothingLost, ApproveSparesTexturesAndOthersPictures) {
    write_scene("a", "a/picture.png");
    expect_refused({"approve", "a.toml", "--golden", "."}, "picture.png");
    write_scene("a");
    expect_refused({"approve", "a.toml", "--golden", "."}, "picture.png: is not part of a golden");

    ASSERT_THAT(run({"approve", "a.toml", "--golden", "g"}), exits_with(0));
    write_scene("b", "g/a/picture.png");
    expect_refused({"approve", "a.toml", "b.toml", "--golden", "g"}, "picture.png: this run reads");
}

TEST_F(NothingLost, ManagedFoldersSpareOthersFiles) {
    write_scene("a");
    ASSERT_THAT(run({"approve", "a.toml", "--golden", "g"}), exits_with(0));
    write_text(path("r/result.json"), R"({"suite": "frame times"})");
    expect_refused({"check", "a.toml", "--golden", "g", "--report", "r"}, "result.json is not");
    write_text(path("b/1-picture.png"), "mine");
    expect_refused({"bench", "a.toml", "--counts-only", "--report", "b"}, "1-picture.png is not");
    write_text(path("e/a/scene.json"), "{}");
    expect_refused({"export", "a.toml", "--out", "e"}, "scene.json is not");
    expect_refused({"calibrate", "--out", "a.toml"}, "a.toml: is not a profile");

    for (int again = 0; again < 2; ++again) {
        EXPECT_THAT(run({"check", "a.toml", "--golden", "g", "--report", "ours"}), exits_with(0));
        EXPECT_THAT(run({"bench", "a.toml", "--counts-only", "--report", "bench"}), exits_with(0));
        EXPECT_THAT(run({"export", "a.toml", "--out", "ours"}), exits_with(0));
    }
    write_text(path("ours/entries/0/holiday.jpg"), "mine");
    EXPECT_THAT(run({"check", "a.toml", "--golden", "g", "--report", "ours"}), exits_with(2, "holiday.jpg"));
    EXPECT_EQ(read_text(path("ours/entries/0/holiday.jpg")), "mine");
}

TEST_F(NothingLost, ReportsToOneFolderTakeTurns) {
    write_scene("a");
    ASSERT_THAT(run({"approve", "a.toml", "--golden", "g"}), exits_with(0));
    ASSERT_THAT(run({"check", "a.toml", "--golden", "g", "--report", "alone"}), exits_with(0));
    for (int round = 0; round < 4; ++round) {
        std::vector<pid_t> runs(4);
        for (pid_t& process : runs) process = start({"check", "a.toml", "--golden", "g", "--report", "r"});
        for (const pid_t process : runs) EXPECT_THAT(finish(process), exits_with(0));
        EXPECT_EQ(files_in("r"), files_in("alone"));
    }
}

}  // namespace
}  // namespace gt::test

#include "judge/suite.hpp"

#include "core/files.hpp"
#include "core/shell.hpp"
#include "core/text.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> names_of(const std::vector<SceneFile>& scenes) {
    std::vector<std::string> names(scenes.size());
    std::ranges::transform(scenes, names.begin(), &SceneFile::name);
    return names;
}

TEST(FindScenes, AFolderStandsForItsSceneFilesOnce) {
    const TempFolder folder;
    for (const char* name : {"b.TOML", "a.v2.toml", "._a.toml", "a.png", "b.scmap"})
        write_text(folder / name, "");
    EXPECT_THAT(names_of(find_scenes({folder.path(), folder / "b.TOML"})), ElementsAre("a.v2", "b"));
}

TEST(FindScenes, AMapFolderStandsForItsMapAndAnEmptyOneIsRefused) {
    const TempFolder folder;
    EXPECT_THAT([&] { find_scenes({folder.path()}); }, refuses("no .toml or .scmap"));
    write_text(folder / "island.scmap", "");
    EXPECT_THAT(names_of(find_scenes({folder.path()})), ElementsAre("island"));
}

TEST(FindScenes, TwoOfOneNameAreRefusedWhateverTheirCase) {
    const TempFolder folder;
    write_text(folder / "a/rock.toml", "");
    write_text(folder / "b/Rock.toml", "");
    EXPECT_THAT([&] { find_scenes({folder / "a", folder / "b"}); }, refuses("have the same name"));
}

TEST(FilterScenes, TakesPartsOfNamesAndWildcards) {
    const std::vector<SceneFile> scenes{{"cliffs"}, {"red-cliff"}, {"dune"}};
    EXPECT_THAT(names_of(filter_scenes(scenes, {"CLIFF"})), ElementsAre("cliffs", "red-cliff"));
    EXPECT_THAT(names_of(filter_scenes(scenes, {"cliff*", "d?ne"})), ElementsAre("cliffs", "dune"));
    EXPECT_THAT([&] { filter_scenes(scenes, {"dune", "snow"}); }, refuses("'snow' matches no scene"));
}

TEST(Shards, HoldEachSceneOnce) {
    const std::vector<SceneFile> scenes{{"a"}, {"b"}, {"c"}};
    EXPECT_THAT(names_of(scenes_of_shard(scenes, parse_shard("1/2"))), ElementsAre("a", "c"));
    EXPECT_THAT(names_of(scenes_of_shard(scenes, parse_shard("2/2"))), ElementsAre("b"));
    EXPECT_THAT(scenes_of_shard(scenes, parse_shard("4/4")), testing::IsEmpty());
    for (const char* text : {"0/2", "3/2", "1", "1/", "a/b", "1/2x", "-1/2", "1/99999999999"}) {
        EXPECT_THAT([&] { parse_shard(text); }, refuses("it must be K/N")) << text;
    }
}

TEST(Wording, GroupsDigitsAndQuotesForTheShell) {
    EXPECT_EQ(counted(1, "pixel"), "1 pixel");
    EXPECT_EQ(counted(1234567, "pixel"), "1,234,567 pixels");
    EXPECT_EQ(shell_line({"check", "a b.toml", "$(x)", ""}), "check 'a b.toml' '$(x)' ''");
}

}  // namespace
}  // namespace gt::test

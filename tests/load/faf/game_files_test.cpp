#include "load/faf/game_files.hpp"

#include <zip.h>

#include <algorithm>

#include "map_folder.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

class GameData : public testing::Test {
public:
    GameData() { std::filesystem::create_directories(temp / "maps/My Map.v0002"); }

    void archive(const std::string& name, const std::string& entry, const std::string& text) const {
        std::filesystem::create_directories((temp / name).parent_path());
        zip* out = zip_open(to_utf8(temp / name).c_str(), ZIP_CREATE, nullptr);
        ASSERT_NE(out, nullptr);
        ASSERT_GE(zip_file_add(out, entry.c_str(), zip_source_buffer(out, text.data(), text.size(), 0), 0),
                  0);
        ASSERT_EQ(zip_close(out), 0);
    }

    std::optional<GameFile> find(std::string_view path,
                                 std::vector<std::filesystem::path> places = {}) const {
        for (auto& place : places) place = temp / place;
        return GameFiles(temp / "maps/My Map.v0002", places).find(path);
    }

    std::string text(std::string_view path, std::vector<std::filesystem::path> places = {}) const {
        const auto file = find(path, std::move(places));
        return file ? std::string(file->bytes.begin(), file->bytes.end()) : "(missing)";
    }

    TempFolder temp;
};

TEST_F(GameData, FindsAMapsOwnFileInAnyCaseAndWithEitherSlash) {
    write_text(temp / "maps/My Map.v0002/Env/Red Barrens/Rock.DDS", "own");
    EXPECT_EQ(text("/maps/my map.V0002/env/red barrens/rock.dds"), "own");
    EXPECT_EQ(text("\\MAPS\\My Map.v0002\\\\ENV\\Red Barrens\\ROCK.dds"), "own");
    EXPECT_FALSE(
        find("/maps/my map.v0002/env/red barrens/rock.dds").value_or(GameFile{.misplaced = true}).misplaced);
    EXPECT_EQ(text("/maps/my map.v0002/env/red barrens"), "(missing)");
}

TEST_F(GameData, SaysWhenTheFolderIsNotTheOneThatThePathNames) {
    write_text(temp / "maps/My Map.v0002/env/a.dds", "own");
    EXPECT_TRUE(find("/maps/My Map.v0001/env/a.dds").value_or(GameFile{}).misplaced);
}

TEST_F(GameData, ReadsArchivesInAnyCase) {
    archive("env.scd", "Env/Lava/Layers/A.dds", "packed");
    EXPECT_EQ(text("/env/lava/LAYERS/a.DDS", {"env.scd"}), "packed");
    EXPECT_EQ(text("/env/lava/layers/b.dds", {"env.scd"}), "(missing)");
}

TEST_F(GameData, RefusesTooManyEntriesFromTheEndRecordAlone) {
    std::string tail(56 + 20 + 22, '\0');
    tail.replace(0, 4, "PK\6\6").replace(32, 3, "\x41\x42\x0F").replace(56, 4, "PK\6\7");
    write_text(temp / "env.scd", tail);
    EXPECT_THAT([&] { find("/env/a.dds", {"env.scd"}); }, refuses("1000001 entries; the limit is 1000000"));
}

TEST_F(GameData, PrefersEarlierPlacesThenLooseFilesThenFafsArchives) {
    archive("game/GameData/a.SCD", "env/a.dds", "retail");
    EXPECT_EQ(text("/env/a.dds", {"game"}), "retail");
    archive("game/GameData/z.nx2", "env/a.dds", "faf");
    EXPECT_EQ(text("/env/a.dds", {"game"}), "faf");
    EXPECT_EQ(text("/env/a.dds", {"game/GameData"}), "faf");
    write_text(temp / "game/env/a.dds", "loose");
    EXPECT_EQ(text("/env/a.dds", {"game"}), "loose");
    EXPECT_EQ(text("/env/a.dds", {"game/GameData/a.SCD", "game"}), "retail");
}

TEST_F(GameData, APathNeverLeavesThePlacesNamed) {
    write_text(temp / "outside.dds", "outside");
    write_text(temp / "game/env/a.dds", "inside");
    archive("up.scd", "../outside.dds", "packed");
    for (const std::string& path :
         {std::string("/../outside.dds"), std::string("/env/..\\../outside.dds"),
          std::string("/maps/My Map.v0002/../../outside.dds"), to_utf8(temp / "outside.dds")}) {
        EXPECT_EQ(text(path, {"game", "up.scd"}), "(missing)") << path;
    }
}

TEST_F(GameData, RefusesALinkThatLeadsOut) {
    write_text(temp / "outside.dds", "outside");
    std::error_code error;
    std::filesystem::create_symlink(temp / "outside.dds", temp / "maps/My Map.v0002/a.dds", error);
    if (error) GTEST_SKIP() << "cannot make links here";
    EXPECT_THAT(refusal([&] { find("/maps/My Map.v0002/a.dds"); }), HasSubstr("a link leads out"));
}

TEST_F(GameData, RefusesTwoFilesThatDifferOnlyInCase) {
    write_text(temp / "game/a.dds", "one");
    write_text(temp / "game/A.dds", "two");
    if (read_text(temp / "game/a.dds") == "two") GTEST_SKIP() << "this file system ignores case";
    EXPECT_THAT(refusal([&] { find("/a.dds", {"game"}); }), HasSubstr("differ only in letter case"));
}

TEST_F(GameData, RefusesAPlaceThatIsAbsentOrNoArchive) {
    write_text(temp / "text.scd", "not a zip file");
    EXPECT_THAT(refusal([&] { find("/a.dds", {"text.scd"}); }),
                AllOf(HasSubstr("text.scd"), HasSubstr("archive")));
    EXPECT_THAT(refusal([&] { find("/a.dds", {"nowhere"}); }), HasSubstr("nowhere"));
}

TEST_F(GameData, RefusesAnEntryWhoseHeaderLies) {
    archive("env.scd", "a.dds", std::string(1000, 'x'));
    const Bytes good = read_file(temp / "env.scd");
    const auto directory =
        static_cast<std::size_t>(std::ranges::search(good, Bytes{'P', 'K', 1, 2}).begin() - good.begin());
    const auto refusal_with = [&](std::size_t offset, int bits) {
        Bytes bad = good;
        bad[directory + offset] ^= static_cast<std::uint8_t>(bits);
        write_file(temp / "env.scd", bad);
        return refusal([&] { find("/a.dds", {"env.scd"}); });
    };
    EXPECT_THAT(refusal_with(16, 1), HasSubstr("CRC"));
    EXPECT_THAT(refusal_with(27, 0x70), HasSubstr("the limit is 1024 MiB"));  // The size's top byte.
    EXPECT_THAT(refusal_with(26, 0x70), HasSubstr("entry a.dds"));
    EXPECT_THAT(refusal_with(25, 0x03), HasSubstr("entry a.dds"));
}

}  // namespace
}  // namespace gt::test

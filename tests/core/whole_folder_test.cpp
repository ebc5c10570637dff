#include "core/whole_folder.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

namespace fs = std::filesystem;

void add_scene(const fs::path& folder, const std::string& text) {
    add_to_folder(folder, {"a", "captures/a.exr", "a.toml"}, [&](const fs::path& hidden) {
        for (const char* file : {"a/texture", "captures/a.exr", "a.toml"}) write_text(hidden / file, text);
    });
}

TEST(AddToFolder, AddsItsPartsAndOverwritesNothing) {
    const TempFolder folder;
    write_text(folder / "captures/other.exr", "other");
    add_scene(folder.path(), "first");
    EXPECT_THAT([&] { add_scene(folder.path(), "second"); }, refuses("there already"));

    EXPECT_EQ(read_text(folder / "a/texture"), "first");
    EXPECT_EQ(read_text(folder / "captures/other.exr"), "other");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 3);
}

TEST(AddToFolder, AFailureLeavesNothing) {
    const TempFolder folder;
    const auto fail_halfway = [](const fs::path& hidden) {
        write_text(hidden / "a/texture", "half");
        throw InputError("bad draw");
    };
    EXPECT_THAT([&] { add_to_folder(folder.path(), {"a", "a.toml"}, fail_halfway); }, refuses("bad draw"));
    EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(AddToFolder, ClearsWhatARunKilledBetweenTwoPartsLeft) {
    const TempFolder folder;
    for (const char* file : {"a/stale", ".a.toml.ready/captures/a.exr", ".a.toml.ready/a.toml"})
        write_text(folder / file, "killed");
    add_scene(folder.path(), "again");

    EXPECT_FALSE(fs::exists(folder / "a/stale"));
    EXPECT_EQ(read_text(folder / "a.toml"), "again");
    EXPECT_FALSE(fs::exists(folder / ".a.toml.ready"));
}

}  // namespace
}  // namespace gt::test

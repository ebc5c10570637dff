#include "findings.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

TEST_F(LintTest, TheShowcaseScenesAreClean) {
    for (const char* name : {"cliffs.toml", "mountain.toml"}) {
        loaded = load_scene(source_folder() / "scenes" / name);
        EXPECT_EQ(rules(), "") << name;
    }
}

}  // namespace
}  // namespace gt::test

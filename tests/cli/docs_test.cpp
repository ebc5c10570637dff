#include <iterator>
#include <sstream>

#include "base/files.hpp"
#include "cli/program_test.hpp"

namespace gt::test {
namespace {

class Docs : public ProgramTest, public testing::WithParamInterface<const char*> {};

// A page's examples are one story, so they run in its order and in one folder.
TEST_P(Docs, EveryCommandShownSucceeds) {
    if (GT_HAS_GPU == 0) GTEST_SKIP() << "the examples capture";
    std::istringstream page(read_text(source_folder() / "docs" / GetParam()));
    int commands = 0;
    for (std::string line; std::getline(page, line);) {
        if (!line.starts_with("groundtruth ")) continue;
        std::istringstream text(line.substr(line.find(' ')));
        Words words(std::istream_iterator<std::string>(text), {});
        words.insert(words.end(), {"--set", "camera.size=[160,90]"});
        ASSERT_THAT(run(words), exits_with(0)) << line;
        ++commands;
    }
    EXPECT_GE(commands, 3);
}

INSTANTIATE_TEST_SUITE_P(Pages, Docs, testing::Values("commands.md", "ci.md"),
                         [](const auto& page) { return std::filesystem::path(page.param).stem().string(); });

}  // namespace
}  // namespace gt::test

#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "core/files.hpp"
#include "explain/wiring/linter.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

// Files that Unreal itself saved. Ours are read by the same code, so these keep the package writer honest.
TEST(UnrealCorpus, OpensWithTheListedNodesAndFaults) {
    const char* root = std::getenv("GROUNDTRUTH_UNREAL_CORPUS");  // NOLINT(concurrency-mt-unsafe)
    const auto list = shared_folder() / "tools/unreal-corpus.tsv";
    if (root == nullptr || !std::filesystem::exists(list))
        GTEST_SKIP() << "set GROUNDTRUTH_UNREAL_CORPUS to the folder with the files that "
                        "../shared/tools/unreal-corpus.tsv lists";
    const std::vector<std::string> labels{
        "normal-spaces-mixed", "page-normal-tangent",      "height-not-z",
        "wire-overridden",     "virtual-textures-swapped", "content-mismatch"};
    unreal::Project project;
    wiring::Linter linter(project);
    std::istringstream lines(read_text(list));
    int rows = 0;
    for (std::string line; std::getline(lines, line);) {
        if (rows++ == 0) continue;
        std::istringstream cells(line);
        std::vector<std::string> row(12);
        for (std::string& cell : row) std::getline(cells, cell, '\t');
        SCOPED_TRACE(row[0]);
        const unreal::Asset& asset =
            project.open_as_stored(std::filesystem::path(root) / path_from_utf8(row[0]));
        EXPECT_EQ(asset.class_name, row[6]);
        EXPECT_EQ(asset.graph.expression_count(), row[8].empty() ? 0 : std::stoi(row[8]));
        if (row[11].empty()) continue;
        std::vector<std::string> rules;
        for (const wiring::Finding& finding : linter.lint(asset).findings) rules.push_back(finding.rule);
        if (row[11] == "healthy") {
            EXPECT_THAT(rules, testing::Each(testing::Not(testing::AnyOfArray(labels))));
        } else {
            EXPECT_THAT(rules, testing::Contains(row[11]));
        }
    }
    EXPECT_GT(rows, 1);
}

}  // namespace
}  // namespace gt::test

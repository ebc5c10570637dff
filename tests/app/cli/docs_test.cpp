#include <wordexp.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "support/test_map.hpp"

namespace gt::test {
namespace {

/// What these tests read of a Markdown page.
struct ManualPage {
    std::string prose;
    std::set<std::string> anchors;
    std::vector<std::string> commands;
    std::vector<std::string> scenes;
};

/// GitHub's rule.
std::string anchor_of(std::string_view heading) {
    std::string anchor;
    for (const char c : lower_case(heading.substr(heading.find(' ') + 1))) {
        if (c == ' ') anchor += '-';
        if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_') anchor += c;
    }
    return anchor;
}

ManualPage read_page(const std::filesystem::path& name) {
    ManualPage page;
    std::istringstream lines(read_text(source_folder() / name));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with('#')) page.anchors.insert(anchor_of(line));
        if (!line.starts_with("```")) {
            page.prose += line + '\n';
            continue;
        }
        const std::string language = line.substr(3);
        std::string block;
        while (std::getline(lines, line) && line != "```") {
            for (std::string more; line.ends_with('\\') && std::getline(lines, more);)
                line.replace(line.size() - 1, 1, more);
            if (line.starts_with("groundtruth ")) page.commands.push_back(line.substr(0, line.find(" #")));
            block += line + '\n';
        }
        if (language == "toml" && block.find("[terrain]") != std::string::npos) page.scenes.push_back(block);
    }
    return page;
}

std::vector<std::string> manual_pages() {
    std::vector<std::string> names{"README.md"};
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "docs")) {
        if (entry.path().extension() == ".md")
            names.push_back(entry.path().lexically_relative(source_folder()).generic_string());
    }
    std::ranges::sort(names);
    return names;
}

std::vector<std::string> pages_with_examples() {
    std::vector<std::string> names = manual_pages();
    std::erase_if(names, [](const std::string& name) {
        const ManualPage page = read_page(name);
        return page.commands.empty() && page.scenes.empty();
    });
    return names;
}

std::vector<std::string> shell_words(const std::string& line) {
    wordexp_t split{};
    if (wordexp(line.c_str(), &split, WRDE_NOCMD | WRDE_UNDEF) != 0)
        throw std::runtime_error("not one plain command: " + line);
    std::vector<std::string> words(split.we_wordv, split.we_wordv + split.we_wordc);
    wordfree(&split);
    return words;
}

/// The reader's folder: a checkout, and the map and the game that the pages for mappers name.
class Docs : public ProgramTest, public testing::WithParamInterface<std::string> {
protected:
    void SetUp() override {
        for (const char* folder : {"docs", "examples", "ref", "scenes"})
            std::filesystem::create_directory_symlink(source_folder() / folder, path(folder));
        TestMap map{.technique = "TTerrain"};
        map.albedos[0] = map.albedos[1] = {"/env/layer.dds", 4};
        map.masks[0] = filled({0.8, 0, 0, 0});
        write_file(path("my_map/my_map.scmap"), map_bytes(map));
        write_dds(path("path/to/gamedata/env/layer.dds"), filled({0.5, 0.5, 0.5, 1}));
        write_png(path("rock_height.png"), {1, 1, {{.name = "Y", .values = {0.5F}}}});
    }

    /// Frames are shrunk to save time, so a pixel is moved into the small frame.
    Outcome run_small(Words words) const {
        const auto pixel = std::ranges::find(words, "--pixel");
        if (pixel != words.end()) pixel[1] = "80,72";
        const bool has_no_scene = words.at(0) == "diagnose" && words.at(1).starts_with("--");
        if (!has_no_scene) words.insert(words.end(), {"--set", "camera.size=[160,90]"});
        return run(words);
    }
};

/// What a page leads its reader to expect. `planted` are the folders that it has filled under --fault.
int implied_status(const std::vector<std::string>& words, const std::set<std::string>& planted) {
    if (words[0] == "diff") return words.at(1) == words.at(2) ? 0 : 1;
    // The Unreal example with a dark base, and the mapper's map with its old technique.
    if (words[0] == "lint")
        return words.at(1).find("dark-base") != std::string::npos || words[1].starts_with("my_map") ? 1 : 0;
    const auto capture =
        std::ranges::find_if(words, [](const std::string& word) { return word.starts_with("--capture"); });
    return capture != words.end() && planted.contains(capture[1].substr(0, capture[1].find('/'))) ? 1 : 0;
}

// A page's examples are one story, so they run in its order and in one folder.
TEST_P(Docs, EveryExampleRuns) {
    const ManualPage page = read_page(GetParam());
    for (const std::string& scene : page.scenes) {
        write_text(path("example.toml"), scene);
        EXPECT_THAT(run_small({"render", "example.toml", "--out", "example"}), exits_with(0)) << scene;
    }
    std::set<std::string> planted;
    for (const std::string& line : page.commands) {
        Words words = shell_words(line);
        words.erase(words.begin());
        const std::string command = words.at(0);
        if (line.find(".rdc") != std::string::npos) return;  // The test RenderDoc.manual runs that page.
        if (command == "view") continue;                     // It never exits; the browser tests run it.
        const Outcome outcome = run_small(words);
        if (GT_HAS_GPU == 0 && outcome.status == 3) GTEST_SKIP() << "the rest needs OpenGL: " << line;
        ASSERT_THAT(outcome, exits_with(implied_status(words, planted))) << line;
        if (std::ranges::count(words, "--fault") > 0) planted.insert(std::ranges::find(words, "--out")[1]);
    }
}

INSTANTIATE_TEST_SUITE_P(Pages, Docs, testing::ValuesIn(pages_with_examples()), [](const auto& page) {
    std::string name = std::filesystem::path(page.param).stem().string();
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST(Manual, EveryLinkLeadsToAFileAndAHeading) {
    int links = 0;
    for (const std::filesystem::path name : manual_pages()) {
        const std::string prose = read_page(name).prose;
        for (std::size_t at = prose.find("]("); at != std::string::npos; at = prose.find("](", at + 2)) {
            const std::string link = prose.substr(at + 2, prose.find(')', at) - at - 2);
            if (link.starts_with("https://")) continue;
            ++links;
            const std::size_t hash = link.find('#');
            const std::filesystem::path file = hash == 0 ? name : name.parent_path() / link.substr(0, hash);
            if (!std::filesystem::exists(source_folder() / file)) {
                ADD_FAILURE() << name << " links to " << link << ", which does not exist";
            } else if (hash != std::string::npos) {
                EXPECT_THAT(read_page(file).anchors, testing::Contains(link.substr(hash + 1)))
                    << name << " links to " << link;
            }
        }
    }
    EXPECT_GT(links, 0);
}

TEST(Manual, TheReadmeListsEveryPage) {
    const std::string readme = read_page("README.md").prose;
    for (const std::string& name : manual_pages())
        EXPECT_TRUE(name == "README.md" || readme.find("](" + name + ")") != std::string::npos) << name;
}

}  // namespace
}  // namespace gt::test

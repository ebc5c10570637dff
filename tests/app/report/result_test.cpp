#include <cmath>
#include <limits>
#include <pugixml.hpp>

#include "app/report/junit.hpp"
#include "app/report/markdown.hpp"
#include "app/report/result_json.hpp"
#include "app/report/shards.hpp"
#include "core/files.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;

SuiteResult one_of_each() {
    const CaptureVerdict failed{
        .verdict = Verdict::fail,
        .outside = 1912,
        .layers = {{.error = {.layer = "albedo", .max = 0.5}, .outside = 1912}},
        .first_layer = "albedo",
        .worst = {
            {.pixel = {3, 4}, .channel = "albedo.R", .captured = std::numeric_limits<double>::quiet_NaN()}}};
    return {.scenes = {{.name = "good", .golden = GoldenVerdict{GoldenState::same}},
                       {.name = "bad", .verdict = Verdict::fail, .summary = "outside", .capture = failed},
                       {.name = "vague", .verdict = Verdict::inconclusive},
                       {.name = "broken", .verdict = Verdict::fail, .summary = "truncated", .error = true}},
            .stray_goldens = {"old"}};
}

TEST(ResultFile, ReadsBackWhatItWrote) {
    const std::string json = result_json(one_of_each());
    const SuiteResult read = parse_result(json, "r.json");
    EXPECT_EQ(result_json(read), json);
    EXPECT_EQ(read.scenes.at(1).capture->outside, 1912);
    EXPECT_TRUE(std::isnan(read.scenes.at(1).capture->worst.at(0).captured));
}

TEST(ResultFile, RefusesWhatIsNotOne) {
    const std::string json = result_json(one_of_each());
    for (const std::string& text : {std::string(), json.substr(0, json.size() / 2), std::string("[]"),
                                    std::string(R"({"format": 2})"), std::string(100'000, '[')}) {
        EXPECT_THAT([&] { parse_result(text, "r.json"); }, refuses("r.json: not a result"));
    }
    EXPECT_THAT([] { parse_result(R"({"error": "no device"})", "r.json"); }, refuses("no device"));
}

TEST(Junit, CountsEveryWayOfNotPassing) {
    SuiteResult suite = one_of_each();
    suite.missing_shards = {2};
    pugi::xml_document xml;
    ASSERT_TRUE(xml.load_string(junit_xml(suite).c_str()));
    const pugi::xml_node tests = xml.child("testsuites").child("testsuite");
    EXPECT_EQ(tests.attribute("tests").as_int(), 5);
    EXPECT_EQ(tests.attribute("failures").as_int(), 3);
    EXPECT_EQ(tests.attribute("errors").as_int(), 1);
    EXPECT_EQ(xml.select_nodes("//testcase/failure").size(), 3U);
    EXPECT_EQ(xml.select_nodes("//testcase/error").size(), 1U);
}

TEST(Junit, HoldsOnlyCharactersThatXmlAllows) {
    const std::string xml = junit_xml({.scenes = {{.name = "a\x01-\xFF-\xEF\xBF\xBF-é"}}});
    EXPECT_THAT(xml, HasSubstr("name=\"a?-\xEF\xBF\xBD-\xEF\xBF\xBD-é\""));
}

TEST(Markdown, PutsFailuresFirstAndKeepsNamesAsText) {
    SuiteResult suite = one_of_each();
    suite.scenes[1].name = "<b>|[x](y)\n# z";
    const std::string text = markdown_summary(suite);
    EXPECT_THAT(text, testing::StartsWith("## groundtruth: 1 passed, 1 failed, 1 inconclusive, 1 could not"));
    EXPECT_THAT(text, HasSubstr(R"(| \<b\>\|\[x\](y) \# z | FAIL | outside |)"));
    EXPECT_THAT(text, testing::Not(HasSubstr("\n# z")));
    EXPECT_LT(text.find("| FAIL |"), text.find("| PASS |"));
}

class MergeResults : public testing::Test {
protected:
    std::filesystem::path save(const std::string& name, const SuiteResult& result) const {
        write_text(folder / name, result_json(result));
        return folder / name;
    }
    std::filesystem::path shard(int index, int count, const std::string& suite = "s") const {
        const std::string name = suite + std::to_string(index) + "of" + std::to_string(count);
        return save(
            name,
            {.scenes = {{.name = name}}, .shard = {index, count}, .suite = suite, .stray_goldens = {"x"}});
    }
    TempFolder folder;
};

TEST_F(MergeResults, AMissingShardFailsUntilItIsAdded) {
    const SuiteResult some = merge_results({shard(3, 3), shard(1, 3)});
    EXPECT_EQ(some.missing_shards, std::vector{2});
    EXPECT_EQ(suite_verdict(some), Verdict::fail);

    const SuiteResult all = merge_results({save("some", some), shard(2, 3)});
    EXPECT_EQ(suite_verdict(all), Verdict::pass);
    EXPECT_EQ(all.scenes.size(), 3U);
    EXPECT_EQ(all.stray_goldens.size(), 1U);
}

TEST_F(MergeResults, RefusesShardsThatDoNotBelongTogether) {
    EXPECT_THAT([&] { merge_results({shard(1, 2), shard(1, 2)}); }, refuses("both hold shard 1/2"));
    EXPECT_THAT([&] { merge_results({shard(1, 2), shard(2, 3)}); }, refuses("the number of shards"));
    EXPECT_THAT([&] { merge_results({shard(1, 2), shard(2, 2, "other")}); }, refuses("their scenes"));
}

}  // namespace
}  // namespace gt::test

#include <iterator>
#include <pugixml.hpp>
#include <sstream>

#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "support/small_scenes.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;

/// Three scenes with their goldens, and the reference's own frames as captures.
class Check : public ProgramTest {
protected:
    void SetUp() override {
        write_text(path("scenes/a.toml"), small_hill);
        write_text(path("scenes/b.toml"), small_plain);
        write_text(path("scenes/c.toml"), small_plain);
        ASSERT_THAT(run({"approve", "scenes", "--golden", "golden"}), exits_with(0, "new a"));
        ASSERT_THAT(run({"render", "scenes", "--out", "captures"}), exits_with(0));
    }

    Json json_of(Words words, int status) const {
        words.emplace_back("--json");
        const Outcome outcome = run(words);
        EXPECT_THAT(outcome, exits_with(status));
        return Json::parse(outcome.out);
    }

    static Words verdicts(const Json& result) {
        Words words;
        for (const Json& scene : result.at("scenes")) words.push_back(scene.at("verdict"));
        return words;
    }

    void plant_fault() const {
        ASSERT_THAT(run({"render", "scenes/a.toml", "--out", "captures", "--fault", "mask-half-range"}),
                    exits_with(0));
    }
};

TEST_F(Check, PassesAndSaysWhichProfileItUsed) {
    const Json result = json_of({"check", "scenes", "--golden", "golden", "--captures", "captures"}, 0);
    EXPECT_EQ(verdicts(result), (Words{"pass", "pass", "pass"}));
    EXPECT_EQ(result["scenes"][1]["name"], "b");
    EXPECT_EQ(result["scenes"][1]["outside"], 0);
    EXPECT_EQ(result["scenes"][1]["undecided"], 0);
    EXPECT_EQ(result["scenes"][1]["profile"], "generic");
    EXPECT_EQ(result["stray_captures"], Json::array());
    EXPECT_THAT(run({"check", "scenes/b.toml", "--captures", "captures/c.exr", "--profile", "nvidia"}),
                exits_with(0, "profile nvidia"));
}

TEST_F(Check, AChangedSceneFailsUntilItIsApproved) {
    write_text(path("scenes/b.toml"), std::string(small_plain) + "roughness = 0.1\n");
    write_text(path("scenes/c.toml"), std::string(small_plain) + "roughness = 0.1\n");
    EXPECT_THAT(run({"check", "scenes", "--golden", "golden"}), exits_with(1, "FAIL b: the scene changed"));
    EXPECT_THAT(run({"approve", "scenes", "--golden", "golden", "--filter", "b"}),
                exits_with(0, "roughness: 960 pixels"));
    EXPECT_EQ(verdicts(json_of({"check", "scenes", "--golden", "golden"}, 1)),
              (Words{"pass", "pass", "fail"}));
}

TEST_F(Check, WhatIsMissingFailsAndStraysAreListed) {
    std::filesystem::rename(path("scenes/c.toml"), path("scenes/d.toml"));
    const Words goldens = files_in("golden");
    const Json result = json_of({"check", "scenes", "--golden", "golden", "--captures", "captures"}, 1);
    EXPECT_EQ(verdicts(result), (Words{"pass", "pass", "fail"}));
    EXPECT_THAT(result["scenes"][2]["summary"].get<std::string>(),
                testing::AllOf(HasSubstr("golden is missing"), HasSubstr("capture is missing")));
    EXPECT_EQ(result["stray_goldens"], Json::array({"c"}));
    EXPECT_EQ(result["stray_captures"], Json::array({"c.exr"}));
    EXPECT_EQ(files_in("golden"), goldens);
}

TEST_F(Check, OneUnreadableCaptureDoesNotStopTheOthers) {
    std::filesystem::resize_file(path("captures/a.exr"), 2000);
    const Json result = json_of({"check", "scenes", "--captures", "captures", "--report", "report"}, 2);
    EXPECT_EQ(verdicts(result), (Words{"fail", "pass", "pass"}));
    EXPECT_THAT(result["scenes"][0]["summary"].get<std::string>(), HasSubstr("captures/a.exr"));
}

TEST_F(Check, AFailureEndsWithCommandsThatWork) {
    plant_fault();
    const Json scene =
        json_of({"check", "scenes", "--captures", "captures", "--out", "pictures"}, 1)["scenes"][0];
    EXPECT_GT(scene["outside"], 100);
    EXPECT_EQ(scene["capture"]["first_layer"], "albedo");
    EXPECT_THAT(files_in("pictures/a"), testing::IsSupersetOf({"albedo.png", "normal.png", "lit.png"}));
    ASSERT_EQ(scene["next"].size(), 3U);
    for (const Json& step : scene["next"]) {
        std::istringstream line(step["command"].get<std::string>());
        Words words(std::istream_iterator<std::string>(line), {});
        words.erase(words.begin(), std::ranges::find(words, "scenes/a.toml") - 1);
        EXPECT_THAT(run(words), exits_with(1, step["label"] == "Diagnose" ? "mask-half-range" : "albedo"));
    }
}

TEST_F(Check, TheReportHoldsADiagnosis) {
    plant_fault();
    EXPECT_THAT(run({"check", "scenes", "--captures", "captures", "--report", "r"}),
                exits_with(1, "r/index.html"));
    const Json result = Json::parse(read_text(path("r/result.json")));
    EXPECT_THAT(result["scenes"][0]["diagnosis"].get<std::string>(), HasSubstr("mask"));
}

TEST_F(Check, TooWideToSayIsInconclusive) {
    EXPECT_EQ(verdicts(json_of({"check", "scenes", "--captures", "captures", "--max-undecided", "0"}, 1)),
              (Words{"inconclusive", "pass", "pass"}));
}

TEST_F(Check, ShardsMergeAndAMissingOneIsNoticed) {
    for (const std::string k : {"1", "2", "3"}) {
        ASSERT_THAT(
            run({"check", "scenes", "--golden", "golden", "--shard", k + "/4", "--report", "shards/" + k}),
            exits_with(0, "1 passed"));
    }
    EXPECT_THAT(run({"report", "shards"}), exits_with(1, "not checked: 4/4"));
    write_text(path("shards/4.json"),
               json_of({"check", "scenes", "--golden", "golden", "--shard", "4/4"}, 0).dump());
    EXPECT_EQ(verdicts(json_of({"report", "shards", "--report", "all"}, 0)), (Words{"pass", "pass", "pass"}));
    EXPECT_TRUE(std::filesystem::exists(path("all/index.html")));
    EXPECT_THAT(run({"report", "shards", "--report", "shards/2"}),
                exits_with(2, "result.json: this run reads"));
}

TEST_F(Check, AHostileNameStaysText) {
    const std::string name = "<img src=x onerror=1>&\"'";
    write_text(path("scenes/" + name + ".toml"), small_plain);
    const Json result =
        json_of({"check", "scenes", "--golden", "golden", "--junit", "j.xml", "--markdown", "s.md"}, 1);
    EXPECT_EQ(result["scenes"][0]["name"], name);
    EXPECT_THAT(result["scenes"][0]["next"][1]["command"].get<std::string>(),
                HasSubstr(R"( approve 'scenes/<img src=x onerror=1>&"'\''.toml' )"));

    pugi::xml_document xml;
    ASSERT_TRUE(xml.load_file(path("j.xml").c_str()));
    EXPECT_EQ(xml.select_node("//testcase[failure]").node().attribute("name").value(), name);
    EXPECT_THAT(read_text(path("j.xml")), testing::Not(HasSubstr("<img")));
    EXPECT_THAT(read_text(path("s.md")), HasSubstr(R"(| \<img src=x onerror=1\>\&"' |)"));
}

TEST_F(Check, SkyAloneIsInconclusive) {
    const Words upwards{"--set", "camera.look_at=[16,200,30]"};
    ASSERT_THAT(run({"render", "scenes/a.toml", "--out", "sky", upwards[0], upwards[1]}), exits_with(0));
    EXPECT_THAT(run({"check", "scenes/a.toml", "--captures", "sky", upwards[0], upwards[1]}),
                testing::AllOf(exits_with(1, "INCONCLUSIVE"), exits_with(1, "sees only sky")));
    EXPECT_THAT(run({"check", "scenes", "--captures", "captures"}).out, testing::Not(HasSubstr("only sky")));
}

TEST_F(Check, SaysWhatTheProfileKnowsOfTheAnisotropicFilterOnlyWhereItWasUsed) {
    plant_fault();
    const auto output = [&](const char* profile, const char* setting) {
        return run({"check", "scenes/a.toml", "--captures", "captures", "--profile", profile, "--set",
                    setting})
            .out;
    };
    EXPECT_THAT(output("llvmpipe", "sampler.anisotropy=2"), HasSubstr("textureGrad"));
    EXPECT_THAT(output("llvmpipe", "sampler.anisotropy=1"), testing::Not(HasSubstr("textureGrad")));
    EXPECT_THAT(output("nvidia", "sampler.anisotropy=2"), testing::Not(HasSubstr("anisotropic")));
    EXPECT_THAT(output("generic", "sampler.anisotropy=2"), HasSubstr("names no anisotropic filter"));
    EXPECT_THAT(output("generic", "sampler.anisotropy=1"), testing::Not(HasSubstr("anisotropic")));
}

TEST_F(Check, NamesThePassesThatTheShaderLeavesToOurs) {
    if (GT_HAS_GPU == 0) GTEST_SKIP() << "it captures";
    write_text(path("half.glsl"), "out vec4 n; void terrain_normals() { n = vec4(0, 0, 1, 0); }");
    const Json result = Json::parse(run({"check", "scenes/b.toml", "--shader", "half.glsl", "--json"}).out);
    EXPECT_EQ(result["scenes"][0]["notes"][0], "no --shader defines terrain_albedo, so ours drew that pass");
}

using Shipped = ProgramTest;

TEST_F(Shipped, ScenesMatchTheirGoldens) {
    const Outcome outcome =
        run({"check", source_folder() / "scenes", "--golden", source_folder() / "golden"});
    EXPECT_THAT(outcome, exits_with(0));
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("Stray")));
}

}  // namespace
}  // namespace gt::test

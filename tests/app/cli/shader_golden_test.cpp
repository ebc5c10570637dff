#include "app/cli/program_test.hpp"
#include "core/files.hpp"
#include "core/json.hpp"

namespace gt::test {
namespace {

class ShaderGolden : public ProgramTest {
protected:
    void SetUp() override {
        for (const char* name : {"splat.toml", "splat.frag"})
            write_text(path(name), read_text(source_folder() / "tests/fixtures/format2" / name));
        ASSERT_THAT(run({"approve", "splat.toml", "--golden", "golden"}), exits_with(0, "new splat"));
    }

    void edit_shader(const std::string& before, const std::string& after) const {
        std::string text = read_text(path("splat.frag"));
        write_text(path("splat.frag"), text.replace(text.find(before), before.size(), after));
    }
};

TEST_F(ShaderGolden, ARewritePassesAndApproveRecordsIt) {
    edit_shader("pow(facing, 2.0)", "facing * facing");
    const Outcome outcome = run({"check", "splat.toml", "--golden", "golden", "--json"});
    ASSERT_THAT(outcome, exits_with(0));
    EXPECT_EQ(Json::parse(outcome.out)["scenes"][0]["golden"]["state"], "shader-equivalent");
    EXPECT_THAT(run({"approve", "splat.toml", "--golden", "golden"}), exits_with(0, "changed splat"));
    EXPECT_THAT(run({"check", "splat.toml", "--golden", "golden"}), exits_with(0, "matches its golden"));
}

TEST_F(ShaderGolden, AChangeFailsWithItsLineInEveryOutput) {
    ASSERT_THAT(run({"render", "splat.toml", "--out", "before"}), exits_with(0));
    edit_shader("10.0, 60.0", "10.0, 50.0");
    EXPECT_THAT(run({"check", "splat.toml", "--golden", "golden", "--report", "report", "--out", "out"}),
                exits_with(1, "splat.frag:27: fog is"));
    EXPECT_EQ(files_in("out"), Words{"splat/changed-lit.png"});
    const Outcome merged = run({"report", "report", "--json"});
    EXPECT_EQ(Json::parse(merged.out)["scenes"][0]["golden"]["shader"]["line"], 27);

    ASSERT_THAT(run({"render", "splat.toml", "--out", "after"}), exits_with(0));
    EXPECT_THAT(run({"diff", "before/splat.exr", "after/splat.exr"}), exits_with(1));
    EXPECT_THAT(run({"diff", "before/splat.exr", "after/splat.exr", "--layer", "shares"}), exits_with(0));
}

}  // namespace
}  // namespace gt::test

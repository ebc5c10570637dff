#include <gmock/gmock.h>

#include "core/files.hpp"
#include "judge/check_scene.hpp"
#include "judge/golden/approve.hpp"
#include "judge/golden/golden.hpp"
#include "judge/golden/scene_hash.hpp"
#include "load/load_scene.hpp"
#include "support/folders.hpp"
#include "support/refusal.hpp"

namespace gt::test {
namespace {

/// Pieces of text, each followed by what takes its place.
using Edits = std::vector<std::string_view>;

std::filesystem::path splat_fixture() { return source_folder() / "tests/fixtures/format2"; }

/// A golden of the fixture, against edited copies of its scene and shader.
class Rewrite : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(approve(golden, load_scene(splat_fixture() / "splat.toml").scene).change, "new");
    }

    Scene edited(const Edits& edits, const std::vector<std::string>& overrides = {}) const {
        std::array texts{read_text(splat_fixture() / "splat.frag"),
                         read_text(splat_fixture() / "splat.toml")};
        for (std::size_t i = 0; i < edits.size(); i += 2) {
            int found = 0;
            for (std::string& text : texts) {
                for (auto at = text.find(edits[i]); at != std::string::npos;
                     at = text.find(edits[i], at + edits[i + 1].size()), ++found)
                    text.replace(at, edits[i].size(), edits[i + 1]);
            }
            EXPECT_GT(found, 0) << edits[i];
        }
        write_text(folder / "splat.frag", texts[0]);
        return parse_scene(texts[1], folder / "splat.toml", {.overrides = overrides}).scene;
    }

    SceneResult checked(const Scene& scene) const {
        CheckedScene result{.reference = render(scene, {.hash = true})};
        check_golden(result, scene, golden);
        return result.result;
    }

    GoldenVerdict verdict(const Edits& edits, const std::vector<std::string>& overrides = {}) const {
        return checked(edited(edits, overrides)).golden.value();
    }

    TempFolder folder;
    std::filesystem::path golden = folder / "golden";
};

TEST_F(Rewrite, Format2OpensAndItsProgramsGiveItsValues) {
    golden = splat_fixture() / "golden";
    EXPECT_TRUE(read_golden(golden).value().programs.has_value());
    EXPECT_TRUE(verdict({}).passes());
    EXPECT_EQ(verdict({"0.25 * height", "0.3 * height"}).state, GoldenState::shader_changed);
}

TEST_F(Rewrite, CommentsLineEndsAndPathsAreNoChange) {
    const Scene scene = edited({"void main", "// The splat.\n\nvoid main", "\n", "\r\n"});
    EXPECT_EQ(checked(scene).golden->state, GoldenState::same);
    EXPECT_EQ(approve(golden, scene).change, "unchanged");
    EXPECT_THAT(read_text(golden / "programs.json"), testing::Not(testing::HasSubstr("fixtures")));
    EXPECT_EQ(scene_hash(scene), scene_hash(edited({})));
    EXPECT_NE(scene_hash(scene), scene_hash(edited({"total", "all"})));
    EXPECT_NE(scene_hash(scene), scene_hash(edited({"transition = 0.05", "transition = 0.06"})));
}

constexpr std::string_view splat_loop = "for (int i = 0; i < 3; ++i) sum += layer[i].rgb * weight[i];";

std::vector<Edits> harmless_rewrites() {
    return {
        Edits{"score", "rank", "total", "all"},                     // Variables renamed.
        Edits{"transition", "softness", "grass_map", "first_map"},  // Bound names too.
        Edits{"weight.x + weight.y + weight.z", "weight.z + weight.y + weight.x"},
        Edits{"weight.x + weight.y + weight.z", "dot(weight, vec3(1.0))"},
        Edits{splat_loop,
              "sum = layer[0].rgb * weight.x + layer[1].rgb * weight.y + layer[2].rgb * weight.z;"},
        Edits{"int i = 0; i < 3; ++i", "int i = 2; i >= 0; --i"},
        Edits{splat_loop, "sum = mat3(layer[0].rgb, layer[1].rgb, layer[2].rgb) * weight;"},
        Edits{"mix(sum, fog_colour, fog)", "sum * (1.0 - fog) + fog_colour * fog"},
        Edits{"mix(sum, fog_colour, fog)", "sum + (fog_colour - sum) * fog"},
        Edits{"weight /= total;", "weight *= 1.0 / total;"},
        Edits{"world.xz / 12.0", "world.xz * 0.083333333"},  // Another float32, which a texture magnifies.
        Edits{"max(score.x, max(score.y, score.z))", "max(max(score.z, score.x), score.y)"},
        Edits{"max(score.x, max(score.y, score.z));",
              "score.x; if (score.y > top) top = score.y; top = score.z > top ? score.z : top;"},
        Edits{"score + transition - top", "transition - (top - score)"},
        Edits{"clamp(dot(n, sun), 0.0, 1.0)", "min(max(dot(sun, n), 0.0), 1.0)"},
        Edits{"normalize(normal)", "normal * inversesqrt(dot(normal, normal))"},
        Edits{"smoothstep(10.0, 60.0, length(eye - world));",
              "clamp((distance(world, eye) - 10.0) / 50.0, 0.0, 1.0); fog *= fog * (3.0 - 2.0 * fog);"},
        Edits{"pow(facing, 2.0)", "(facing * facing)"},
        Edits{"sum *= 0.2 + 0.7 * pow(facing, 2.0);", "sum = lighted(sum, facing);", "void main",
              "vec3 lighted(vec3 c, float f) { return c * 0.2 + c * 0.7 * pow(f, 2.0); }\nvoid main"},
        Edits{"0.2 + 0.7 * pow(facing, 2.0)", "0.1 * (2.0 + 7.0 * pow(facing, 2.0))"},
        Edits{"0.25 * height", "relief * height", "uniform float", "uniform float relief;\nuniform float",
              "transition = 0.05", "transition = 0.05, relief = 0.25"},
        Edits{"texture(sand_map, uv)", "textureGrad(sand_map, uv, dFdx(uv), dFdy(uv))"}};
}

TEST_F(Rewrite, HarmlessOnesAreEquivalent) {
    for (const Edits& edits : harmless_rewrites()) {
        const SceneResult result = checked(edited(edits));
        EXPECT_EQ(result.golden->state, GoldenState::shader_equivalent) << edits[1] << ": " << result.summary;
        EXPECT_EQ(result.verdict, Verdict::pass) << edits[1];
    }
}

TEST_F(Rewrite, AChangeNamesItsPixelsAndItsFirstVariableAndLine) {
    const SceneResult result = checked(edited({"0.25 * height", "0.275 * height"}));
    EXPECT_EQ(result.verdict, Verdict::fail);
    EXPECT_THAT(result.summary, testing::HasSubstr("splat.frag:17"));
    ASSERT_EQ(result.golden->state, GoldenState::shader_changed);
    const ShaderChange& change = result.golden->shader.value();
    EXPECT_EQ(change.variable, "score");
    EXPECT_GT(change.pixels, 10);
    EXPECT_NE(change.value, change.approved_value);
    EXPECT_EQ(result.golden->changes.at(0).layer, "lit");
}

TEST_F(Rewrite, AChangeIsFoundAmongHarmlessOnes) {
    const Edits edits{
        "total",      "all",
        splat_loop,   "sum = layer[2].rgb * weight.z + layer[0].rgb * weight.x + layer[1].rgb * weight.y;",
        "10.0, 60.0", "10.0, 55.0"};
    const ShaderChange change = verdict(edits).shader.value();
    EXPECT_EQ(change.variable, "fog");
    EXPECT_EQ(change.line, 27);
}

TEST_F(Rewrite, ADroppedStatementShowsInItsVariable) {
    EXPECT_EQ(verdict({"sum *= 0.2 + 0.7 * pow(facing, 2.0);", ""}).shader.value().variable, "sum");
}

TEST_F(Rewrite, AChangeFarTooSmallToSeeIsStillAChange) {
    EXPECT_EQ(verdict({"0.2 + 0.7", "0.2001 + 0.7"}).state, GoldenState::shader_changed);
}

TEST_F(Rewrite, BoundsThatSayNothingExcuseNothing) {
    approve(golden, edited({"fog), 1.0)", "fog), fract(sin(world.x * 91.7) * 43758.5453))"}));
    EXPECT_EQ(verdict({"fog), 1.0)", "fog), fract(sin(world.x * 91.7) * 43759.5453))"}).state,
              GoldenState::shader_changed);
}

TEST_F(Rewrite, OneThatIsUndefinedOrLessPreciseIsAChange) {
    const ShaderChange reversed =
        verdict({"smoothstep(10.0, 60.0,", "1.0 - smoothstep(60.0, 10.0,"}).shader.value();
    EXPECT_THAT(reversed.loss, testing::HasSubstr("undefined"));
    EXPECT_EQ(reversed.line, 27);

    EXPECT_TRUE(verdict({"length(eye - world)", "length((eye + 8.0) - (world + 8.0))"}).passes());
    const GoldenVerdict far =
        verdict({"length(eye - world)", "length((eye + 4194304.0) - (world + 4194304.0))"});
    EXPECT_EQ(far.state, GoldenState::shader_changed);
    EXPECT_THAT(far.shader.value().loss, testing::HasSubstr("in float32"));
}

TEST_F(Rewrite, OtherLayersAreAChange) {
    EXPECT_EQ(verdict({"vec4 colour", "vec3 colour", "vec4(mix(sum, fog_colour, fog), 1.0)",
                       "mix(sum, fog_colour, fog)"})
                  .state,
              GoldenState::shader_changed);
    const GoldenVerdict renamed = verdict({"\"shares\"", "\"parts\""});
    EXPECT_FALSE(renamed.passes());
    EXPECT_TRUE(renamed.other_layers);
}

TEST_F(Rewrite, AUniformATextureOrTheCameraIsAChangeOfTheScene) {
    EXPECT_EQ(verdict({"transition = 0.05", "transition = 0.1"}).state, GoldenState::scene_changed);
    EXPECT_EQ(verdict({"seed = 4", "seed = 5", "total", "all"}).state, GoldenState::scene_changed);
    EXPECT_EQ(verdict({"total", "all"}, {"camera.position=[16,13,36]"}).state, GoldenState::scene_changed);
}

TEST_F(Rewrite, OneThatDrawsNoPixelIsInconclusive) {
    const std::vector<std::string> at_the_sky{"camera.look_at=[16,40,50]"};
    approve(golden, edited({}, at_the_sky));
    EXPECT_EQ(checked(edited({"0.25 * height", "height"}, at_the_sky)).verdict, Verdict::inconclusive);
}

TEST_F(Rewrite, DamagedProgramsAreAnErrorUntilApprovedAgain) {
    write_text(golden / "programs.json", "{}");
    EXPECT_THAT([&] { verdict({}); }, refuses("programs.json"));
    EXPECT_EQ(approve(golden, edited({})).change, "changed");
    EXPECT_EQ(verdict({}).state, GoldenState::same);
}

}  // namespace
}  // namespace gt::test

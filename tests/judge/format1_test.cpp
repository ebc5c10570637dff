// tests/fixtures/format1 holds files as version 1.0 wrote them. Every later version must read them, so they
// are never written again.
#include <gmock/gmock.h>

#include "app/report/result_json.hpp"
#include "app/report/shards.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "judge/golden/golden.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

std::filesystem::path format1(const char* name) { return source_folder() / "tests/fixtures/format1" / name; }

TEST(Format1, SceneLoads) {
    const Scene scene = load_scene(format1("scene.toml")).scene;
    EXPECT_EQ(scene.space, Space::unreal);
    EXPECT_EQ(scene.camera.width, 32);
    EXPECT_EQ(scene.terrain.layers.size(), 2U);
    EXPECT_EQ(scene.volumes.at(0).tile_size, 32);
    EXPECT_EQ(scene.meshes.at(0).blend.fade_range, 150);
}

TEST(Format1, GoldenIsWholeAndItsLayersAreThoseOfItsScene) {
    ASSERT_TRUE(read_golden(format1("golden")).has_value());
    const Scene scene = load_scene(format1("scene.toml")).scene;
    const GoldenComparison exact = compare_golden(format1("golden"), scene, render(scene, {.hash = true}));
    EXPECT_EQ(exact.verdict.state, GoldenState::same);
    EXPECT_TRUE(exact.same_inputs);

    // With no hash, the comparison goes on to the layers.
    const GoldenComparison comparison = compare_golden(format1("golden"), scene, render(scene));
    EXPECT_EQ(comparison.approved.channels.size(), 13U);
    EXPECT_FALSE(comparison.verdict.resized);
    for (const LayerError& change : comparison.verdict.changes) ADD_FAILURE() << change.layer << " differs";
}

TEST(Format1, ProfileLoads) {
    const Profile profile = load_profile(to_utf8(format1("profile.toml")));
    EXPECT_EQ(profile.name, "example");
    EXPECT_EQ(profile.tolerances.lod_formula, LodFormula::either);
    EXPECT_EQ(profile.tolerances.block_relative, 0.03);
}

TEST(Format1, ResultLoads) {
    const SuiteResult result = read_result(format1("result.json"));
    ASSERT_EQ(result.scenes.size(), 1U);
    EXPECT_EQ(result.scenes[0].verdict, Verdict::fail);
    EXPECT_EQ(result.scenes[0].golden->state, GoldenState::same);
    EXPECT_EQ(result.scenes[0].capture->first_layer, "normal");

    // Written again, it may gain keys but loses and changes none.
    const Json written = Json::parse(result_json(result));
    for (const Json& edit : Json::diff(Json::parse(read_text(format1("result.json"))), written))
        EXPECT_EQ(edit.at("op"), "add") << edit.dump();
}

}  // namespace
}  // namespace gt::test

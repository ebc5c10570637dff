#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include <set>

#include "load/load_scene.hpp"
#include "support/folders.hpp"

namespace gt {
namespace {

TEST(ShippedScenes, NeedNoOtherFileAndCoverEveryFaultAndTerrain400Technique) {
    std::set<std::string_view> used;
    std::set<Fault> reachable;
    for (const auto& entry : std::filesystem::directory_iterator(test::source_folder() / "scenes")) {
        SCOPED_TRACE(entry.path());
        const LoadedScene loaded = load_scene(entry.path());
        EXPECT_EQ(loaded.files.size(), 1U);
        EXPECT_TRUE(loaded.notes.empty());
        used.insert(loaded.scene.terrain.technique.name);
        for (const Fault fault : all_faults()) {
            if (fault_applies(loaded.scene, fault)) reachable.insert(fault);
        }
    }
    EXPECT_EQ(reachable.size(), all_faults().size());
    for (const Technique& technique : techniques) {
        if (technique.family != Family::terrain200) {
            EXPECT_TRUE(used.contains(technique.name)) << technique.name;
        }
    }
}

TEST(ShippedScenes, AreTheSameOnOneThreadAndOnMany) {
    const auto file = test::source_folder() / "scenes/mountain.toml";
    const Terrain many = load_scene(file).scene.terrain;
    const Terrain one = tbb::task_arena(1).execute([&] { return load_scene(file).scene.terrain; });
    EXPECT_TRUE(one.ground.heights == many.ground.heights);
    EXPECT_TRUE(one.masks[0]->texels.bytes == many.masks[0]->texels.bytes);
    EXPECT_TRUE(one.atlas->texels.bytes == many.atlas->texels.bytes);
    EXPECT_TRUE(one.info->texels.bytes == many.info->texels.bytes);
    EXPECT_TRUE(one.layers[4].normal->texels.bytes == many.layers[4].normal->texels.bytes);
}

TEST(SharedScenes, LoadAsTheyAre) {
    const auto folder = test::shared_folder() / "scenes";
    if (!exists(folder)) GTEST_SKIP() << "no scenes in ../shared";
    const Scene alps = load_scene(folder / "alps.toml").scene;
    EXPECT_EQ(alps.terrain.ground.columns, 647);
    EXPECT_EQ(alps.terrain.layers.size(), 8U);
    EXPECT_EQ(alps.terrain.layers[7].albedo->low, (Texel{0.92, 0.94, 0.98, 0.8}));

    const Scene rocks = load_scene(folder / "rocks.toml").scene;
    ASSERT_EQ(rocks.meshes.size(), 2U);
    EXPECT_EQ(rocks.meshes[0].geometry->triangles.size(), 248U);
    EXPECT_EQ(rocks.meshes[0].base_color, rocks.meshes[1].base_color);
    EXPECT_EQ(rocks.meshes[1].blend.fade_range, 120);
}

}  // namespace
}  // namespace gt

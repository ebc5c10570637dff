#include "core/files.hpp"
#include "image/formats/little_endian.hpp"
#include "load/small_scene.hpp"

namespace gt::test {
namespace {

LoadedScene heightmap_case(const std::string& name, const std::vector<std::string>& keys = {}) {
    return load_scene(source_folder() / "tests/fixtures/cases" / (name + ".toml"), {.overrides = keys});
}

auto notes_that(const std::string& words) {
    return testing::Field(&LoadedScene::notes, testing::Contains(testing::HasSubstr(words)));
}

TEST(Heightmaps, NoiseThatIsSmoothInTheOtherByteOrderIsNoted) {
    EXPECT_THAT(heightmap_case("big-endian"), notes_that("byte_order = \"big\""));
    const LoadedScene swapped =
        heightmap_case("big-endian", {"terrain.heightmap={file='big-endian.raw',byte_order='big'}"});
    EXPECT_THAT(swapped.notes, testing::IsEmpty());
    const Bytes bytes = read_file(swapped.files.at(1));
    EXPECT_NEAR(swapped.scene.terrain.ground.heights[1], 900.0 * (256 * bytes[2] + bytes[3]) / 65535, 1e-9);
}

TEST(Heightmaps, FloatsInTheWrongByteOrderAreRefusedWithTheCure) {
    EXPECT_THAT(
        [] { heightmap_case("metres-r32", {"terrain.heightmap={file='metres.r32',byte_order='big'}"}); },
        testing::ThrowsMessage<InputError>(testing::HasSubstr("byte_order = \"little\"")));
}

TEST(Heightmaps, MetresAreNotedAndCanBeTakenAsWorldHeights) {
    const Bytes floats = read_file(source_folder() / "tests/fixtures/cases/metres.r32");
    for (const std::string name : {"metres-exr", "metres-r32"}) {
        EXPECT_THAT(heightmap_case(name), notes_that("not within 0 to 1"));
        const LoadedScene world = heightmap_case(name, {"terrain.height_range=[0,1]"});
        EXPECT_THAT(world.notes, testing::IsEmpty());
        EXPECT_EQ(world.scene.terrain.ground.heights[40], load_le<float>(&floats[160]));
    }
}

TEST(Heightmaps, UnrealsVertexNormalsWeighEachFaceAlike) {
    // A fold: three level triangles, and three that rise at 45 degrees along x.
    Heightfield fold{3, 3, {2, 2}, {0, 0, 1, 0, 0, 1, 0, 0, 1}};
    EXPECT_NEAR(fold.vertex_normal(1, 1).x, -1 / sqrt(5.0), 1e-12);
    fold.normals = VertexNormals::unreal;
    EXPECT_NEAR(fold.vertex_normal(1, 1).x, 79 / 127.5 - 1, 1e-12);   // -sin 22.5 degrees is the code 78.7.
    EXPECT_NEAR(fold.vertex_normal(1, 1).y, 128 / 127.5 - 1, 1e-12);  // Zero has no code.
    EXPECT_NEAR(fold.vertex_normal(2, 0).x, 37 / 127.5 - 1, 1e-12);   // A corner has one triangle.
}

}  // namespace
}  // namespace gt::test

#include "load/small_scene.hpp"

namespace gt::test {
namespace {

using SceneKeys = SmallScene;

TEST_F(SceneKeys, RotationMatchesTheWorkedRotator) {
    const Camera camera = with({"space=unreal", "camera.rotation={pitch=30,yaw=45,roll=10}"}).camera;
    EXPECT_TRUE(close_to(camera.forward, {0.612372, 0.612372, 0.5}, 1e-6));
    EXPECT_TRUE(close_to(camera.right, {-0.634970, 0.757758, -0.150384}, 1e-6));
    EXPECT_TRUE(close_to(camera.up, {-0.470970, -0.225394, 0.852869}, 1e-6));
}

TEST_F(SceneKeys, LookingNorthInTheGameHasEastOnTheRight) {
    const Camera camera =
        with({"camera={position=[0,1,5],look_at=[0,1,0],fov_horizontal=90,size=[200,100]}"}).camera;
    EXPECT_TRUE(close_to(camera.forward, {0, 0, -1}));
    EXPECT_TRUE(close_to(camera.right, {1, 0, 0}));
    EXPECT_TRUE(close_to(camera.up, {0, 1, 0}));
    EXPECT_DOUBLE_EQ(camera.half_extent.x, 1);
    EXPECT_DOUBLE_EQ(camera.half_extent.y, 0.5);
}

TEST_F(SceneKeys, LookingStraightDownRunsLikeTheHeightmap) {
    const Camera camera = with({"camera={position=[3,9,3],look_at=[3,0,3],orthographic_width=10}"}).camera;
    EXPECT_TRUE(close_to(camera.right, {1, 0, 0}));
    EXPECT_TRUE(close_to(camera.up, {0, 0, -1}));
    EXPECT_TRUE(camera.orthographic);
    EXPECT_EQ(camera.half_extent.x, 5);
}

TEST_F(SceneKeys, TopDownCoversTheTerrainFromAboveEveryMesh) {
    const Camera camera =
        with({"camera.top_down=true", "mesh.0.file={generate='box',size=[1,500,1]}"}).camera;
    EXPECT_TRUE(camera.orthographic);
    EXPECT_EQ(camera.half_extent.x, 32);
    EXPECT_EQ(camera.half_extent.y, 16);
    EXPECT_EQ(camera.position.x, 32);
    EXPECT_EQ(camera.position.z, 16);
    EXPECT_GT(camera.position.y - camera.near_plane, 500);
    EXPECT_EQ(camera.width, 2 * camera.height);
}

TEST_F(SceneKeys, AnOverriddenRotationReplacesTheFilesLookAt) {
    const Scene scene =
        parse(flat_terrain + "[camera]\nlook_at = [0, 0, 0]\n", {"camera.rotation.yaw=0"}).scene;
    EXPECT_TRUE(close_to(scene.camera.forward, {1, 0, 0}));
}

TEST_F(SceneKeys, DefaultsFollowTheTechnique) {
    const Scene game = with({});
    EXPECT_EQ(game.space, Space::faf);
    EXPECT_EQ(game.light.intensity, 1);
    EXPECT_EQ(game.terrain.ground.columns, 33);
    EXPECT_EQ(game.terrain.masks[0]->high, (Texel{0, 0, 0, 0}));
    EXPECT_EQ(game.terrain.masks[1]->high, (Texel{0, 0, 0, 0.5}));
    EXPECT_TRUE(close_to(normalize(Vec3d{32, 0, 16} - game.camera.position), game.camera.forward));

    const Scene landscape = with({"terrain.technique=LandscapeLayerBlend"});
    EXPECT_EQ(landscape.space, Space::unreal);
    EXPECT_EQ(landscape.light.intensity, 3);
    EXPECT_EQ(landscape.terrain.layers[0].weight.texture->low[0], 1);
}

TEST_F(SceneKeys, LightSamplerAndShaderParametersArrive) {
    const Scene scene =
        with({"sun={direction=[0,3,4],intensity=2,ambient=0.1,shadow_fill=[0.1,0.2,0.3]}", "sky.color=0.25",
              "fog.end=90", "sampler={filter='Point',anisotropy=4}", "camera={near=2,pixel_centre='d3d9'}",
              "faults=['LOD-bias']", "terrain.transition=0", "terrain.contrast=0.2", "terrain.rotation=90",
              "terrain.biplanar_sharpness=4", "terrain.normal_buffers=exact", "terrain.water={elevation=3}",
              "terrain.layer.0={scale=5,normal_scale=7,normal_green='up'}"});
    EXPECT_TRUE(close_to(scene.light.direction, {0, 0.6, 0.8}));
    EXPECT_TRUE(close_to(scene.light.shadow_fill, {0.1, 0.2, 0.3}));
    EXPECT_TRUE(close_to(scene.light.fog.value().colour, {0.25, 0.25, 0.25}));
    EXPECT_EQ(scene.filter, Filter::point);
    EXPECT_EQ(scene.anisotropy, 4);
    EXPECT_EQ(scene.camera.near_plane, 2);
    EXPECT_TRUE(scene.camera.d3d9_pixel_centre);
    EXPECT_TRUE(scene.faults.has(Fault::lod_bias));
    const Terrain& terrain = scene.terrain;
    EXPECT_EQ(terrain.transition, 0);
    EXPECT_EQ(terrain.contrast, 0.2);
    EXPECT_DOUBLE_EQ(terrain.rotation.y, 1);
    EXPECT_EQ(terrain.biplanar_sharpness, 4);
    EXPECT_TRUE(terrain.exact_normal_buffers);
    EXPECT_EQ(terrain.water.value().abyss, 0);
    EXPECT_EQ(terrain.layers[0].normal_scale, 7);
    EXPECT_TRUE(terrain.layers[0].green_up);
}

TEST_F(SceneKeys, VolumesAreGivenInTheScenesAxes) {
    const Scene scene =
        with({"volume=[{origin=[1,2,3],size=[4,5,6],yaw=30,pool=9,storage='BC',"
              "outside_height='clamp',level='stochastic'},{}]"});
    const Volume& given = scene.volumes.at(0);
    EXPECT_TRUE(close_to(given.origin, {1, 3, 2}));
    EXPECT_TRUE(close_to(given.size, {4, 6, 5}));
    EXPECT_EQ(given.pool, 9);
    EXPECT_EQ(given.storage, PageStorage::bc);
    EXPECT_TRUE(given.clamp_height && given.stochastic_level);
    EXPECT_TRUE(close_to(scene.volumes.at(1).origin, {0, 0, -1}));
    EXPECT_TRUE(close_to(scene.volumes.at(1).size, {64, 32, 2}));
}

TEST_F(SceneKeys, BlendIsOnWhereItsTableIsPresent) {
    const std::string box = "[[mesh]]\nfile = { generate = 'box' }\n";
    const Scene scene =
        parse(flat_terrain + box + box + "[mesh.blend]\nnoise = 'unknown'\ncurve = 'smoothstep'\n" + box +
              "[mesh.blend]\nenabled = false\ntint_applies_to = 'ground'\n")
            .scene;
    EXPECT_FALSE(scene.meshes.at(0).blend.enabled);
    const Blend& on = scene.meshes.at(1).blend;
    EXPECT_TRUE(on.enabled && on.noise_unknown && on.smoothstep && !on.tint_ground_only);
    EXPECT_FALSE(scene.meshes.at(2).blend.enabled);
    EXPECT_TRUE(scene.meshes.at(2).blend.tint_ground_only);
    EXPECT_EQ(scene.meshes.at(2).object, 4);
}

TEST_F(SceneKeys, HeightmapSamplesAreVertices) {
    write_file(folder / "land.r16", Bytes{0, 0, 255, 255, 0, 0, 0x33, 0x33, 0, 0, 0, 0});
    const Heightfield ground =
        with({"terrain.heightmap={file='land.r16',width=3}", "terrain.height_range=[10,20]"}).terrain.ground;
    ASSERT_EQ(ground.rows, 2);
    EXPECT_TRUE(close_to(ground.vertex(1, 0), {32, 0, 20}));
    EXPECT_TRUE(close_to(ground.vertex(0, 1), {0, 32, 12}));

    write_texture("dot.dds", 1, {{0, 0, 0, 1}});
    EXPECT_THAT(refusal(flat_terrain, {"terrain.heightmap=dot.dds", "terrain.height_range=[0,1]"}),
                testing::HasSubstr("has 1 x 1 samples"));
}

}  // namespace
}  // namespace gt::test

#include "exchange/export/export.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/json.hpp"
#include "explain/diagnose/test_scenes.hpp"
#include "image/raw.hpp"
#include "image/read.hpp"
#include "load/load_scene.hpp"
#include "support/images.hpp"

namespace gt::test {
namespace {

using Vector4 = std::array<double, 4>;

Vector4 times(const Json& rows, const Vector4& v) {
    Vector4 out{};
    for (int r = 0; r < 4; ++r) {
        for (int c = 0; c < 4; ++c) out[r] += rows.at(r).at(c).get<double>() * v[c];
    }
    return out;
}

class Export : public testing::Test {
protected:
    Json exported(const Scene& scene, const char* file = "scene.json") {
        for (const std::string& name : export_scene(scene, folder.path()).files)
            EXPECT_GT(std::filesystem::file_size(folder / name), 0);
        return Json::parse(read_text(folder / file));
    }

    TempFolder folder;
};

TEST_F(Export, UnrealsFiguresGiveBackEveryHeight) {
    const Scene scene = three_layers();  // In metres.
    const Json figures = exported(scene)["terrain"]["unreal_landscape"];
    const Texels samples = read_raw(folder / "heightmap.r16");
    EXPECT_EQ(figures["scale"][0], 800);
    for (int i = 0; i < 81; ++i) {
        const double code = 65535 * texel_at(samples, 0, i % 9, i / 9)[0];
        const double z = figures["location_cm"][2].get<double>() +
                         figures["scale"][2].get<double>() * (code - 32768) / 128;
        EXPECT_NEAR(z, 100 * scene.terrain.ground.height(i % 9, i / 9), 0.5 * 600 / 65535);
    }
}

TEST_F(Export, AShaderSceneGivesWhatIsBoundInPlaceOfAMaterial) {
    const Json terrain =
        exported(load_scene(source_folder() / "tests/fixtures/format2/splat.toml").scene)["terrain"];
    EXPECT_FALSE(terrain.contains("layers"));
    const Json& pass = terrain.at("shader").at(0);
    EXPECT_EQ(pass.at("uniforms").at("eye"), Json({16, 12, 36}));
    EXPECT_EQ(pass.at("outputs").at("1"), "shares");
    EXPECT_EQ(pass.at("inputs").at("map_uv").at("source"), "uv");
    const auto mask = pass.at("textures").at("mask_map").at("slices").at(0).at("dds").get<std::string>();
    EXPECT_EQ(read_texels(folder / mask).levels.at(0).width, 8);
}

TEST_F(Export, TheTerrainsMeshAndHeightRangeAreTheGroundThatWeDraw) {
    for (const Scene& scene : {rock_on_slope(), three_layers()}) {
        const Heightfield& ground = scene.terrain.ground;
        const Json terrain = exported(scene)["terrain"];
        const double sample = texel_at(read_raw(folder / "heightmap.r16"), 0, 3, 2)[0];
        const double low = terrain["height_range"][0];
        const double span = terrain["height_range"][1].get<double>() - low;
        EXPECT_NEAR(low + sample * span, ground.height(3, 2), 0.5 * span / 65535);

        const std::string toml =
            "[terrain]\ntechnique = 'Terrain400'\nheightmap = 0\nextent = 1\nlayer = [{}]\n"
            "[[mesh]]\nposition = [0, 0, 0]\nfile = " +
            terrain["mesh"].dump();
        const char* space = scene.space == Space::faf ? "space=faf" : "space=unreal";
        const auto mesh =
            parse_scene(toml, folder / "back.toml", {.overrides = {space}}).scene.meshes.at(0).geometry;
        ASSERT_EQ(mesh->triangles.size(), 2U * (ground.columns - 1) * (ground.rows - 1));
        for (const auto& [i, j, k] : mesh->triangles) {
            const Vec3d a = mesh->vertices[i].position;
            const Vec3d b = mesh->vertices[j].position;
            const Vec3d c = mesh->vertices[k].position;
            const auto middle = to_ground(scene.space, (a + b + c) * (1.0 / 3));
            EXPECT_NEAR(middle.z, ground.height_at({middle.x, middle.y}), 1e-6 * ground.extent.x);
            EXPECT_GT(to_ground(scene.space, cross(b - a, c - a)).z, 0);
        }
    }
}

TEST_F(Export, DdsFilesHoldTheVeryMipsThatWeSample) {
    const Scene scene = three_layers();
    const Json terrain = exported(scene)["terrain"];
    const auto read_back = [&](const Json& file) { return read_texels(folder / file.get<std::string>()); };
    const Texels& albedo = scene.terrain.layers[1].albedo->texels;
    EXPECT_EQ(read_back(terrain["layers"][1]["albedo"]["dds"]).bytes, albedo.bytes);
    EXPECT_EQ(read_back(terrain["atlas"]["dds"]).bytes, scene.terrain.atlas->texels.bytes);
    EXPECT_EQ(texel_at(read_back(terrain["layers"][1]["albedo"]["png"]), 0, 3, 5), texel_at(albedo, 0, 3, 5));
}

TEST_F(Export, MatricesTakeAPixelsPositionToThatPixel) {
    for (const Scene& scene : {rock_on_slope({"camera.rotation={pitch=-9,yaw=4,roll=30}"}), three_layers()}) {
        const Json camera = exported(scene)["camera"];
        const Image frame = drawn_with(scene);
        const auto at = [&](const char* name) { return frame.find(name)->values[frame.index(40, 45)]; };
        const Vector4 clip =
            times(camera["projection"],
                  times(camera["view"], {at("position.X"), at("position.Y"), at("position.Z"), 1}));
        EXPECT_NEAR(frame.width * (1 + clip[0] / clip[3]) / 2, 40.5,
                    1.0 / 256);  // Vertices snap to 1/256 pixel.
        EXPECT_NEAR(frame.height * (1 - clip[1] / clip[3]) / 2, 45.5, 1.0 / 256);
        EXPECT_TRUE(clip[2] > 0 && clip[2] < clip[3]);
    }
}

TEST_F(Export, TheRotatorAndTheVolumeAreTheScenes) {
    const Json root = exported(
        rock_on_slope({"camera.rotation={pitch=30,yaw=-135,roll=10}", "volume.0.origin=[100,200,-50]",
                       "volume.0.size=[1000,500,700]", "volume.0.yaw=90"}));
    EXPECT_NEAR(root["camera"]["rotation"]["pitch"].get<double>(), 30, 1e-9);
    EXPECT_NEAR(root["camera"]["rotation"]["yaw"].get<double>(), -135, 1e-9);
    EXPECT_NEAR(root["camera"]["rotation"]["roll"].get<double>(), 10, 1e-9);
    for (const double value : times(root["volumes"][0]["world_to_uvw"], {-400, 1200, 650, 1}))
        EXPECT_NEAR(value, 1, 1e-12);
    EXPECT_EQ(root["meshes"][0]["blend"]["fade_range"], 150);
}

TEST_F(Export, TheGltfCameraIsNotMirrored) {
    for (const Scene& scene : {rock_on_slope(), three_layers()}) {
        const Json m = exported(scene, "scene.gltf")["nodes"][0]["matrix"];
        const auto column = [&](int i) {
            return Vec3d{m[i].get<double>(), m[i + 1].get<double>(), m[i + 2].get<double>()};
        };
        EXPECT_NEAR(dot(cross(column(0), column(4)), column(8)), 1, 1e-12);
    }
}

// Assimp reads it back, so winding, tangent signs, the green channel and the materials all have to be right.
TEST_F(Export, TheGltfDrawsAsTheOriginalMeshDoes) {
    write_text(folder / "again.toml", R"(space = "unreal"
        terrain = { technique = "LandscapeLayerBlend", heightmap = 0, extent = [1, 1], layer = [{}] }
        mesh = [{ file = "scene.gltf", position = [0, 0, 0] }])");
    for (const bool green_up : {true, false}) {
        Scene scene = rock_on_slope({"mesh.0.scale=[-1,1,1]", "mesh.0.blend.enabled=false"});
        scene.meshes.at(0).green_up = green_up;
        exported(scene);
        const Image before = drawn_with(scene);
        scene.meshes = load_scene(folder / "again.toml").scene.meshes;
        const Image after = drawn_with(scene);
        EXPECT_GT(std::ranges::count(before.find("object")->values, 2.0F), 1000);
        // Vertices pass through floats, which may move one to the next snapping step. A flipped green
        // channel's five mips also round their ties the other way, by up to a code each.
        const float tolerance = (green_up ? 1.0F : 1.0F + 2 * 5) / 255;
        for (const char* name : {"object", "albedo.R", "normal.X", "normal.Y", "normal.Z", "roughness"}) {
            EXPECT_THAT(after.find(name)->values,
                        testing::Pointwise(testing::FloatNear(tolerance), before.find(name)->values))
                << name << ", green up " << green_up;
        }
    }
}

}  // namespace
}  // namespace gt::test

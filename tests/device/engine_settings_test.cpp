#include <string>
#include <vector>

#include "gpu_fixture.hpp"
#include "judge/judge.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"

// Settings that follow an engine or a model file. Each is inside its own bounds, and outside those without
// it.
namespace gt::test {
namespace {

class EngineSettings : public OnGpu {
protected:
    /// The rock of `init --kind rvt`, with the level of each page pinned down.
    static Scene rock(std::vector<std::string> keys) {
        keys.insert(keys.begin(), {"camera.size=[96,54]", "volume.0.level=nearest", "volume.0.level_noise=0",
                                   "volume.0.tile_size=16"});
        return load_scene(source_folder() / "ref/app/cli/starters/rvt.toml", {.overrides = keys}).scene;
    }

    static std::int64_t outside(const Scene& scene, const Image& capture) {
        return judge(scene, render(scene).frame, capture, profile_for_device(gpu().name()).tolerances)
            .verdict.outside;
    }
};

struct SettingChange {
    const char* name;
    std::vector<std::string> keys;
    std::string undone;
};

std::ostream& operator<<(std::ostream& stream, const SettingChange& change) { return stream << change.name; }

class UnrealSetting : public EngineSettings, public testing::WithParamInterface<SettingChange> {};

TEST_P(UnrealSetting, IsFollowedByBothSidesAndMatters) {
    std::vector<std::string> keys = GetParam().keys;
    const Image capture = gpu().capture(rock(keys));
    EXPECT_EQ(outside(rock(keys), capture), 0);
    keys.push_back(GetParam().undone);
    EXPECT_GT(outside(rock(keys), capture), 0);
}

INSTANTIATE_TEST_SUITE_P(
    Each, UnrealSetting,
    testing::Values(
        SettingChange{"VertexNormals", {}, "terrain.vertex_normals=central"},
        SettingChange{"LevelAnisotropy", {}, "volume.0.level_anisotropy=1"},
        SettingChange{"LevelNoise", {"volume.0.level_noise=0.5"}, "volume.0.level_noise=0"},
        SettingChange{"RoundedGrid", {"volume.0.size=[3200,2000,1600]"}, "volume.0.grid=floor"},
        SettingChange{"Ycocg", {"volume.0.content=ycocg"}, "volume.0.content=specular"},
        SettingChange{"SpecularBlocks", {"volume.0.storage=bc"}, "volume.0.storage=unorm8"},
        SettingChange{
            "YcocgBlocks", {"volume.0.content=ycocg-mask", "volume.0.storage=bc"}, "volume.0.storage=unorm8"},
        // A normal map that lies flat, on a slope, points below the horizon.
        SettingChange{"SignOfZ", {"terrain.layer.0.normal=[0.5,1,0.5]"}, "volume.0.content=roughness"}),
    testing::PrintToStringParamName());

TEST_F(EngineSettings, AModelsTransformsWrapModesAndNormalStrengthAreFollowed) {
    const Scene plain = rock({"mesh.0.blend.enabled=false"});
    Scene scene = plain;
    Mesh& mesh = scene.meshes[0];
    mesh.mappings = {{{0.6, -0.8}, {1.6, 1.2}, {0.3, -2}, {Address::mirror, Address::wrap}},
                     {{3, 0}, {0, 2}, {}, {Address::wrap, Address::mirror}},
                     {.address = {Address::clamp, Address::clamp}}};
    mesh.normal_strength = 2;
    const Image capture = gpu().capture(scene);
    EXPECT_EQ(outside(scene, capture), 0);
    EXPECT_GT(outside(plain, capture), 100);
}

}  // namespace
}  // namespace gt::test

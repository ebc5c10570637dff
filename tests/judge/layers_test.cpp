#include <gmock/gmock.h>

#include "exchange/capture/capture.hpp"
#include "image/write.hpp"
#include "judge/check_scene.hpp"
#include "load/load_scene.hpp"
#include "scene/frame_layout.hpp"
#include "shader/compile/compile.hpp"
#include "support/folders.hpp"
#include "support/small_scenes.hpp"

namespace gt::test {
namespace {

using testing::ElementsAre;

/// A pass whose output n has this many components and gives this layer.
ShaderPass pass_writing(const std::vector<std::pair<std::string, std::size_t>>& layers) {
    auto pixel = std::make_shared<ShaderModule>();
    ShaderPass pass{.pixel = pixel};
    for (const auto& [name, components] : layers) {
        const auto location = static_cast<int>(pixel->outputs.size());
        pixel->outputs.push_back({.location = location, .span = {.count = components}});
        pass.outputs[location] = name;
    }
    return pass;
}

TEST(FrameLayout, AShaderSceneHoldsItsGeometryAndItsOutputs) {
    Scene scene;
    scene.terrain.shader = {pass_writing({{"early", 4}}),
                            pass_writing({{"mask", 2}, {"lit", 4}, {"normal", 4}})};
    const FrameLayout layout = frame_layout(scene);
    EXPECT_EQ(layout.names(), "object, depth, position, normal, lit, mask and normal.alpha");
    EXPECT_THAT(layout.find("lit")->channels, ElementsAre("R", "G", "B", "A"));
    EXPECT_THAT(layout.find("mask")->channels, ElementsAre("mask.R", "mask.G"));
    EXPECT_EQ(layout.find("normal")->kind, LayerKind::direction);

    const ShaderPass& last = scene.terrain.shader.back();
    EXPECT_THAT(output_channels(layout, last, 0), ElementsAre(12, 13));
    EXPECT_THAT(output_channels(layout, last, 1), ElementsAre(8, 9, 10, 11));
    EXPECT_THAT(output_channels(layout, last, 2), ElementsAre(5, 6, 7, 14));
    EXPECT_THAT(output_channels(layout, last, 3), ElementsAre());
}

TEST(FrameLayout, ABuiltInMaterialBringsItsChannelsFirst) {
    Scene scene;
    scene.terrain.shader = {pass_writing({{"mask", 1}, {"lit", 4}})};
    scene.meshes.emplace_back();
    std::vector<std::string> expected(built_in_channels.begin(), built_in_channels.end());
    expected.insert(expected.end(), {"A", "mask.R"});
    EXPECT_EQ(frame_layout(scene).channels(), expected);
}

CaptureVerdict verdict_on_file(const Scene& scene, const Image& capture) {
    const TempFolder folder;
    write_exr(folder / "shot.exr", capture);
    CheckedScene checked{.reference = render(scene),
                         .capture = read_capture(folder / "shot.exr", {.scene = &scene}).image};
    check_capture(checked, scene, load_profile("llvmpipe"), {});
    return checked.judgement.verdict;
}

TEST(Weights, AreJudgedWhereACaptureHasThem) {
    for (const char* technique : {"Terrain400", "Terrain200", "LandscapeLayerBlend"}) {
        const LoadOptions options{.overrides = {std::string("terrain.technique=") + technique}};
        const Scene scene = parse_scene(small_hill, "scene.toml", options).scene;
        Image capture = render(scene, {.probes = {"weight"}}).frame;
        std::erase_if(capture.channels, [](const Channel& channel) { return channel.name == "weight.0"; });
        EXPECT_EQ(verdict_on_file(scene, capture).outside, 0) << technique;

        capture.find("weight.1")->values[capture.index(24, 28)] += 0.5F;
        const CaptureVerdict verdict = verdict_on_file(scene, capture);
        EXPECT_EQ(verdict.outside, 1) << technique;
        EXPECT_EQ(verdict.first_layer, "weight") << technique;
        EXPECT_EQ(verdict.worst.at(0).channel, "weight.1") << technique;
    }
}

TEST(Layers, TheTwelfthCanFail) {
    Scene scene = parse_scene(small_plain, "scene.toml").scene;
    ShaderPass pass{.pixel = compile_text("#version 330\nlayout(location = 0) out vec4 four[4];\n"
                                          "void main() { for (int i = 0; i < 4; ++i) four[i] = vec4(i); }")};
    pass.outputs = {{0, "a"}, {1, "b"}, {2, "c"}, {3, "d"}};
    scene.meshes.push_back({.geometry = std::make_shared<MeshGeometry>(), .shader = {pass}});
    Image capture = render(scene).frame;
    EXPECT_EQ(verdict_on_file(scene, capture).outside, 0);

    capture.find("d.A")->values[7] = 0.5F;
    const CaptureVerdict verdict = verdict_on_file(scene, capture);
    EXPECT_EQ(verdict.verdict, Verdict::fail);
    ASSERT_EQ(verdict.layers.size(), 12U);
    EXPECT_EQ(verdict.layers[11].outside, 1);
    EXPECT_EQ(verdict.first_layer, "d");
}

}  // namespace
}  // namespace gt::test

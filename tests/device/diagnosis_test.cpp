#include <gmock/gmock.h>

#include <cmath>

#include "core/files.hpp"
#include "device/starters.hpp"
#include "explain/diagnose/diagnose.hpp"
#include "explain/diagnose/diagnose_gbuffer.hpp"
#include "explain/diagnose/test_scenes.hpp"
#include "explain/diagnose/wording.hpp"
#include "gpu_fixture.hpp"
#include "judge/profile.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

using testing::HasSubstr;

/// Slips in the starter shaders, drawn by the device.
class EditedStarter : public OnGpu {
protected:
    static Scene slope() {
        return load_scene(source_folder() / "docs/dark-base/slope.toml",
                          {.overrides = {"camera.size=[160,90]"}})
            .scene;
    }

    static Scene layers() { return three_layers({"camera.size=[70,70]"}); }

    static Image captured(const Scene& scene, const std::string& from, const std::string& to) {
        const std::string name = scene.meshes.empty() ? "terrain400.glsl" : "rvt.glsl";
        std::string text(starter_shaders().at(name));
        const TempFolder folder;
        write_text(folder / name, text.replace(text.find(from), from.size(), to));
        return gpu().capture(with_shader(scene, folder / name));
    }

    static Diagnosis of(const Scene& scene, const Image& capture) {
        return diagnose(scene, capture, profile_for_device(gpu().name()).tolerances);
    }

    static Diagnosis of(const Scene& scene, const std::string& from, const std::string& to) {
        return of(scene, captured(scene, from, to));
    }

    static std::string gist(const Diagnosis& diagnosis) {
        return std::string(finding_name(diagnosis.finding)) + " " +
               (diagnosis.causes.empty() ? diagnosis.answer : cause_title(diagnosis.causes[0]));
    }
};

TEST_F(EditedStarter, LowPagesAndAnEarlyFadeAreRivals) {
    const Diagnosis diagnosis = of(slope(), "origin.z + v_offset.z);", "origin.z + v_offset.z - 100.0);");
    EXPECT_EQ(diagnosis.finding, Finding::ambiguous);
    EXPECT_THAT(names_with_role(diagnosis.causes, Cause::Role::rival),
                testing::ElementsAre("fade-start-mistyped", "page-height-offset"));
    EXPECT_THAT(diagnosis.deciding_capture, HasSubstr("world height"));
}

TEST_F(EditedStarter, AnInvertedFadeIsKnownWithTheSceneAndWithout) {
    const Image capture = captured(slope(), "mask = 1.0 - clamp", "mask = clamp");
    EXPECT_EQ(gist(of(slope(), capture)), "fault fade-inverted");
    EXPECT_EQ(gist(diagnose_gbuffer(capture)), "fault fade-inverted");
}

TEST_F(EditedStarter, NanInThePageWriterIsFollowedThroughThePages) {
    const Image capture = captured(slope(), "out_albedo = albedo;", "out_albedo = albedo * sqrt(t.x);");
    const Diagnosis diagnosis = of(slope(), capture);
    EXPECT_EQ(gist(diagnosis), "fault not-finite");
    EXPECT_THAT(diagnosis.answer,
                testing::ContainsRegex("pixels from [0-9]+,[0-9]+ to .* through the pages"));
    EXPECT_EQ(diagnose_gbuffer(capture).causes.at(0).name, "not-finite");
}

TEST_F(EditedStarter, ANegatedBitangentIsTheLandscapesGreen) {
    const Diagnosis diagnosis = of(slope(), "cross(n, tangent)", "cross(tangent, n)");
    EXPECT_EQ(gist(diagnosis), "fault texture-green-flipped (layer 0)");
    EXPECT_THAT(diagnosis.answer, HasSubstr("landscape's green is flipped"));
}

TEST_F(EditedStarter, NamesTheLayerWithAWrongScaleOrHeight) {
    Scene drawn = layers();
    drawn.terrain.layers[1].scale = 21;
    EXPECT_EQ(gist(of(layers(), gpu().capture(drawn))), "fault uniform-mistyped (layer 1)");
    EXPECT_EQ(gist(of(layers(), "s[j] = layer[j].a", "s[j] = layer[j == 1 ? 2 : j].a")),
              "fault layer-height-swapped (layer 1 and layer 2)");
}

TEST_F(EditedStarter, NamesLayersThatAreSwappedDecodedOrFlipped) {
    Scene swapped = layers();
    std::swap(swapped.terrain.layers[1], swapped.terrain.layers[2]);
    EXPECT_EQ(gist(of(layers(), gpu().capture(swapped))), "fault textures-swapped (layer 1 and layer 2)");

    Scene decoded = layers();
    TexturePtr& albedo = decoded.terrain.layers[2].albedo;
    albedo = make_texture("decoded", albedo->texels, !albedo->srgb);
    EXPECT_EQ(gist(of(layers(), gpu().capture(decoded))), "fault texture-srgb (layer 2)");

    EXPECT_EQ(gist(of(layers(), "1.0, layer_green[j]", "1.0, -layer_green[j]")),
              "fault texture-green-flipped (layer 0, layer 1 and layer 2)");
}

TEST_F(EditedStarter, NamesALayersSamplerAndItsOrderOfChannels) {
    Scene fine = layers();
    for (Layer& layer : fine.terrain.layers) layer.scale = 6;
    const auto read_as = [&](const std::string& name, const SamplerState& state) {
        Scene drawn = fine;
        drawn.terrain.samplers[name] = state;
        return gist(of(fine, gpu().capture(drawn)));
    };
    EXPECT_EQ(read_as("layer_albedo[2]", {.address = {Address::clamp, Address::clamp}}),
              "fault texture-address (layer 2)");
    // From so near, a bias of -1.5 reads the first level too.
    EXPECT_EQ(read_as("layer_albedo[2]", {.mips = false}), "ambiguous texture-no-mips (layer 2)");
    EXPECT_EQ(read_as("layer_normal[1]", {.lod_bias = 2}), "fault lod-bias (layer 1)");

    Scene reversed = layers();
    Texels texels = reversed.terrain.layers[2].albedo->texels;
    for (std::size_t i = 0; i < texels.bytes.size(); i += 4) std::swap(texels.bytes[i], texels.bytes[i + 2]);
    reversed.terrain.layers[2].albedo =
        make_texture("reversed", texels, reversed.terrain.layers[2].albedo->srgb);
    EXPECT_EQ(gist(of(layers(), gpu().capture(reversed))), "fault texture-channels-swapped (layer 2)");
}

TEST_F(EditedStarter, AFaultThatIsABindingKeepsItsNameAndGainsASubject) {
    Scene drawn = layers();
    drawn.faults.add(Fault::mask_channels_swapped);
    EXPECT_EQ(gist(of(layers(), gpu().capture(drawn))), "fault mask-channels-swapped (mask 0)");

    // The catalogue's own entry is of Terrain400 and the next mode only.
    const Scene plain = three_layers({"camera.size=[70,70]", "terrain.technique=\"Terrain200\""});
    drawn = plain;
    drawn.terrain.technique.macrotexture_mode = 2;
    EXPECT_EQ(gist(of(plain, gpu().capture(drawn))), "fault macrotexture-mode (macrotexture_mode)");
}

TEST_F(EditedStarter, KnowsTheMarksOfFractAndOfHalfFloats) {
    const std::string read = "layer_albedo[j], p.xz / layer_scale[j]";
    const Diagnosis seams = of(layers(), read, "layer_albedo[j], fract(p.xz / layer_scale[j])");
    EXPECT_THAT(gist(seams), HasSubstr("ambiguous mip-seams"));
    EXPECT_THAT(seams.answer, HasSubstr("only at tile borders"));

    // From 32 to 64, a half float steps by 1/32. A small window there magnifies that to a third of a pixel.
    Scene close = layers();
    for (Layer& layer : close.terrain.layers) layer.scale = 1;
    close.camera.position.x = close.camera.position.z = 48;
    close.camera.half_extent = {2.9, 2.9};
    for (const std::string rounding : {"round", "floor"}) {
        EXPECT_THAT(
            gist(of(close, read, "layer_albedo[j], " + rounding + "(p.xz / layer_scale[j] * 32.0) / 32.0")),
            HasSubstr("fault half-precision"));
    }
    // Truncation is on average a shift of half a step, but such a shift is no truncation.
    EXPECT_EQ(of(close, read, read + " - 1.0 / 64.0").finding, Finding::unexplained);
}

}  // namespace
}  // namespace gt::test

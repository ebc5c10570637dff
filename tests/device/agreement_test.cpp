#include <algorithm>

#include "gpu_fixture.hpp"
#include "judge/suite.hpp"
#include "judged.hpp"
#include "support/folders.hpp"

// The GLSL and the reference share no shading code, so each is a witness for the other.
namespace gt::test {
namespace {

const LayerError& error_of(const CaptureVerdict& verdict, const std::string& layer) {
    return std::ranges::find(verdict.layers, layer, &LayerVerdict::name)->error;
}

std::vector<std::string> shipped_names() {
    std::vector<std::string> names;
    if (!std::filesystem::exists(source_folder()))
        return names;  // The program was copied to another machine.
    for (const SceneFile& file : find_scenes({source_folder() / "scenes"})) names.push_back(file.name);
    return names;
}

class Agreement : public OnGpu, public testing::WithParamInterface<std::string> {};

TEST_P(Agreement, TheCaptureIsNearTheReferenceAndInsideItsBounds) {
    const Scene scene = shipped_scene(GetParam());
    const CaptureVerdict verdict = capture_and_judge(gpu(), scene);
    EXPECT_LE(error_of(verdict, "albedo").median, 1.0 / 255);
    EXPECT_LE(error_of(verdict, "normal").median, 1.0);
    EXPECT_LT(error_of(verdict, "object").differing, 1e-4 * scene.camera.width * scene.camera.height);
    EXPECT_EQ(verdict.outside, 0) << verdict.first_layer;
    EXPECT_EQ(verdict.verdict, Verdict::pass) << "bounds that are too wide hold any capture";
}

INSTANTIATE_TEST_SUITE_P(Shipped, Agreement, testing::ValuesIn(shipped_names()), [](const auto& scene) {
    std::string name = scene.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

/// Plants faults on both sides, many at once since each set is a new program to compile.
class PlantedFaults : public OnGpu {
protected:
    static void expect_alike(const std::string& name, std::initializer_list<Fault> faults) {
        Scene scene = shipped_scene(name);
        for (const Fault fault : faults) scene.faults.add(fault);
        const CaptureVerdict verdict = capture_and_judge(gpu(), scene);
        EXPECT_EQ(verdict.outside, 0) << verdict.first_layer;
        EXPECT_EQ(verdict.verdict, Verdict::pass) << "bounds that are too wide hold any capture";
    }
};

TEST_F(PlantedFaults, Terrain400IsWrongInTheSameWayOnBothSides) {
    using enum Fault;
    expect_alike("steep-faces",
                 {weight_floor_unity, lower_height_from_alpha, mask_sum_not_rescaled, transition_high,
                  mask_channels_swapped, mask_half_texel, lod_bias, biplanar_normal_not_coarsened,
                  biplanar_implicit_gradients, macrotexture_mode});
}

TEST_F(PlantedFaults, TheBlendIsWrongInTheSameWayOnBothSides) {
    using enum Fault;
    expect_alike("blend-on", {landscape_normal_tangent, normal_not_renormalised, normal_green_flipped,
                              noise_ungated, noise_from_texture, fade_not_saturated, page_border_missing,
                              pages_coarse, colour_srgb_twice, volume_misses_mesh});
}

TEST_F(PlantedFaults, Terrain400sLeaveTerrain200Alone) {
    Scene scene = flat_terrain();
    scene.terrain.technique = *std::ranges::find(techniques, "Terrain200", &Technique::name);
    scene.terrain.masks[0] = constant_texture({0.5, 0, 0, 0});
    const Image correct = gpu().capture(scene);
    scene.faults.add(Fault::mask_half_range);
    EXPECT_EQ(largest_difference(gpu().capture(scene), correct), 0);
}

}  // namespace
}  // namespace gt::test

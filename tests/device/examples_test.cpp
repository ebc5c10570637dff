#include <algorithm>
#include <cmath>
#include <string>

#include "gpu_fixture.hpp"
#include "judged.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

/// Of an odd size, so that OpenGL's quads are not those of the frame's rows.
Scene example(const std::string& name, const std::string& size = "[63, 35]") {
    return load_scene(source_folder() / "examples" / (name + ".toml"), {.overrides = {"camera.size=" + size}})
        .scene;
}

TexturePtr texture_of(const ShaderPasses& shader, const std::string& name) {
    return shader.back().bindings.textures.at(name).slices.at(0);
}

/// A literal or a uniform is within 2^-24 of the built-in kernel's double. The steepest path from one to an
/// output is through a layer's weight, which gains 1 / transition = 20, and the specular lobe.
void expect_same_outputs(const Scene& written, const Scene& built_in) {
    const Image ours = render(built_in).frame;
    const Image theirs = render(written).frame;
    ASSERT_NE(theirs.find("albedo.R"), nullptr);
    for (const Channel& channel : theirs.channels) {
        const Plane& expected = ours.find(channel.name)->values;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            if (channel.values[i] == expected[i]) continue;  // The sky's depth is infinite.
            ASSERT_NEAR(channel.values[i], expected[i], 64 * 0x1p-24 * std::max(std::abs(expected[i]), 1.0F))
                << channel.name << " at " << i;
        }
    }
}

TEST(ExampleShaders, Terrain400TGivesTheBuiltInValues) {
    const Scene written = example("shaders/terrain400t", "[64, 36]");
    const ShaderPasses& shader = written.terrain.shader;
    Scene built_in = written;
    Terrain& terrain = built_in.terrain;
    terrain.shader.clear();
    terrain.layers.clear();
    terrain.technique = *std::ranges::find(techniques, "Terrain400T", &Technique::name);
    terrain.transition = 0.05;
    terrain.exact_normal_buffers = true;
    terrain.masks = {texture_of(shader, "mask0"), texture_of(shader, "mask1")};
    terrain.map_normal = texture_of(shader, "map_normal");
    terrain.atlas = texture_of(shader, "roughness_atlas");
    terrain.info = texture_of(shader, "map_info");
    for (const double scale : shader.back().bindings.numbers.at("scales")) {
        const std::string index = "[" + std::to_string(terrain.layers.size()) + "]";
        terrain.layers.push_back({.albedo = texture_of(shader, "albedo_maps" + index),
                                  .normal = texture_of(shader, "normal_maps" + index),
                                  .scale = scale});
    }
    expect_same_outputs(written, built_in);
}

TEST(ExampleShaders, TheHeightFadeGivesTheBuiltInValues) {
    const Scene written = example("shaders/height-fade");
    Scene built_in = written;
    Mesh& rock = built_in.meshes.at(0);
    rock.base_color = texture_of(rock.shader, "BaseColorMap");
    rock.normal = texture_of(rock.shader, "NormalMap");
    rock.orm = texture_of(rock.shader, "OrmMap");
    rock.blend = {.enabled = true};
    rock.shader.clear();
    expect_same_outputs(written, built_in);
}

using ExampleCaptures = OnGpu;

TEST_F(ExampleCaptures, StayWithinTheirBounds) {
    for (const char* name : {"shaders/terrain400t", "shaders/height-fade", "shaders/canyon", "bench/splat"}) {
        const CaptureVerdict verdict = capture_and_judge(gpu(), example(name));
        EXPECT_EQ(verdict.outside, 0) << name;
        EXPECT_LT(verdict.undecided, 0.5)
            << name << ": most pixels must be judged, or nothing could be outside";
    }
}

}  // namespace
}  // namespace gt::test

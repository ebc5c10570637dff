#include <fmt/core.h>

#include "cases.hpp"
#include "core/files.hpp"
#include "judge/judge.hpp"
#include "judge/profile.hpp"
#include "load/load_scene.hpp"
#include "render/render.hpp"
#include "support/folders.hpp"

/// Each job at one size and at ten times that size.
namespace gt::bench {
namespace {

/// `side` x `side` vertices of hills, under rocks in rows of 25.
Scene hills_with_rocks(int side, int rocks) {
    std::string toml = fmt::format(R"(format = 1
space = "unreal"
camera = {{ size = [640, 360], position = [5000, -1000, 6000], look_at = [5000, 4000, 0] }}
[terrain]
technique = "LandscapeLayerBlend"
heightmap = {{ generate = "hills", seed = 1, size = {} }}
extent = [10000, 10000]
height_range = [0, 800]
layer = [{{ material = {{ generate = "sand", seed = 1 }}, scale = 500, weight = 1 }}]
[[volume]]
origin = [0, 0, -100]
size = [10000, 10000, 1500]
)",
                                   side);
    for (int i = 0; i < rocks; ++i) {
        toml += fmt::format(
            "[[mesh]]\nfile = {{ generate = \"rock\", seed = 1 }}\nposition = [{}, {}]\nblend = {{}}\n",
            200 + i % 25 * 400, 2000 + i / 25 * 400);
    }
    return parse_scene(toml, "scaling.toml").scene;
}

/// Loads and judges a weighted mean of so many layers, as `check` does.
void time_shader_check(benchmark::State& state, int layers, int side) {
    const test::TempFolder folder;
    write_text(folder / "layers.frag", fmt::format(R"(#version 330
uniform sampler2D map; in vec3 p; out vec4 colour;
void main() {{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < {}; i++) {{
        vec4 texel = texture(map, p.xz / (8.0 + 0.1 * float(i)));
        sum += vec4(texel.rgb, 1.0) * (texel.a * texel.a + 0.1);
    }}
    colour = sum / sum.a;
}})",
                                                   layers));
    write_text(folder / "layers.toml", fmt::format(R"(format = 1
space = "faf"
camera = {{ size = [{0}, {0}], top_down = true }}
terrain = {{ heightmap = 0, extent = 64, shader = {{ file = "layers.frag", inputs.p = "position", textures.map.generate = "rock" }} }}
)",
                                                   side));
    const Image capture = render(load_scene(folder / "layers.toml").scene).frame;
    const Tolerances device = load_profile("llvmpipe").tolerances;
    for ([[maybe_unused]] const auto round : state)
        benchmark::DoNotOptimize(
            judge(load_scene(folder / "layers.toml").scene, {}, capture, device, {.masks = false}));
}

}  // namespace

void register_scaling_cases() {
    for (const int times : {1, 10}) {
        const auto longer = [times](int side) { return static_cast<int>(side * sqrt(1.0 * times)); };
        const std::string size = "/" + std::to_string(times);
        register_timed("Scaling/pixels" + size, [=](benchmark::State& state) {
            Scene scene = showcase("mountain");
            scene.camera.width = longer(960);
            scene.camera.height = longer(540);
            time_render(state, scene);
        });
        register_timed("Scaling/shader_pixels" + size,
                       [=](benchmark::State& state) { time_shader_check(state, 16, longer(256)); });
        register_timed("Scaling/shader_length" + size,
                       [=](benchmark::State& state) { time_shader_check(state, 16 * times, 256); });
        register_timed("Scaling/triangles" + size, [=](benchmark::State& state) {
            time_render(state, hills_with_rocks(longer(512) + 1, 0));
        });
        register_timed("Scaling/meshes" + size, [=](benchmark::State& state) {
            time_render(state, hills_with_rocks(65, 25 * times));
        });
    }
}

}  // namespace gt::bench

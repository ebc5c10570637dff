#include <fmt/core.h>

#include "cases.hpp"
#include "load/load_scene.hpp"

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
        register_timed("Scaling/triangles" + size, [=](benchmark::State& state) {
            time_render(state, hills_with_rocks(longer(512) + 1, 0));
        });
        register_timed("Scaling/meshes" + size, [=](benchmark::State& state) {
            time_render(state, hills_with_rocks(65, 25 * times));
        });
    }
}

}  // namespace gt::bench

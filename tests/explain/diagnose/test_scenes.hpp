#pragma once

#include <string>
#include <vector>

#include "load/load_scene.hpp"
#include "render/render.hpp"

namespace gt::test {

/// A plane that falls 20 degrees towards the camera and the sun: 582.35 / 1600 is tan 20.
inline Scene rock_on_slope(const std::vector<std::string>& overrides = {}) {
    constexpr std::string_view text = R"(
        space = "unreal"
        sun.direction = [-0.88, 0.3, 0.36]
        camera = { size = [128, 80], position = [50, 800, 480], look_at = [800, 800, 380] }
        volume = [{ tile_count = 4, tile_size = 32 }]

        [terrain]
        technique = "LandscapeLayerBlend"
        heightmap = { generate = "slope", size = 9 }
        extent = [1600, 1600]
        height_range = [0, 582.35]
        layer = [{ material = { generate = "sand", size = 32 }, scale = 800 }]

        [[mesh]]
        file = { generate = "rock", size = [4, 3, 4], detail = 6 }
        material = { generate = "rock", size = 32, color = [0.2, 0.22, 0.26] }
        blend = { fade_start = 10, fade_range = 150, noise_tile = 0.01 }
    )";
    return parse_scene(text, "slope.toml", {.overrides = overrides}).scene;
}

inline Scene three_layers(const std::vector<std::string>& overrides = {}) {
    constexpr std::string_view text = R"(
        camera = { size = [48, 48], top_down = true }

        [terrain]
        technique = "Terrain400"
        heightmap = { generate = "hills", size = 9 }
        extent = [64, 64]
        height_range = [0, 6]
        transition = 0.2

        [[terrain.layer]]
        material = { generate = "dirt", size = 16 }
        scale = 32
        [[terrain.layer]]
        material = { generate = "snow", size = 16 }
        scale = 32
        weight = { generate = "paint", seed = 1, size = 16, features = 3, softness = 0.4 }
        [[terrain.layer]]
        material = { generate = "grass", size = 16 }
        scale = 32
        weight = { generate = "paint", seed = 2, size = 16, features = 3, softness = 0.4 }
    )";
    return parse_scene(text, "layers.toml", {.overrides = overrides}).scene;
}

/// The reference stands in for a device here. tests/trials does the same through OpenGL.
inline Image drawn_with(Scene scene, std::initializer_list<Fault> faults = {}) {
    for (const Fault fault : faults) scene.faults.add(fault);
    return render(scene).frame;
}

}  // namespace gt::test

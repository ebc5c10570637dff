#pragma once

#include <string_view>

namespace gt::test {

/// Two textured Terrain400 layers on a hill, with sky above it.
inline constexpr std::string_view small_hill = R"(format = 1
space = "faf"
[camera]
size = [48, 32]
position = [16, 12, 36]
look_at = [16, 3, 16]
[terrain]
technique = "Terrain400"
heightmap = { generate = "hills", seed = 1, size = 9 }
extent = [32, 32]
height_range = [0, 5]
transition = 0.3
[[terrain.layer]]
material = { generate = "grass", seed = 1, size = 16 }
scale = 16
[[terrain.layer]]
material = { generate = "sand", seed = 2, size = 16 }
scale = 16
weight = { generate = "paint", seed = 1, size = 8, features = 3, softness = 0.4 }
)";

/// Flat ground of one colour, from above: every pixel has an albedo of (0.25, 0.5, 0.75).
inline constexpr std::string_view small_plain = R"(format = 1
space = "faf"
[camera]
size = [40, 24]
top_down = true
[terrain]
technique = "Terrain400"
heightmap = 0
extent = [40, 24]
[[terrain.layer]]
albedo = [0.25, 0.5, 0.75]
)";

}  // namespace gt::test

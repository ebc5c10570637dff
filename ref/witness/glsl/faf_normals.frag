// The game's normals and basis passes, which fill one half of buffer 1 each.

#include "common.glsl"
#include "position.glsl"
#include "terrain.glsl"
#include "user_terrain.glsl"

out vec4 buffer1;

void main() { buffer1 = 0.5 * vec4(surface_normal().xy, read_map_normal(0.0).xz) + 0.5; }

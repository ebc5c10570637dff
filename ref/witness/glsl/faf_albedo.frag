// The game's albedo pass, which also lights.

#include "common.glsl"
#include "position.glsl"
#include "terrain.glsl"
#include "user_terrain.glsl"
#include "frame.glsl"
#include "game_light.glsl"
#if WATER
#include "water.glsl"
#endif

uniform sampler2D buffer2;
uniform sampler2D info;

in vec3 v_to_eye;

void main() {
    vec4 albedo = surface_albedo();
    vec4 baked = texture(info, map_uv());
    vec3 normal = to_world(unit(2.0 * earlier(buffer2).rgb - 1.0).xzy);
    Surface s = Surface(albedo.rgb, albedo.a, normal, baked.g, 0.0);
    vec3 v = unit(v_to_eye);
#if WATER
    Water water = read_water();
    write_frame(s, apply_water(game_light(s, v, baked.a, water.underwater), water, v));
#else
    write_frame(s, game_light(s, v, baked.a, 0.0));
#endif
}

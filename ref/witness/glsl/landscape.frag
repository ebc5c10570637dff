// The landscape on screen.

#include "common.glsl"
#include "position.glsl"
#include "terrain.glsl"
#include "user_terrain.glsl"
#include "frame.glsl"
#include "default_lit.glsl"

void main() {
    vec4 albedo = surface_albedo();
    Surface s = Surface(albedo.rgb, albedo.a, to_world(tangent_to_ground(surface_normal())), 1.0, 0.0);
    write_frame(s, default_lit(s));
}

// A mesh on screen, lit as the terrain under it is.

#include "common.glsl"
#include "position.glsl"
#include "frame.glsl"
#include "default_lit.glsl"
#include "game_light.glsl"

#if USER_MESH
uniform sampler2D user_mesh[3];

Surface mesh_material() {
    vec4 albedo = earlier(user_mesh[0]);
    vec4 normal = earlier(user_mesh[1]);
    return Surface(albedo.rgb, albedo.a, normal.xyz, earlier(user_mesh[2]).r, normal.w);
}
#else
#include "mesh_material.glsl"
#endif

void main() {
    Surface s = mesh_material();
    write_frame(s, FAMILY == LANDSCAPE ? default_lit(s) : game_light(s, to_eye(), 1.0, 0.0));
}

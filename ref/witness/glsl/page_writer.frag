// What the terrain gives a page.
#include "common.glsl"
#include "position.glsl"
#include "terrain.glsl"

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec3 world_normal;

void main() {
    albedo = surface_albedo();
    vec3 normal = tangent_to_ground(surface_normal());
    FAULT_LANDSCAPE_NORMAL_TANGENT(normal = surface_normal());
    world_normal = to_world(normal);
}

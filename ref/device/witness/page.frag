// The terrain, drawn from above into one page of a runtime virtual texture.

#include "common.glsl"
#include "position.glsl"
#include "terrain.glsl"

uniform float volume_floor;
uniform float volume_height;
uniform bool clamp_height;
uniform float tile_size;
uniform float page_border;
uniform sampler2D user_page[2];

layout(location = 0) out vec4 page_colour;  // The target encodes sRGB.
layout(location = 1) out vec4 page_normal;
layout(location = 2) out vec4 page_height;

void main() {
    float ground = ground_position().z;
#if USER_PAGE
    ivec2 texel = ivec2(gl_FragCoord.xy) % int(tile_size + 2.0 * page_border);  // Slots may be stacked.
    vec4 albedo = texelFetch(user_page[0], texel, 0);
    vec3 normal = to_ground(texelFetch(user_page[1], texel, 0).xyz);
    float height = texelFetch(user_page[1], texel, 0).w;
#else
    vec4 albedo = surface_albedo();
    vec3 normal = tangent_to_ground(surface_normal());
    FAULT_LANDSCAPE_NORMAL_TANGENT(normal = surface_normal());
    float height = ground;
#endif

    page_colour = saturate(vec4(albedo.rgb, 1.0));
    page_normal = saturate(vec4(albedo.a, 0.5 * normal.y + 0.5, 0.0, 0.5 * normal.x + 0.5));
    page_height = vec4(saturate((height - volume_floor) / volume_height));
    FAULT_COLOUR_PAGES_EMPTY(page_colour = vec4(0.0));
    FAULT_NORMAL_PAGES_EMPTY(page_normal = vec4(0.0));
    FAULT_HEIGHT_PAGES_EMPTY(page_height = vec4(0.0));

    if (!clamp_height && (ground < volume_floor || ground > volume_floor + volume_height)) discard;
}

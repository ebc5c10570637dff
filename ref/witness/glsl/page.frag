// Stores what the terrain's pass drew from above in one page of a runtime virtual texture.

#include "common.glsl"
#include "position.glsl"
#include "page_content.glsl"

uniform float volume_floor;
uniform float volume_height;
uniform bool clamp_height;
uniform float tile_size;
uniform float page_border;
uniform sampler2D drawn_albedo, drawn_normal, drawn_roughness, drawn_page_height, drawn_depth;
uniform int roughness_channel, page_height_channel;

layout(location = 0) out vec4 page_colour;  // The target encodes sRGB, unless it holds YCoCg.
layout(location = 1) out vec4 page_normal;
layout(location = 2) out vec4 page_height;
layout(location = 3) out vec4 page_specular;

void main() {
    float ground = ground_position().z;
    ivec2 texel = ivec2(gl_FragCoord.xy) % int(tile_size + 2.0 * page_border);  // Slots may be stacked.
    if (texelFetch(drawn_depth, texel, 0).r == 0.0) discard;
    vec4 albedo = vec4(texelFetch(drawn_albedo, texel, 0).rgb, texelFetch(drawn_roughness, texel, 0)[roughness_channel]);
    vec3 normal = to_ground(texelFetch(drawn_normal, texel, 0).xyz);
    float height = WRITES_HEIGHT != 0 ? texelFetch(drawn_page_height, texel, 0)[page_height_channel] : ground;

    vec3 colour = saturate(albedo.rgb);
    vec2 xy = saturate((normal_zero * normal.xy + normal_zero) / 255.0);
    page_specular = vec4(0.5, saturate(albedo.a), step(0.0, normal.z), 1.0);
    if (page_content == content_ycocg) {
        vec3 ycocg = colour * mat3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25) + ycocg_offset;
        page_colour = vec4(ycocg.yz, 0.0, ycocg.x);
        page_normal = vec4(xy, 0.0, 1.0);
    } else if (page_content == content_specular) {
        page_colour = vec4(colour, xy.x);
        page_normal = vec4(page_specular.rgb, xy.y);
    } else {
        page_colour = vec4(colour, 1.0);
        page_normal = vec4(page_specular.g, xy.y, 0.0, xy.x);
    }
    page_height = vec4(saturate((height - volume_floor) / volume_height), 0.0, 0.0, 0.0);
#if WRITES_HEIGHT
    // Devices differ in what they store for NaN, and most would hide it as 0. So it is marked, and handed on.
    if (any(isnan(albedo)) || any(isnan(vec4(normal, height)))) page_height = vec4(0.0, 1.0, 0.0, 0.0);
#endif
    FAULT_COLOUR_PAGES_EMPTY(page_colour *= vec4(0.0, 0.0, 0.0, page_content == content_specular));
    FAULT_NORMAL_PAGES_EMPTY(page_normal = page_specular = vec4(0.0); if (page_content == content_specular) page_colour.a = 0.0);
    FAULT_HEIGHT_PAGES_EMPTY(page_height = vec4(0.0));

    if (!clamp_height && (ground < volume_floor || ground > volume_floor + volume_height)) discard;
}

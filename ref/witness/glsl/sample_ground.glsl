// The Runtime Virtual Texture Sample node.

#include "page_content.glsl"

uniform usampler2D page_table;  // A page's slot in the pool plus 1, or 0 if it is not resident.
uniform sampler2DArray colour_pool;
uniform sampler2DArray normal_pool;
uniform sampler2DArray specular_pool;  // The normal pool, where there is none.
uniform sampler2DArray height_pool;
uniform int slots_per_layer;
uniform float page_border;
uniform float volume_floor;
uniform float volume_height;

struct Ground {
    vec3 colour;
    float roughness;
    vec3 normal;  // World axes.
    float height;
};

// The table's levels lie side by side. As mips they would fail on drivers that fetch one level for a whole quad.
int resident_slot(int level) {
    int width = 2 << top_level;
    ivec2 entry = ivec2(page_position(level)) + ivec2(width - (width >> level), 0);
    return int(texelFetch(page_table, entry, 0).r) - 1;
}

vec3 srgb_to_linear(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

Ground sample_ground() {
    int level = wanted_level();
    while (level < top_level && resident_slot(level) < 0) ++level;
    int slot = max(resident_slot(level), 0);

    float side = tile_size + 2.0 * page_border;
    vec2 texel = clamp(page_border + fract(page_position(level)) * tile_size, 0.5, side - 0.5);
    vec3 at = vec3(texel / side, slot / slots_per_layer);
    at.y = (at.y + float(slot % slots_per_layer)) / float(slots_per_layer);

    vec4 first = textureLod(colour_pool, at, 0.0);
    vec4 second = textureLod(normal_pool, at, 0.0);
    vec4 third = textureLod(specular_pool, at, 0.0);
    vec3 colour = first.rgb;
    vec2 xy = vec2(first.a, second.a);
    if (page_content == content_ycocg) {
        colour = saturate(mat3(1, 1, 1, 1, 0, -1, -1, 1, -1) * (first.arg - ycocg_offset));
        xy = second.rg;
    } else if (page_content == content_roughness) {
        xy = second.ag;
        third.gb = vec2(second.r, 1.0);
    }
    FAULT_COLOUR_SRGB_TWICE(colour = srgb_to_linear(colour));
    vec3 normal = hemisphere(255.0 * xy / normal_zero - 1.0);
    if (third.b < 0.5) normal.z = -normal.z;
    vec2 stored = textureLod(height_pool, at, 0.0).rg;
    float height = volume_floor + volume_height * stored.r;
#if WRITES_HEIGHT
    if (stored.g > 0.0) colour = normal = vec3(uintBitsToFloat(0x7fc00000u | uint(level)));
#endif
    return Ground(colour, third.g, to_world(normal), height);
}

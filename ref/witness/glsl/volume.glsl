// Which page a pixel wants. One volume's textures are bound at a time, so a mesh is drawn once for each.

uniform vec4 volume_u[VOLUMES];  // Planes over v_offset.
uniform vec4 volume_v[VOLUMES];
uniform int bound_volume;
uniform ivec2 page_count;  // At level 0.
uniform int top_level;
uniform float tile_size;
uniform float level_anisotropy;
uniform float level_noise;

vec2 volume_uv(int i) { return vec4(v_offset, 1.0) * mat2x4(volume_u[i], volume_v[i]); }

// -1 if there is none.
int first_volume() {
    int first = -1;
    for (int i = VOLUMES - 1; i >= 0; --i) {
        vec2 uv = volume_uv(i);
        if (all(greaterThanEqual(uv, vec2(0.0))) && all(lessThan(uv, vec2(1.0)))) first = i;
    }
    return first;
}

// Call it last: derivatives are undefined once a neighbour is gone. Pixels in no volume go with volume 0.
void keep_bound_volume() {
#if VOLUMES > 1
    if (max(first_volume(), 0) != bound_volume) discard;
#endif
}

int wanted_level() {
    mat2x3 axes = mat2x3(volume_u[bound_volume].xyz, volume_v[bound_volume].xyz);
    vec2 dx = dFdx(v_offset) * axes * vec2(page_count) * tile_size;
    vec2 dy = dFdy(v_offset) * axes * vec2(page_count) * tile_size;
    vec2 lods = 0.5 * log2(max(vec2(dot(dx, dx), dot(dy, dy)), 1e-30));
    float anisotropy_bias = min(abs(lods.x - lods.y), log2(level_anisotropy));
    float noise = fract(dot(floor(gl_FragCoord.xy), vec2(97.0, 59.0) / 128.0));  // Any pattern will do.
    float lod = max(lods.x, lods.y) - anisotropy_bias + level_noise * (2.0 * noise - 1.0);
    FAULT_PAGES_COARSE(lod += 2.0);
    return int(clamp(floor(lod + 0.5), 0.0, float(top_level)));
}

// In pages of that level. The clamp only keeps pixels outside the volume within the page table.
vec2 page_position(int level) {
    return clamp(volume_uv(bound_volume), 0.0, 0.99999994) * vec2(max(page_count >> level, 1));
}

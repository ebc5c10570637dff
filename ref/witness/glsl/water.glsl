// What water does to the ground under it. See docs/terrain200.md.

uniform float water_elevation;
uniform float water_abyss;
uniform bool has_water_depth;
uniform sampler2D water_depth;
uniform sampler2D water_ramp;

struct Water {
    float depth;       // 0 to 1.
    float underwater;  // Dims the specular reflection.
    float opacity;
};

Water read_water() {
    float y = game_position().y;
    float mapped = texture(water_depth, map_uv()).r;
    float depth = has_water_depth ? mapped : saturate((water_elevation - y) / (water_elevation - water_abyss));
    float submerged = y <= water_elevation ? 1.0 : 0.0;
    float zoom = smoothstep(0.0, 1.0, (to_ground(origin).z - water_elevation - 10.0) / 190.0);
    return Water(depth, mix(submerged, saturate(20.0 * depth), zoom), saturate(zoom + submerged));
}

vec4 read_ramp(float t) { return textureLod(water_ramp, vec2(t, 0.5), 0.0); }

vec3 apply_water(vec3 lit, Water w, vec3 v) {
    if (w.depth <= 0.0) return lit;
    if (ABSORBING_WATER == 0) {
        vec4 ramp = read_ramp(w.depth);
        return mix(lit, ramp.rgb, ramp.a * w.opacity);
    }
    float absorbed = 1.0 - exp(-2.0 * w.depth * (1.0 + 1.0 / max(to_ground(v).z, 0.0001)));
    return mix(lit * (1.0 - absorbed * w.opacity), read_ramp(absorbed).rgb, absorbed * w.opacity);
}

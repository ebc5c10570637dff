// What Terrain400 and Terrain2xx share. Positions and normals are in the game's axes, y up.

uniform sampler2D layer_albedo[LAYERS];
uniform sampler2D layer_normal[LAYERS];
uniform float layer_scale[LAYERS];
uniform float layer_green[LAYERS];  // -1 for a green-up map.
uniform sampler2D masks[2];
uniform sampler2D map_normal;
uniform sampler2D atlas;
uniform vec2 extent;
uniform float transition;
uniform bool half_range;
uniform int macrotexture_mode;

vec2 map_uv() { return game_position().xz / extent; }

// Stratum2 and Stratum3 of the T and B techniques.
bool is_projected(int j) { return PROJECTED != 0 && (j == 3 || j == 4); }

struct Masks {
    float layer[8];  // The lower layer has none.
    float roughness_multiplier;
};

vec4 read_mask(sampler2D mask) {
    vec2 uv = map_uv();
    FAULT_MASK_HALF_TEXEL(uv += 0.5 / vec2(textureSize(mask, 0)));
    vec4 texel = texture(mask, uv);
    FAULT_MASK_CHANNELS_SWAPPED(texel = texel.bgra);
    return texel;
}

Masks read_masks() {
    vec4 a = read_mask(masks[0]);
    vec4 b = read_mask(masks[1]);
    bool upper_half = half_range;
    FAULT_MASK_HALF_RANGE(upper_half = true);
    if (upper_half) {
        a = saturate(2.0 * a - 1.0);
        b.rgb = saturate(2.0 * b.rgb - 1.0);
    }
    return Masks(float[8](0.0, a.r, a.g, a.b, a.a, b.r, b.g, b.b), b.a);
}

vec3 read_map_normal(float bias) {
    return hemisphere(2.0 * texture(map_normal, map_uv(), bias).ag - 1.0).xzy;
}

vec3 decode_normal(int j, vec4 texel) {
    return unit((2.0 * texel.rgb - 1.0) * vec3(1.0, layer_green[j], 1.0));
}

// Each of the four cells holds one repeat in its middle, with half a repeat of padding around it.
vec2 atlas_uv(int j, vec2 uv) { return 0.5 * vec2(j % 2, j / 2 % 2) + 0.125 + 0.25 * fract(uv); }

// Roughness and height.
vec2 atlas_channels(int j, vec4 texel) { return j < 4 ? texel.rg : texel.ba; }

vec3 apply_macrotexture(vec3 colour, vec4 lower) {
    int mode = macrotexture_mode;
    FAULT_MACROTEXTURE_MODE(mode = (mode + 1) % 3);
    if (mode == 0) return colour;
    return mix(colour, mode == 1 ? lower.rgb : 2.0 * lower.rgb * colour, lower.a);
}

float final_roughness(float blended, Masks m) {
    return saturate(2.0 * m.roughness_multiplier * blended + 0.01);
}

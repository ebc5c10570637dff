// Terrain2xx: strata laid over each other in order. See docs/terrain200.md.

uniform float layer_normal_scale[LAYERS];
uniform float contrast;
uniform vec2 rotation;  // A cosine and a sine.

bool is_rotated(int j) { return j % 2 == 1 && !is_projected(j); }

// Where a layer is read, in world units. Only a projected layer has a second plane.
struct Planes {
    vec2 first, second;
    float second_share;
};

Planes layer_planes(int j) {
    vec3 p = game_position();
    if (is_projected(j)) {
        vec2 a = abs(read_map_normal(0.0).xz);
        vec2 w = a * a * a;
        return Planes(p.zy, p.xy, w.x + w.y < 1e-12 ? 0.5 : w.y / (w.x + w.y));
    }
    vec2 q = is_rotated(j) ? mat2(rotation.x, -rotation.y, rotation.y, rotation.x) * p.xz : p.xz;
    return Planes(q, q, 0.0);
}

// The true gradients are a quarter of the layer's; the game passes an eighth.
vec2 read_atlas(int j, vec2 uv) {
    return atlas_channels(j, textureGrad(atlas, atlas_uv(j, uv), dFdx(uv) / 8.0, dFdy(uv) / 8.0));
}

// The height is the mean of a near and a far repeat.
vec2 roughness_and_height(int j, vec2 at) {
    vec2 close = read_atlas(j, at / layer_scale[j]);
    vec2 distant = read_atlas(j, at / layer_normal_scale[j]);
    return vec2(close.x, 0.5 * (close.y + distant.y));
}

vec2 roughness_and_height(int j, Planes p) {
    vec2 first = roughness_and_height(j, p.first);
    return is_projected(j) ? mix(first, roughness_and_height(j, p.second), p.second_share) : first;
}

vec4 read_albedo(int j, sampler2D map, Planes p) {
    vec4 first = texture(map, p.first / layer_scale[j]);
    return is_projected(j) ? mix(first, texture(map, p.second / layer_scale[j]), p.second_share) : first;
}

vec3 read_normal(int j, sampler2D map, Planes p) {
    float scale = j == 0 ? layer_normal_scale[j] : layer_scale[j];
    vec3 n = decode_normal(j, texture(map, p.first / scale));
    if (is_projected(j)) n = mix(n, decode_normal(j, texture(map, p.second / scale)), p.second_share);
    if (is_rotated(j)) n.xy = mat2(rotation.x, rotation.y, -rotation.y, rotation.x) * n.xy;
    return n;
}

// The game's splatLerp.
float coverage(float mask, float height) {
    float blur = max(transition, 0.001);
    float h = (1.0 + contrast) * mix(height, 0.5, blur) - 0.5 * contrast;
    return mask <= 0.0 ? 0.0 : mask >= 1.0 ? 1.0 : saturate((h + mask - 1.0 + 0.5 * blur) / blur);
}

void lay_normal(int j, sampler2D map, Masks m, inout vec3 normal) {
    Planes p = layer_planes(j);
    float f = coverage(m.layer[j], roughness_and_height(j, p).y);
    normal = unit(vec3(mix(normal.xy, read_normal(j, map, p).xy, power(f, 0.6)), normal.z));
}

void lay_albedo(int j, sampler2D map, Masks m, inout vec4 albedo) {
    Planes p = layer_planes(j);
    vec2 packed_values = roughness_and_height(j, p);
    float f = coverage(m.layer[j], packed_values.y);
    albedo = mix(albedo, vec4(read_albedo(j, map, p).rgb, packed_values.x), f);
}

vec3 surface_normal() {
    Masks m = read_masks();
    vec3 normal = read_normal(0, layer_normal[0], layer_planes(0));
#define LAY_NORMAL(j) if (j > 0) lay_normal(j, layer_normal[j], m, normal);
    EACH_LAYER(LAY_NORMAL)
    return normal;
}

vec4 surface_albedo() {
    Masks m = read_masks();
    vec4 lower = read_albedo(0, layer_albedo[0], layer_planes(0));
    vec4 albedo = vec4(lower.rgb, roughness_and_height(0, layer_planes(0)).x);
#define LAY_ALBEDO(j) if (j > 0) lay_albedo(j, layer_albedo[j], m, albedo);
    EACH_LAYER(LAY_ALBEDO)
    return vec4(apply_macrotexture(albedo.rgb, lower), final_roughness(albedo.a, m));
}

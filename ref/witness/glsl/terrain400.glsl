// Terrain400: eight layers blended at once by height. See docs/terrain400.md.

uniform float biplanar_sharpness;

// Heights come in the layers' alpha. Returns weights that sum to 1.
float[LAYERS] height_splat(Masks m, vec4 layer[LAYERS]) {
    float sum = 0.0;
    for (int j = 1; j < LAYERS; ++j) sum += m.layer[j];
    float rescale = 1.0 / max(sum, 1.0);
    FAULT_MASK_SUM_NOT_RESCALED(rescale = 1.0);

    float w[LAYERS];
    float score[LAYERS];
    w[0] = saturate(1.0 - sum);
    score[0] = 0.5 * w[0];
    FAULT_LOWER_HEIGHT_FROM_ALPHA(score[0] = layer[0].a * w[0]);
    float best = score[0];
    for (int j = 1; j < LAYERS; ++j) {
        w[j] = m.layer[j] * rescale;
        score[j] = layer[j].a * w[j];
        best = max(best, score[j]);
    }

    float t = max(transition, 0.001);
    FAULT_TRANSITION_NOT_CLAMPED(t = transition);
    FAULT_TRANSITION_HIGH(t *= 1.1);
    float least = 0.01 * t;
    FAULT_WEIGHT_FLOOR_UNITY(least = 1e-6);

    float total = 0.0;
    for (int j = 0; j < LAYERS; ++j) {
        FAULT_WEIGHTS_NOT_REMULTIPLIED(w[j] = 1.0);
        w[j] *= max(score[j] - best + t, 0.0) + least;
        total += w[j];
    }
    for (int j = 0; j < LAYERS; ++j) w[j] /= total;
    return w;
}

// World units on one plane, with their screen derivatives.
struct Projection {
    vec2 at, dx, dy;
};

struct Biplanar {
    Projection major, median;
    float median_share;
};

vec2 along_axis(int axis, vec3 v) { return axis == 0 ? v.zy : axis == 1 ? v.xz : v.xy; }

// Derivatives are taken before the choice, since the next pixel may choose another axis.
Projection project(int axis, vec3 p) {
    return Projection(along_axis(axis, p), along_axis(axis, dFdx(p)), along_axis(axis, dFdy(p)));
}

// After Inigo Quilez's biplanar mapping.
Biplanar choose_projections() {
    float bias = 2.0;
    FAULT_BIPLANAR_NORMAL_NOT_COARSENED(bias = 0.0);
    vec3 a = abs(read_map_normal(bias));

    int major = a.x > a.y && a.x > a.z ? 0 : a.y > a.z ? 1 : 2;
    int minor = a.x < a.y && a.x < a.z ? 0 : a.y < a.z ? 1 : 2;
    int median = major == minor ? 0 : 3 - major - minor;

    vec2 w = saturate((vec2(a[major], a[median]) - 0.5773) / (1.0 - 0.5773));
    w = vec2(power(w.x, biplanar_sharpness / 8.0), power(w.y, biplanar_sharpness / 8.0));
    float share = w.y > 0.0 ? w.y / (w.x + w.y) : 0.0;
    return Biplanar(project(major, game_position()), project(median, game_position()), share);
}

vec4 read_top(int j, sampler2D map) {
    vec2 uv = game_position().xz / layer_scale[j];
    FAULT_LOD_BIAS(return texture(map, uv, 0.5));
    return texture(map, uv);
}

vec4 read_projected(int j, sampler2D map, Projection p) {
    float bias = 0.0;
    FAULT_LOD_BIAS(bias = 0.5);
    vec2 uv = p.at / layer_scale[j];
    FAULT_BIPLANAR_IMPLICIT_GRADIENTS(return texture(map, uv, bias));
    float stretch = exp2(bias) / layer_scale[j];
    return textureGrad(map, uv, p.dx * stretch, p.dy * stretch);
}

vec4 normal_and_height(int j, vec4 texel) { return vec4(decode_normal(j, texel), texel.a); }

vec4 read_normal(int j, sampler2D map, Biplanar b) {
    if (!is_projected(j)) return normal_and_height(j, read_top(j, map));
    return mix(normal_and_height(j, read_projected(j, map, b.major)),
               normal_and_height(j, read_projected(j, map, b.median)), b.median_share);
}

vec4 read_albedo(int j, sampler2D map, Biplanar b) {
    if (!is_projected(j)) return read_top(j, map);
    return mix(read_projected(j, map, b.major), read_projected(j, map, b.median), b.median_share);
}

float atlas_roughness(int j, vec2 at) {
    vec2 uv = atlas_uv(j, at / layer_scale[j]);
    FAULT_ATLAS_MIP_SEAMS(return atlas_channels(j, texture(atlas, uv)).x);
    return atlas_channels(j, textureLod(atlas, uv, 0.0)).x;
}

float read_roughness(int j, Biplanar b) {
    if (!is_projected(j)) return atlas_roughness(j, game_position().xz);
    return mix(atlas_roughness(j, b.major.at), atlas_roughness(j, b.median.at), b.median_share);
}

vec3 surface_normal() {
    Biplanar b = choose_projections();
    vec4 layer[LAYERS];
#define READ_NORMAL(j) layer[j] = read_normal(j, layer_normal[j], b);
    EACH_LAYER(READ_NORMAL)

    float w[LAYERS] = height_splat(read_masks(), layer);
    vec3 normal = vec3(0.0);
    for (int j = 0; j < LAYERS; ++j) normal += w[j] * layer[j].xyz;
    return unit(normal);
}

vec4 surface_albedo() {
    Biplanar b = choose_projections();
    vec4 layer[LAYERS];
    float roughness[LAYERS];
#define READ_ALBEDO(j) layer[j] = read_albedo(j, layer_albedo[j], b); roughness[j] = read_roughness(j, b);
    EACH_LAYER(READ_ALBEDO)

    Masks m = read_masks();
    float w[LAYERS] = height_splat(m, layer);
    vec4 blended = vec4(0.0);
    for (int j = 0; j < LAYERS; ++j) blended += w[j] * vec4(layer[j].rgb, roughness[j]);
    return vec4(apply_macrotexture(blended.rgb, layer[0]), final_roughness(blended.a, m));
}

#version 330 core
// Terrain400, 401 and 402 and their T forms, as two fragment shaders. For scenes with space = "faf".
// Change it, then run: groundtruth check SCENE --shader THIS_FILE

uniform sampler2D layer_albedo[8];  // Height in alpha. The lower layer comes first.
uniform sampler2D layer_normal[8];  // Height in alpha.
uniform sampler2D masks[2];
uniform sampler2D map_normal;
uniform sampler2D atlas;

uniform vec3 origin;
uniform vec2 extent;
uniform int layer_count;
uniform float layer_scale[8];
uniform float layer_green[8];
uniform float transition;  // SpecularColor.r
uniform int macrotexture_mode;
uniform bool projected;
uniform float biplanar_sharpness;

in vec3 v_offset;

layout(location = 0) out vec4 result;

// Heights come in the layers' alpha. Returns weights that sum to 1.
float[8] height_splat(vec4 mask0, vec4 mask1, vec4 layer[8]) {
    float w[8] = float[8](0.0, mask0.r, mask0.g, mask0.b, mask0.a, mask1.r, mask1.g, mask1.b);
    float sum = 0.0;
    for (int j = 1; j < 8; ++j) {
        if (j >= layer_count) w[j] = 0.0;
        sum += w[j];
    }

    float s[8];
    w[0] = max(1.0 - sum, 0.0);
    s[0] = 0.5 * w[0];
    float best = s[0];
    for (int j = 1; j < 8; ++j) {
        w[j] /= max(sum, 1.0);
        s[j] = layer[j].a * w[j];
        best = max(best, s[j]);
    }

    float t = max(transition, 0.001);
    float total = 0.0;
    for (int j = 0; j < 8; ++j) {
        w[j] = (max(s[j] + t - best, 0.0) + 0.01 * t) * w[j];
        total += w[j];
    }
    for (int j = 0; j < 8; ++j) w[j] /= total;
    return w;
}

// Two projections of the position: the stronger in xy, the other in zw.
struct Biplanar {
    vec4 at, dx, dy;
    float share;  // Of the second.
};

vec2 along(int axis, vec3 v) { return axis == 0 ? v.zy : axis == 1 ? v.xz : v.xy; }

Biplanar choose_projections(vec3 p) {
    vec2 xz = 2.0 * texture(map_normal, p.xz / extent, 2.0).ag - 1.0;
    vec3 n = abs(vec3(xz.x, sqrt(max(1.0 - dot(xz, xz), 0.0)), xz.y));
    int major = n.x > n.y && n.x > n.z ? 0 : n.y > n.z ? 1 : 2;
    int minor = n.x < n.y && n.x < n.z ? 0 : n.y < n.z ? 1 : 2;
    int median = major == minor ? 0 : 3 - major - minor;
    vec2 w = clamp((vec2(n[major], n[median]) - 0.5773) / (1.0 - 0.5773), 0.0, 1.0);
    w = pow(w, vec2(biplanar_sharpness / 8.0));
    if (!projected) {
        major = 1;
        w = vec2(1.0, 0.0);
    }
    return Biplanar(vec4(along(major, p), along(median, p)),
                    vec4(along(major, dFdx(p)), along(median, dFdx(p))),
                    vec4(along(major, dFdy(p)), along(median, dFdy(p))), w.y > 0.0 ? w.y / (w.x + w.y) : 0.0);
}

vec4 major_texel(sampler2D map, float scale, Biplanar b) {
    return textureGrad(map, b.at.xy / scale, b.dx.xy / scale, b.dy.xy / scale);
}

vec4 median_texel(sampler2D map, float scale, Biplanar b) {
    return textureGrad(map, b.at.zw / scale, b.dx.zw / scale, b.dy.zw / scale);
}

vec4 decode(int j, vec4 texel) {
    return vec4(normalize(2.0 * texel.rgb - 1.0) * vec3(1.0, layer_green[j], 1.0), texel.a);
}

vec4 biplanar_normal(int j, sampler2D map, Biplanar b) {
    return mix(decode(j, major_texel(map, layer_scale[j], b)), decode(j, median_texel(map, layer_scale[j], b)),
               b.share);
}

vec4 biplanar_albedo(int j, sampler2D map, Biplanar b) {
    return mix(major_texel(map, layer_scale[j], b), median_texel(map, layer_scale[j], b), b.share);
}

float roughness(int j, vec2 at) {
    vec2 uv = 0.5 * vec2(j % 2, j / 2 % 2) + 0.125 + fract(at / layer_scale[j]) / 4.0;
    vec4 texel = textureLod(atlas, uv, 0.0);
    return j < 4 ? texel.r : texel.b;
}

#define ALBEDO(j) texture(layer_albedo[j], p.xz / layer_scale[j])
#define NORMAL(j) decode(j, texture(layer_normal[j], p.xz / layer_scale[j]))

// The layers' unit normal in tangent space.
void terrain_normals() {
    vec3 p = origin + v_offset;
    Biplanar b = choose_projections(p);
    vec4 layer[8] = vec4[8](NORMAL(0), NORMAL(1), NORMAL(2), biplanar_normal(3, layer_normal[3], b),
                            biplanar_normal(4, layer_normal[4], b), NORMAL(5), NORMAL(6), NORMAL(7));
    float w[8] = height_splat(texture(masks[0], p.xz / extent), texture(masks[1], p.xz / extent), layer);

    vec3 normal = vec3(0.0);
    for (int j = 0; j < 8; ++j) normal += w[j] * layer[j].xyz;
    result = vec4(normalize(normal), 0.0);
}

// Colour and roughness.
void terrain_albedo() {
    vec3 p = origin + v_offset;
    Biplanar b = choose_projections(p);
    vec4 layer[8] = vec4[8](ALBEDO(0), ALBEDO(1), ALBEDO(2), biplanar_albedo(3, layer_albedo[3], b),
                            biplanar_albedo(4, layer_albedo[4], b), ALBEDO(5), ALBEDO(6), ALBEDO(7));
    vec4 mask1 = texture(masks[1], p.xz / extent);
    float w[8] = height_splat(texture(masks[0], p.xz / extent), mask1, layer);

    vec4 blend = vec4(0.0);
    for (int j = 0; j < 8; ++j) {
        float r = j == 3 || j == 4 ? mix(roughness(j, b.at.xy), roughness(j, b.at.zw), b.share) : roughness(j, p.xz);
        blend += w[j] * vec4(layer[j].rgb, r);
    }

    vec4 macro = layer[0];
    if (macrotexture_mode == 1) blend.rgb = mix(blend.rgb, macro.rgb, macro.a);
    if (macrotexture_mode == 2) blend.rgb = mix(blend.rgb, 2.0 * macro.rgb * blend.rgb, macro.a);
    result = vec4(blend.rgb, clamp(2.0 * mask1.a * blend.a + 0.01, 0.0, 1.0));
}

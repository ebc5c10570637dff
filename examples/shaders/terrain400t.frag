// Terrain400T in one pass, with nothing of groundtruth's in it. docs/terrain400.md has the formulas.
#version 450

const int LAYERS = 8;
const float PI = 3.14159265;

uniform sampler2D albedo_maps[LAYERS];  // Height in alpha.
uniform sampler2D normal_maps[LAYERS];  // The same.
uniform sampler2D mask0;
uniform sampler2D mask1;
uniform sampler2D map_normal;
uniform sampler2D roughness_atlas;
uniform sampler2D map_info;  // Occlusion in G, the sun's visibility in A.

uniform float scales[LAYERS];
uniform float green_signs[LAYERS];
uniform float transition;
uniform vec2 map_size;
uniform vec3 sun_direction;
uniform vec3 sun_colour;
uniform vec3 ambient;

in vec3 world;
in vec3 to_camera;

layout(location = 0) out vec3 out_lit;
layout(location = 1) out vec3 out_albedo;
layout(location = 2) out vec3 out_normal;
layout(location = 3) out float out_roughness;

struct Plane {
    vec2 uv, dx, dy;
};

// The two strongest of the three axes' projections, and the weaker one's share.
Plane major_plane, median_plane;
float median_share;

vec3 from_xz(vec2 xz) { return vec3(xz.x, sqrt(clamp(1.0 - dot(xz, xz), 0.0, 1.0)), xz.y); }

vec2 flatten(vec3 v, int axis) { return axis == 0 ? v.zy : axis == 1 ? v.xz : v.xy; }

void choose_planes(vec3 normal) {
    vec3 n = abs(normal);
    int major = (n.x > n.y && n.x > n.z) ? 0 : (n.y > n.z) ? 1 : 2;
    int minor = (n.x < n.y && n.x < n.z) ? 0 : (n.y < n.z) ? 1 : 2;
    int median = major == minor ? 0 : 3 - major - minor;

    vec3 dx = dFdx(world);
    vec3 dy = dFdy(world);
    major_plane = Plane(flatten(world, major), flatten(dx, major), flatten(dy, major));
    median_plane = Plane(flatten(world, median), flatten(dx, median), flatten(dy, median));

    vec2 w = clamp((vec2(n[major], n[median]) - 0.5773) / (1.0 - 0.5773), 0.0, 1.0);
    median_share = w.y > 0.0 ? w.y / (w.x + w.y) : 0.0;
}

vec4 read_plane(sampler2D map, Plane plane, float scale) {
    return textureGrad(map, plane.uv / scale, plane.dx / scale, plane.dy / scale);
}

vec4 unpack_normal(vec4 texel, float green) {
    return vec4(normalize((texel.rgb * 2.0 - 1.0) * vec3(1.0, green, 1.0)), texel.a);
}

float read_roughness(int layer, vec2 uv) {
    vec2 cell = vec2(layer % 2, layer / 2 % 2) * 0.5;
    vec4 texel = textureLod(roughness_atlas, cell + 0.125 + fract(uv) * 0.25, 0.0);
    return layer < 4 ? texel.r : texel.b;
}

// The lower layer's height is a constant 0.5.
void height_blend(float masks[LAYERS], vec4 layers[LAYERS], out float weights[LAYERS]) {
    float t = max(transition, 0.001);
    float scores[LAYERS];
    float top = 0.0;
    for (int i = 0; i < LAYERS; i++) {
        scores[i] = masks[i] * (i == 0 ? 0.5 : layers[i].a);
        top = max(top, scores[i]);
    }
    float sum = 0.0;
    for (int i = 0; i < LAYERS; i++) {
        weights[i] = (max(scores[i] + t - top, 0.0) + 0.01 * t) * masks[i];
        sum += weights[i];
    }
    for (int i = 0; i < LAYERS; i++) weights[i] /= sum;
}

vec3 onto_terrain(vec3 detail, vec3 base) {
    vec3 e = normalize(base + vec3(0.0, 1.0, 0.0));
    vec3 fold = 2.0 * vec3(-e.x, e.y, -e.z);
    return normalize(vec3(detail.x + e.x * dot(fold, detail), dot(base, detail), detail.z + e.z * dot(fold, detail)));
}

vec3 light(vec3 albedo, vec3 n, float roughness, vec4 info) {
    vec3 v = normalize(to_camera);
    vec3 h = normalize(v + sun_direction);
    float n_l = max(dot(n, sun_direction), 0.0);
    float n_v = abs(dot(n, v)) + 0.001;
    float n_h = clamp(dot(n, h), 0.0, 1.0);

    float fresnel = 0.04 + 0.96 * pow(1.0 - clamp(dot(h, v), 0.0, 1.0), 5.0);
    float r2 = roughness * roughness;
    float lobe = n_h * n_h * (r2 - 1.0) + 1.0;
    float distribution = r2 / (PI * lobe * lobe);
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    float geometry = n_v / (n_v * (1.0 - k) + k) * n_l / (n_l * (1.0 - k) + k);
    float specular = PI * distribution * geometry * fresnel / (4.0 * n_v * n_l + 0.0001);

    return ((1.0 - fresnel) * albedo + specular) * sun_colour * info.a * n_l + albedo * ambient * info.g;
}

void main() {
    vec2 map_uv = world.xz / map_size;
    vec4 m0 = texture(mask0, map_uv);
    vec4 m1 = texture(mask1, map_uv);
    float painted = dot(m0, vec4(1.0)) + dot(m1.rgb, vec3(1.0));
    m0 /= max(painted, 1.0);
    m1.rgb /= max(painted, 1.0);
    float masks[LAYERS] = float[](clamp(1.0 - painted, 0.0, 1.0), m0.r, m0.g, m0.b, m0.a, m1.r, m1.g, m1.b);

    choose_planes(from_xz(texture(map_normal, map_uv, 2.0).ag * 2.0 - 1.0));

    vec4 albedos[LAYERS];
    vec4 normals[LAYERS];
    float roughnesses[LAYERS];
    for (int i = 0; i < LAYERS; i++) {
        float scale = scales[i];
        if (i == 3 || i == 4) {
            albedos[i] = mix(read_plane(albedo_maps[i], major_plane, scale),
                             read_plane(albedo_maps[i], median_plane, scale), median_share);
            normals[i] = mix(unpack_normal(read_plane(normal_maps[i], major_plane, scale), green_signs[i]),
                             unpack_normal(read_plane(normal_maps[i], median_plane, scale), green_signs[i]), median_share);
            roughnesses[i] = mix(read_roughness(i, major_plane.uv / scale),
                                 read_roughness(i, median_plane.uv / scale), median_share);
        } else {
            vec2 uv = world.xz / scale;
            albedos[i] = texture(albedo_maps[i], uv);
            normals[i] = unpack_normal(texture(normal_maps[i], uv), green_signs[i]);
            roughnesses[i] = read_roughness(i, uv);
        }
    }

    float albedo_weights[LAYERS];
    float normal_weights[LAYERS];
    height_blend(masks, albedos, albedo_weights);
    height_blend(masks, normals, normal_weights);

    vec3 albedo = vec3(0.0);
    vec3 detail = vec3(0.0);
    float roughness = 0.0;
    for (int i = 0; i < LAYERS; i++) {
        albedo += albedo_weights[i] * albedos[i].rgb;
        roughness += albedo_weights[i] * roughnesses[i];
        detail += normal_weights[i] * normals[i].xyz;
    }

    out_albedo = albedo;
    out_roughness = clamp(2.0 * m1.a * roughness + 0.01, 0.0, 1.0);
    out_normal = onto_terrain(from_xz(normalize(detail).xy), from_xz(texture(map_normal, map_uv).ag * 2.0 - 1.0));
    out_lit = light(out_albedo, out_normal, out_roughness, texture(map_info, map_uv));
}

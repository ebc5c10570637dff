#version 330 core
// A landscape's page writer and the mesh material that fades into its pages.
// For LandscapeLayerBlend scenes with space = "unreal".
// Change it, then run: groundtruth check SCENE --shader THIS_FILE

uniform vec3 origin;

in vec3 v_offset;
in vec3 v_normal;
in vec3 v_tangent;
in vec3 v_bitangent;
in vec2 v_uv;

layout(location = 0) out vec4 out_albedo;  // Linear colour and roughness.
layout(location = 1) out vec4 out_normal;  // World normal, and the height (pages) or the fade (meshes).
layout(location = 2) out vec4 out_occlusion;

vec3 decode_normal(vec4 texel, float green) {
    vec2 xy = (2.0 * texel.rg - 1.0) * vec2(1.0, green);
    return vec3(xy, sqrt(max(1.0 - dot(xy, xy), 0.0)));
}

uniform sampler2D layer_albedo[8];
uniform sampler2D layer_normal[8];
uniform sampler2D layer_roughness[8];
uniform sampler2D layer_weight[8];
uniform float layer_scale[8];
uniform float layer_green[8];
uniform int layer_blend[8];  // 0 weight, 1 height, 2 alpha.
uniform vec2 extent;

struct Layer {
    vec4 albedo;
    vec3 normal;
    float factor;
};

Layer read_layer(int j, sampler2D albedo, sampler2D normal, sampler2D roughness, sampler2D weight) {
    vec2 at = origin.xy + v_offset.xy;
    vec2 uv = at / layer_scale[j];
    vec4 texel = texture(albedo, uv);
    float w = texture(weight, at / extent).r;
    return Layer(vec4(texel.rgb, texture(roughness, uv).r), decode_normal(texture(normal, uv), layer_green[j]),
                 layer_blend[j] == 1 ? clamp(2.0 * w - 1.0 + texel.a, 1e-4, 1.0) : w);
}

#define LAYER(j) read_layer(j, layer_albedo[j], layer_normal[j], layer_roughness[j], layer_weight[j])

void page_writer() {
    Layer layer[8] = Layer[8](LAYER(0), LAYER(1), LAYER(2), LAYER(3), LAYER(4), LAYER(5), LAYER(6), LAYER(7));
    vec4 albedo = vec4(0.0);
    vec3 t = vec3(0.0);
    float total = 0.0;
    bool by_height = false;
    for (int j = 0; j < 8; ++j) {
        float a = layer_blend[j] == 2 ? 0.0 : layer[j].factor;
        albedo += a * layer[j].albedo;
        t += a * layer[j].normal;
        total += a;
        by_height = by_height || layer_blend[j] == 1;
    }
    if (by_height) {
        albedo /= total;
        t /= total;
    }
    for (int j = 0; j < 8; ++j) {
        float a = layer_blend[j] == 2 ? layer[j].factor : 0.0;
        albedo = mix(albedo, layer[j].albedo, a);
        t = mix(t, layer[j].normal, a);
    }
    if (length(t) < 1e-6) t = vec3(0.0, 0.0, 1.0);

    // Tangent to world. Without it, meshes go dark at their base on a slope.
    vec3 n = normalize(v_normal);
    vec3 tangent = normalize(vec3(n.z, 0.0, -n.x));
    vec3 normal = normalize(mat3(tangent, cross(n, tangent), n) * t);

    out_albedo = albedo;
    out_normal = vec4(normal, origin.z + v_offset.z);
}

uniform sampler2D base_color;
uniform sampler2D normal_map;
uniform sampler2D orm;
uniform vec3 texture_u[3];  // The transforms that a model file gives those three.
uniform vec3 texture_v[3];
uniform float normal_green;
uniform float normal_strength;
uniform float roughness_value;
uniform bool use_occlusion;
uniform float fade_start;
uniform float fade_range;
uniform bool fade_smoothstep;
uniform float noise_strength;
uniform vec3 tint;
uniform bool tint_ground_only;

// What the Sample and Noise nodes give at each pixel of the screen.
uniform sampler2D ground_albedo;  // Colour and roughness.
uniform sampler2D ground_normal;  // World normal and height.
uniform sampler2D ground_state;   // 1 if the mesh blends and a volume covers the pixel; the noise.

vec2 uv_of(int map) { return vec2(dot(texture_u[map], vec3(v_uv, 1.0)), dot(texture_v[map], vec3(v_uv, 1.0))); }

void mesh_material() {
    vec2 m = texture(orm, uv_of(2)).rg;
    vec4 albedo = vec4(texture(base_color, uv_of(0)).rgb, roughness_value * m.g);
    vec3 t = decode_normal(texture(normal_map, uv_of(1)), normal_green);
    t.xy *= normal_strength;
    vec3 normal = normalize(mat3(v_tangent, v_bitangent, v_normal) * t);
    float fade = 0.0;

    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 state = texelFetch(ground_state, pixel, 0);
    if (state.x > 0.0) {
        vec4 ground = texelFetch(ground_normal, pixel, 0);
        float above = origin.z + v_offset.z - ground.w;
        float mask = 1.0 - clamp((above - fade_start) / fade_range, 0.0, 1.0);
        if (fade_smoothstep) mask = smoothstep(0.0, 1.0, mask);
        fade = clamp(mask + noise_strength * state.y * 4.0 * mask * (1.0 - mask), 0.0, 1.0);

        if (!tint_ground_only) albedo.rgb *= tint;
        albedo = mix(albedo, texelFetch(ground_albedo, pixel, 0) * vec4(tint, 1.0), fade);
        normal = mix(normal, ground.xyz, fade);
        normal = length(normal) < 1e-6 ? ground.xyz : normalize(normal);
    }

    out_albedo = albedo;
    out_normal = vec4(normal, fade);
    out_occlusion = vec4(use_occlusion ? m.r : 1.0);
}

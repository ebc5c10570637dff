// Unreal's LandscapeLayerBlend, in ground axes. See docs/rvt-blend.md.

uniform sampler2D layer_albedo[LAYERS];
uniform sampler2D layer_normal[LAYERS];
uniform sampler2D layer_roughness[LAYERS];
uniform sampler2D layer_weight[LAYERS];
uniform float layer_scale[LAYERS];
uniform float layer_green[LAYERS];
uniform int layer_blend[LAYERS];
uniform vec2 extent;

const int weight_blend = 0;
const int height_blend = 1;
const int alpha_blend = 2;

vec2 layer_uv(int j) { return ground_position().xy / layer_scale[j]; }

float layer_factor(int j, sampler2D weight, sampler2D albedo) {
    float w = texture(weight, ground_position().xy / extent).r;
    float height = texture(albedo, layer_uv(j)).a;
    return layer_blend[j] == height_blend ? clamp(2.0 * w - 1.0 + height, 1e-4, 1.0) : w;
}

vec4 layer_blend_node(vec4 value[LAYERS]) {
    float factor[LAYERS];
#define READ_FACTOR(j) factor[j] = layer_factor(j, layer_weight[j], layer_albedo[j]);
    EACH_LAYER(READ_FACTOR)

    vec4 result = vec4(0.0);
    float total = 0.0;
    bool by_height = false;
    for (int j = 0; j < LAYERS; ++j) {
        if (layer_blend[j] == alpha_blend) continue;
        result += factor[j] * value[j];
        total += factor[j];
        by_height = by_height || layer_blend[j] == height_blend;
    }
    if (by_height) result /= total;
    for (int j = 0; j < LAYERS; ++j) {
        if (layer_blend[j] == alpha_blend) result = mix(result, value[j], factor[j]);
    }
    return result;
}

vec4 read_normal(int j, sampler2D map) {
    return vec4(hemisphere((2.0 * texture(map, layer_uv(j)).rg - 1.0) * vec2(1.0, layer_green[j])), 0.0);
}

vec4 read_albedo(int j, sampler2D albedo, sampler2D roughness) {
    return vec4(texture(albedo, layer_uv(j)).rgb, texture(roughness, layer_uv(j)).r);
}

vec3 surface_normal() {
    vec4 layer[LAYERS];
#define READ_NORMAL(j) layer[j] = read_normal(j, layer_normal[j]);
    EACH_LAYER(READ_NORMAL)
    vec3 normal = layer_blend_node(layer).xyz;
    return length(normal) < 1e-6 ? vec3(0.0, 0.0, 1.0) : normalize(normal);
}

vec4 surface_albedo() {
    vec4 layer[LAYERS];
#define READ_ALBEDO(j) layer[j] = read_albedo(j, layer_albedo[j], layer_roughness[j]);
    EACH_LAYER(READ_ALBEDO)
    return layer_blend_node(layer);
}

vec3 tangent_to_ground(vec3 t) {
    vec3 n = unit(to_ground(v_normal));
    vec3 tangent = unit(vec3(n.z, 0.0, -n.x));
    return unit(mat3(tangent, cross(n, tangent), n) * t);
}

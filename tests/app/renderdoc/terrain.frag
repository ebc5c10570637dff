#version 450

layout(constant_id = 7) const float sharpness = 1.0;

layout(push_constant) uniform Push {
    mat3x2 turn;
    vec4 tint;
    float row;
} push;

layout(set = 0, binding = 0) uniform texture2DArray layers;
layout(set = 0, binding = 1) uniform sampler smooth_repeat;
layout(set = 0, binding = 2) uniform Ramp { float moss; } ramp;

layout(location = 0) in vec2 ground;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in int patch_number;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 surface;

void main() {
    vec3 n = normalize(normal);
    vec2 uv = push.turn * vec3(ground, 1.0);
    vec4 level = texture(sampler2DArray(layers, smooth_repeat), vec3(uv, patch_number % 2));
    vec4 steep = texture(sampler2DArray(layers, smooth_repeat), vec3(uv, 2));
    albedo = push.tint * mix(level, steep, clamp(sharpness * (1.0 - n.y), 0.0, 1.0));
    albedo.g *= 0.5 + ramp.moss;
    surface = vec4(n.xz * 0.5 + 0.5, 2.0 * gl_FragCoord.z + gl_FragCoord.y / 256.0, gl_FrontFacing ? 1.0 : 0.0);
}

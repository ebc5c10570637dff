#version 450
layout(set = 0, binding = 0) uniform sampler2D gravel;
layout(set = 0, binding = 1) uniform Camera { vec3 position; } camera;
layout(location = 0) in vec3 fragWorldPos;
layout(location = 0) out vec4 outColor;
vec3 overlay(vec3 a, vec3 b) { return mix(2.0 * a * b, 1.0 - 2.0 * (1.0 - a) * (1.0 - b), step(0.5, a)); }
void main() {
    vec2 p = fragWorldPos.xz;
    float c = cos(0.6), s = sin(0.6);
    vec3 near = texture(gravel, p / 8.0).rgb, far = texture(gravel, mat2(c, -s, s, c) * p / 70.0, -0.5).rgb;
    float t = smoothstep(40.0, 220.0, distance(camera.position, fragWorldPos));
    outColor = vec4(overlay(mix(near, far, t), texture(gravel, p / 400.0).ggg + 0.1), 1.0);
}

#version 330 core
in vec3 vPosition;
out vec4 fragColor;
float hash(vec2 p) { return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453); }
float noise(vec2 p) {
    vec2 i = floor(p), f = fract(p);
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(hash(i), hash(i + vec2(1, 0)), f.x), mix(hash(i + vec2(0, 1)), hash(i + 1.0), f.x), f.y);
}
void main() { fragColor = vec4(mix(vec3(0.2, 0.4, 0.1), vec3(0.5, 0.45, 0.2), noise(vPosition.xz * 0.1)), 1.0); }

#version 330 core
in vec3 fragPos;
out vec4 fragColor;
void main() {
    float h = fragPos.y / 4.0;
    float line = abs(fract(h - 0.5) - 0.5) / max(fwidth(h), 1e-3);
    vec3 tint = mix(vec3(0.35, 0.55, 0.3), vec3(0.8, 0.7, 0.55), clamp(fragPos.y / 30.0, 0.0, 1.0));
    fragColor = vec4(tint * mix(0.55, 1.0, min(line, 1.0)), 1.0);
}

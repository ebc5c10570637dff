#version 300 es
precision highp float;
in vec3 v_normal;
in vec3 v_worldPosition;
out vec4 outColor;
#define PI 3.141592653589793
void main() {
    vec3 n = normalize(v_normal);
    float slope = atan(length(n.xz), n.y);
    float zenith = radians(45.0);
    float shade = cos(zenith) * cos(slope) + sin(zenith) * dot(n.xz, vec2(cos(0.75 * PI), sin(0.75 * PI)));
    vec3 ramp = 0.5 + 0.4 * cos(2.0 * PI * (v_worldPosition.y / 80.0 + vec3(0.4, 0.2, 0.55)));
    outColor = vec4(ramp * clamp(shade, 0.0, 1.0), 1.0);
}

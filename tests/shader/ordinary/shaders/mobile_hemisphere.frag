#version 310 es
precision mediump float;
precision mediump int;
in vec3 normal;
in highp vec2 uv;
layout(location = 0) out lowp vec4 outColor;
uniform lowp sampler2D grassMap;
const vec3 sky = vec3(0.6, 0.7, 0.9), ground = vec3(0.3, 0.25, 0.2);
void main() {
    vec3 c = vec3(0.0);
    for (int i = 1; i <= 2; i++) c += 0.5 * texture(grassMap, uv * float(i * 5)).rgb;
    float grey = dot(c, vec3(0.299, 0.587, 0.114));
    c = mix(vec3(grey), c, 1.2) * mix(ground, sky, normalize(normal).y * 0.5 + 0.5);
    outColor = vec4(sqrt(max(c, 0.0)), 1.0);
}

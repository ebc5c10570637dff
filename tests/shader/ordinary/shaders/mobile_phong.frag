#version 300 es
precision mediump float;
in highp vec3 vWorldPos;
in vec3 vNormal;
out vec4 fragColor;
uniform sampler2D uSnow;
uniform highp vec3 uCameraPos;
uniform vec3 uLightDir;
void main() {
    vec3 n = normalize(vNormal), l = normalize(uLightDir);
    vec3 v = normalize(uCameraPos - vWorldPos);
    float spec = pow(max(dot(reflect(-l, n), v), 0.0), 16.0);
    vec3 base = texture(uSnow, vWorldPos.xz * 0.03).rgb;
    fragColor = vec4(base * (0.2 + 0.7 * max(dot(n, l), 0.0)) + 0.2 * spec, 1.0);
}

#version 330 core
in vec3 vWorldPos;
in vec3 vNormal;
out vec4 fragColor;
uniform sampler2D grassTex;
uniform sampler2D rockTex;
uniform vec3 sunDir;
void main() {
    vec3 n = normalize(vNormal);
    vec2 uv = vWorldPos.xz * 0.05;
    float slope = 1.0 - n.y;
    vec3 c = mix(texture(grassTex, uv).rgb, texture(rockTex, uv * 0.7).rgb, smoothstep(0.08, 0.25, slope));
    fragColor = vec4(c * (0.25 + 0.75 * max(dot(n, normalize(sunDir)), 0.0)), 1.0);
}

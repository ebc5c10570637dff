#version 330
in vec2 vUV;
out vec4 FragColor;
uniform sampler2D uGravel, uSand, uMask;
vec3 heightBlend(vec4 a, float wa, vec4 b, float wb) {
    const float depth = 0.2;
    float top = max(a.a + wa, b.a + wb) - depth;
    float ba = max(a.a + wa - top, 0.0), bb = max(b.a + wb - top, 0.0);
    return (a.rgb * ba + b.rgb * bb) / (ba + bb);
}
void main() {
    float m = texture(uMask, vUV).r;
    FragColor = vec4(heightBlend(texture(uGravel, vUV * 9.0), m, texture(uSand, vUV * 7.0), 1.0 - m), 1.0);
}

#version 330 core
in vec2 TexCoord;
out vec4 FragColor;
uniform sampler2D heightMap;
uniform vec3 lightDir;
void main() {
    float l = textureOffset(heightMap, TexCoord, ivec2(-1, 0)).r, r = textureOffset(heightMap, TexCoord, ivec2(1, 0)).r;
    float d = textureOffset(heightMap, TexCoord, ivec2(0, -1)).r, u = textureOffset(heightMap, TexCoord, ivec2(0, 1)).r;
    float cell = 256.0 / float(textureSize(heightMap, 0).x);
    vec3 n = normalize(vec3((l - r) * 20.0, 2.0 * cell, (d - u) * 20.0));
    FragColor = vec4(vec3(0.2 + 0.7 * max(0.0, dot(n, lightDir))), 1.0);
}

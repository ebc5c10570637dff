#version 330 core
in vec3 vNormal;
in vec2 vTexCoord;
layout(location = 0) out vec4 gAlbedo;
layout(location = 1) out vec4 gPacked;
uniform sampler2D albedoMap;
vec2 octahedral(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    return (n.y >= 0.0 ? n.xz : (1.0 - abs(n.zx)) * sign(n.xz)) * 0.5 + 0.5;
}
void main() {
    vec4 a = texture(albedoMap, vTexCoord * 16.0);
    gAlbedo = vec4(a.rgb, 1.0);
    gPacked = vec4(octahedral(normalize(vNormal)), mix(0.9, 0.5, a.a), 0.0);
}

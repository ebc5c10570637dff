#version 450
layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 0) out vec4 colour;
uniform sampler2D normalMap;
uniform vec3 lightDirection;
vec3 unpack(vec2 uv) { return texture(normalMap, uv).xyz * 2.0 - 1.0; }
void main() {
    vec3 n = normalize(worldNormal), p = worldPosition * 0.04;
    vec3 k = max(abs(n) - 0.2, 0.0);
    k /= dot(k, vec3(1));
    vec3 x = unpack(p.zy), y = unpack(p.xz), z = unpack(p.xy);
    x = vec3(x.xy + n.zy, abs(x.z) * n.x);
    y = vec3(y.xy + n.xz, abs(y.z) * n.y);
    z = vec3(z.xy + n.xy, abs(z.z) * n.z);
    vec3 bumped = normalize(x.zyx * k.x + y.xzy * k.y + z.xyz * k.z);
    colour = vec4(vec3(0.6, 0.5, 0.4) * (0.5 + 0.5 * dot(bumped, lightDirection)), 1.0);
}

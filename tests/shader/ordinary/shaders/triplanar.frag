#version 410 core
in vec3 position;
in vec3 normal;
layout(location = 0) out vec4 result;
uniform sampler2D rockAlbedo;
uniform float sharpness = 6.0;
vec3 triplanar(sampler2D t, vec3 p, vec3 n) {
    vec3 b = pow(abs(n), vec3(sharpness));
    b /= b.x + b.y + b.z;
    return texture(t, p.zy).rgb * b.x + texture(t, p.xz).rgb * b.y + texture(t, p.xy).rgb * b.z;
}
void main() { result = vec4(triplanar(rockAlbedo, position / 16.0, normalize(normal)), 1); }

#version 460
layout(set = 0, binding = 0) uniform UBO { vec3 eye; } ubo;
layout(set = 0, binding = 1) uniform samplerCube skybox;
layout(set = 0, binding = 2) uniform sampler2D mudAlbedo;
layout(location = 0) in vec3 worldPos;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;
void main() {
    vec4 mud = texture(mudAlbedo, worldPos.xz / 30.0);
    float wet = 1.0 - smoothstep(6.0, 12.0, worldPos.y);
    vec3 n = normalize(mix(normalize(normal), vec3(0, 1, 0), wet)), v = normalize(ubo.eye - worldPos);
    float fresnel = 0.02 + 0.98 * pow(1.0 - clamp(dot(n, v), 0.0, 1.0), 5.0);
    color = vec4(mix(mud.rgb * (1.0 - 0.5 * wet), textureLod(skybox, reflect(-v, n), 2.0).rgb, fresnel * wet), 1.0);
}

#version 330 core
in vec3 worldPos;
in vec2 uv;
out vec4 frag;
uniform sampler2D groundTexture;
uniform vec3 cameraPosition;
uniform vec3 sunDir;
void main() {
    vec3 ray = worldPos - cameraPosition;
    float d = length(ray);
    float amount = 1.0 - exp(-d * 0.004 * exp2(-worldPos.y * 0.05));
    vec3 fog = mix(vec3(0.5, 0.6, 0.7), vec3(1.0, 0.9, 0.7), pow(max(dot(ray / d, sunDir), 0.0), 8.0));
    vec3 c = mix(texture(groundTexture, uv * 6.0).rgb, fog, amount);
    frag = vec4(clamp(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 0.0, 1.0), 1.0);
}

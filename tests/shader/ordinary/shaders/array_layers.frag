#version 420 core
in vec2 texcoord;
in vec3 normal;
out vec4 color;
layout(binding = 0) uniform sampler2DArray albedoLayers;
layout(binding = 1) uniform sampler2D weightMap;
void main() {
    vec4 w = texture(weightMap, texcoord);
    vec3 sum = vec3(0.0);
    float total = 0.001;
    for (int i = 0; i < 4; ++i) {
        sum += w[i] * texture(albedoLayers, vec3(texcoord * (8.0 + 2.0 * i), i)).rgb;
        total += w[i];
    }
    color = vec4(sum / total * (0.5 + 0.5 * normalize(normal).y), 1.0);
}

#version 330 core
in vec3 worldPos;
in vec2 texCoord;
out vec4 color;
uniform sampler2D sand, grass, rock, snow;
const float levels[3] = float[](4.0, 11.0, 19.0);
void main() {
    vec2 uv = texCoord * 12.0;
    float h = worldPos.y;
    if (h < levels[0]) color = mix(texture(sand, uv), texture(grass, uv), clamp(h / levels[0], 0.0, 1.0));
    else if (h < levels[1]) color = mix(texture(grass, uv), texture(rock, uv), (h - levels[0]) / (levels[1] - levels[0]));
    else color = mix(texture(rock, uv), texture(snow, uv), min((h - levels[1]) / (levels[2] - levels[1]), 1.0));
}

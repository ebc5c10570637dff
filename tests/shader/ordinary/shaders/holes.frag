#version 330 core
in vec2 uv;
in vec3 normal;
out vec4 colour;
uniform sampler2D dirtTexture;
void main() {
    vec3 c = texture(dirtTexture, uv * 9.0).rgb;
    if (length((uv - 0.5) * vec2(1.0, 1.6)) < 0.08) discard;
    float band = ceil(max(normalize(normal).y, 0.0) * 3.0) / 3.0;
    colour = vec4(c * band, 1.0);
}

#version 330 core
in vec3 FragPos;
in vec3 Normal;
out vec4 FragColor;
uniform sampler2D rockDiffuse;
uniform vec3 viewPos;
void main() {
    vec3 n = normalize(Normal), t = normalize(vec3(1, 0, 0) - n * n.x), b = cross(t, n);
    vec3 v = normalize(transpose(mat3(t, b, n)) * (viewPos - FragPos));
    vec2 uv = FragPos.xz * 0.02;
    uv += v.xy * (texture(rockDiffuse, uv).a - 0.5) * 0.01;
    FragColor = vec4(texture(rockDiffuse, uv).rgb, 1.0);
}

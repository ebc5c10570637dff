#version 330 core
in vec3 WorldPos;
in vec2 TexCoords;
out vec4 FragColor;
uniform sampler2D diffuse;
uniform vec2 brushCentre = vec2(128.0, 128.0);
uniform float brushRadius = 40.0;
void main() {
    vec3 c = texture(diffuse, TexCoords * 8.0).rgb;
    vec2 cell = abs(mod(WorldPos.xz, 32.0) - 16.0);
    c += 0.15 * smoothstep(15.0, 16.0, max(cell.x, cell.y));
    float d = distance(WorldPos.xz, brushCentre);
    if (d < brushRadius) c = mix(c, vec3(0.2, 0.5, 1.0), 0.4 * (1.0 - d / brushRadius));
    FragColor = vec4(c, 1.0);
}

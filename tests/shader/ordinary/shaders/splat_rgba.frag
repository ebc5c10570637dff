#version 150
in vec2 uv;
out vec4 outColor;
uniform sampler2D splatMap;
uniform sampler2D layers[4];
void main() {
    vec4 w = texture(splatMap, uv);
    w /= max(dot(w, vec4(1.0)), 1e-4);
    vec2 t = uv * 20.0;
    outColor = texture(layers[0], t) * w.r + texture(layers[1], t) * w.g + texture(layers[2], t) * w.b + texture(layers[3], t) * w.a;
    outColor.a = 1.0;
}

#version 440 core
in vec2 uv;
out vec4 outColor;
uniform sampler2D controlMap, dirt, grass, rock;
void main() {
    vec3 w = texture(controlMap, uv).rgb;
    vec2 t = uv * 14.0, dx = dFdx(t), dy = dFdy(t);
    vec3 c = textureGrad(dirt, t, dx, dy).rgb;
    if (w.r > 0.004) c = mix(c, textureGrad(grass, t, dx, dy).rgb, w.r);
    if (w.g > 0.004) c = mix(c, textureGrad(rock, t, dx, dy).rgb, w.g);
    outColor = vec4(c, 1.0);
}

#version 120
varying vec3 worldPos;
varying vec2 texCoord;
uniform sampler2D sandTex;
uniform float waterLevel = 8.0;
uniform float time = 1.5;
void main() {
    vec3 c = texture2D(sandTex, texCoord * 10.0).rgb;
    float depth = waterLevel + 0.3 * sin(worldPos.x * 0.2 + time) * cos(worldPos.z * 0.17 - time) - worldPos.y;
    c *= 1.0 - 0.35 * smoothstep(-1.0, 0.0, depth);
    c = mix(vec3(0.05, 0.2, 0.3), c, exp(-max(depth, 0.0) * vec3(0.6, 0.3, 0.2)));
    gl_FragData[0] = vec4(c, 1.0);
}

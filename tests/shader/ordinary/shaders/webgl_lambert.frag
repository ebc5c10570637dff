precision mediump float;
varying vec2 vUv;
varying vec3 vNormal;
uniform sampler2D map;
uniform vec3 sunDirection;
void main() {
    vec3 n = normalize(vNormal);
    float l = max(dot(n, normalize(sunDirection)), 0.0);
    gl_FragColor = vec4(texture2D(map, vUv * 2.0).rgb * (0.3 + 0.7 * l), 1.0);
}

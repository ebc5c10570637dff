#version 400 core
in vec3 worldPosition;
out vec4 outColour;
uint scramble(uint v) {
    v ^= v >> 16; v *= 0x45d9f3bu;
    v ^= v >> 15; v *= 0x2c1b3c6du;
    return v ^ (v >> 16);
}
float lattice(ivec2 c) { return float(scramble(uint(c.x) + scramble(uint(c.y))) & 0xffffu) / 65535.0; }
float noise(vec2 p) {
    ivec2 c = ivec2(floor(p));
    vec2 f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(lattice(c), lattice(c + ivec2(1, 0)), f.x), mix(lattice(c + ivec2(0, 1)), lattice(c + 1), f.x), f.y);
}
void main() {
    float sum = 0.0, amplitude = 0.5;
    vec2 p = worldPosition.xz * 0.03;
    for (int octave = 0; octave < 4; octave++) { sum += amplitude * noise(p); p = mat2(1.6, 1.2, -1.2, 1.6) * p; amplitude *= 0.5; }
    outColour = vec4(mix(vec3(0.3, 0.25, 0.15), vec3(0.7, 0.65, 0.5), sum), 1.0);
}

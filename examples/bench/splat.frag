// Four layers, blended and projected in each of the ways that people argue about.
#version 450

#define LINEAR 0
#define HEIGHT 1
#define STACKED 2
#ifndef BLEND
#define BLEND LINEAR
#endif

#define PLANAR 0
#define BIPLANAR 1
#define TRIPLANAR 2
#ifndef PROJECTION
#define PROJECTION PLANAR
#endif

const int LAYERS = 4;
const float SCALE = 12.0;
const float TRANSITION = 0.1;

uniform sampler2D layers[LAYERS];  // Height in alpha.
uniform sampler2D mask;
uniform vec3 sun;

in vec3 world;
in vec3 normal;
in vec2 map_uv;

out vec3 colour;

vec2 flatten(vec3 v, int axis) { return axis == 0 ? v.zy : axis == 1 ? v.xz : v.xy; }

vec4 read_layer(sampler2D map, vec3 p, vec3 n) {
#if PROJECTION == PLANAR
    return texture(map, p.xz);
#elif PROJECTION == TRIPLANAR
    vec3 w = n * n * n * n;
    return (w.x * texture(map, p.zy) + w.y * texture(map, p.xz) + w.z * texture(map, p.xy)) / (w.x + w.y + w.z);
#else
    // The two strongest axes. A neighbour may choose others, so the gradients are taken first.
    int major = (n.x > n.y && n.x > n.z) ? 0 : (n.y > n.z) ? 1 : 2;
    int median = major == 0 ? (n.y > n.z ? 1 : 2) : major == 1 ? (n.x > n.z ? 0 : 2) : (n.x > n.y ? 0 : 1);
    vec3 dx = dFdx(p);
    vec3 dy = dFdy(p);
    vec4 a = textureGrad(map, flatten(p, major), flatten(dx, major), flatten(dy, major));
    vec4 b = textureGrad(map, flatten(p, median), flatten(dx, median), flatten(dy, median));
    vec2 w = max(vec2(n[major], n[median]) - 0.577, 0.0);
    return mix(a, b, w.y / (w.x + w.y));
#endif
}

vec3 blend(vec4 texels[LAYERS], vec3 painted) {
#if BLEND == STACKED
    // Each layer covers those below it, first where it is higher than they are.
    vec4 top = texels[0];
    for (int i = 1; i < LAYERS; i++) {
        float lead = texels[i].a - top.a + 2.0 * painted[i - 1] - 1.0;
        top = mix(top, texels[i], smoothstep(-TRANSITION, TRANSITION, lead));
    }
    return top.rgb;
#else
    vec4 w = vec4(max(1.0 - painted.x - painted.y - painted.z, 0.0), painted);
#if BLEND == HEIGHT
    vec4 scores = w * vec4(texels[0].a, texels[1].a, texels[2].a, texels[3].a);
    float best = max(max(scores.x, scores.y), max(scores.z, scores.w));
    w *= max(scores - best + TRANSITION, 0.0) + 0.01 * TRANSITION;
#endif
    return (w.x * texels[0].rgb + w.y * texels[1].rgb + w.z * texels[2].rgb + w.w * texels[3].rgb) / dot(w, vec4(1.0));
#endif
}

void main() {
    vec3 n = normalize(normal);
    vec4 texels[LAYERS];
    for (int i = 0; i < LAYERS; i++) texels[i] = read_layer(layers[i], world / SCALE, abs(n));
    colour = blend(texels, texture(mask, map_uv).rgb) * (0.35 + 0.8 * max(dot(n, sun), 0.0));
}

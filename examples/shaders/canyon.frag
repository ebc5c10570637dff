// Banded sandstone, drifted sand and scrub, placed by height and slope alone, under a low sun and haze.
#version 330

uniform sampler2D rock;  // Height in alpha.
uniform sampler2D sand;
uniform sampler2D scrub;
uniform sampler2D patches;  // Four unrelated noises over the map.
uniform sampler2D shadows;  // Occlusion in G, the sun's visibility in A.
uniform vec3 eye;
uniform vec3 sun;

in vec3 world;
in vec3 normal;
in vec2 map_uv;

out vec4 colour;

vec4 triplanar(sampler2D map, vec3 p, vec3 n) {
    vec3 w = n * n * n * n;
    w /= w.x + w.y + w.z;
    return w.x * texture(map, p.zy) + w.y * texture(map, p.xz) + w.z * texture(map, p.xy);
}

vec3 strata(float height) {
    vec3 rust = vec3(0.70, 0.30, 0.16);
    vec3 cream = vec3(0.93, 0.74, 0.52);
    vec3 plum = vec3(0.46, 0.22, 0.20);
    float broad = 0.5 + 0.5 * sin(height * 0.8) * cos(height * 0.23 + 1.0);
    float thin = smoothstep(0.35, 0.95, sin(height * 2.9 + 2.0 * broad));
    return mix(mix(rust, cream, broad * broad), plum, 0.55 * thin);
}

void main() {
    vec3 n = normalize(normal);
    vec4 noise = texture(patches, map_uv);
    vec4 stone = triplanar(rock, world / 9.0, n);
    vec3 albedo = strata(world.y + 1.2 * noise.r + 0.5 * stone.a) * (0.55 + 1.1 * stone.g);

    // Sand fills the rock's hollows first, and scrub keeps to the flats.
    float level = n.y - 0.12 * stone.a;
    albedo = mix(albedo, texture(sand, world.xz / 14.0).rgb * vec3(1.1, 0.9, 0.75), smoothstep(0.76, 0.88, level));
    vec4 bush = texture(scrub, world.xz / 7.0);
    float growth = smoothstep(0.75, 1.25, noise.g * 0.7 + bush.a * 0.7) * smoothstep(0.86, 0.93, level);
    albedo = mix(albedo, bush.rgb, growth);

    vec4 shade = texture(shadows, map_uv);
    vec3 light = vec3(1.25, 1.05, 0.8) * max(dot(n, sun), 0.0) * shade.a +
                 mix(vec3(0.42, 0.27, 0.22), vec3(0.36, 0.42, 0.58), 0.5 + 0.5 * n.y) * shade.g;

    float haze = 1.0 - exp(-pow(distance(eye, world) / 330.0, 2.0));
    colour = vec4(mix(albedo * light, vec3(0.80, 0.76, 0.76), haze), 1.0);
}

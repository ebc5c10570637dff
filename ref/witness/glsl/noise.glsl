// Gradient noise in [-1, 1] over the PCG3D hash of Jarzynski and Olano, JCGT 9(3), 2020.

uniform float noise_tile;

uvec3 stir(uvec3 v) {
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return v;
}

uvec3 pcg3d(uvec3 v) {
    v = stir(v * 1664525u + 1013904223u);
    return stir(v ^ (v >> 16u));
}

float gradient_noise(vec3 p) {
    ivec3 cell = ivec3(floor(p));
    vec3 f = p - floor(p);
    vec3 ease = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
    float sum = 0.0;
    for (int i = 0; i < 8; ++i) {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        uvec3 lattice = uvec3(cell + corner);
        FAULT_NOISE_FROM_TEXTURE(lattice &= 3u);
        vec3 gradient = vec3(pcg3d(lattice) >> 16u) / 32767.5 - 1.0;
        vec3 w = mix(1.0 - ease, ease, vec3(corner));
        sum += w.x * w.y * w.z * dot(gradient, f - vec3(corner));
    }
    return clamp(sum, -1.0, 1.0);
}

float blend_noise() {
    vec3 p = world_position();
    FAULT_NOISE_FROM_TEXTURE(p = vec3(4.0 * ground_position().xy, 0.0));
    return gradient_noise(p * noise_tile);
}

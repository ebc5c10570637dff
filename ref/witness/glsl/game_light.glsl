// Forged Alliance Forever's lighting. See docs/terrain400.md.

uniform vec3 shadow_fill;

float schlick_shadowing(float cosine, float k) { return cosine / (cosine * (1.0 - k) + k); }

vec3 game_light(Surface s, vec3 v, float sun_visibility, float underwater) {
    float r = clamp(s.roughness, 0.01, 1.0);
    vec3 h = unit(v + sun_direction);
    float n_l = max(dot(s.normal, sun_direction), 0.0);
    float n_v = abs(dot(s.normal, v)) + 0.001;
    float n_h = saturate(dot(s.normal, h));

    float f0 = 0.04 * (1.0 - 0.9 * underwater);
    float fresnel = f0 + (1.0 - f0) * power(1.0 - saturate(dot(h, v)), 5.0);
    float lobe = n_h * n_h * (r * r - 1.0) + 1.0;
    float distribution = r * r / (pi * lobe * lobe);
    float k = (r + 1.0) * (r + 1.0) / 8.0;
    float shadowing = schlick_shadowing(n_v, k) * schlick_shadowing(n_l, k);
    float specular = pi * distribution * shadowing * fresnel / (4.0 * n_v * n_l + 0.0001);

    vec3 sun = sun_colour * sun_visibility * n_l;
    vec3 indirect = ambient * s.occlusion * sun_intensity + (1.0 - sun - ambient) * shadow_fill;
    return ((1.0 - fresnel) * s.colour + specular) * sun * sun_intensity + s.colour * indirect;
}

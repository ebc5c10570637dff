// Karis, "Real Shading in Unreal Engine 4", with metallic 0 and specular 0.5.
vec3 default_lit(Surface s) {
    vec3 colour = saturate(s.colour);
    float r = clamp(s.roughness, 0.04, 1.0);
    vec3 v = to_eye();
    vec3 h = unit(v + sun_direction);
    float n_l = saturate(dot(s.normal, sun_direction));
    float n_v = saturate(dot(s.normal, v));
    float n_h = saturate(dot(s.normal, h));
    float v_h = saturate(dot(v, h));

    float alpha2 = r * r * r * r;
    float lobe = n_h * n_h * (alpha2 - 1.0) + 1.0;
    float distribution = alpha2 / (pi * lobe * lobe);
    float k = (r + 1.0) * (r + 1.0) / 8.0;
    float visibility = 0.25 / ((n_l * (1.0 - k) + k) * (n_v * (1.0 - k) + k));
    float fresnel = 0.04 + 0.96 * exp2((-5.55473 * v_h - 6.98316) * v_h);

    vec3 brdf = colour / pi + distribution * visibility * fresnel;
    return brdf * sun_colour * sun_intensity * n_l + colour * ambient * s.occlusion;
}

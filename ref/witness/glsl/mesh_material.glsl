// The mesh master material. See docs/rvt-blend.md.

uniform sampler2D base_color;
uniform sampler2D normal_map;
uniform sampler2D orm;
uniform float normal_green;  // -1 for a green-up map.
uniform float normal_strength;
uniform vec3 texture_u[3];  // Colour, normal and ORM: the rows of their transforms.
uniform vec3 texture_v[3];
uniform float roughness_value;
uniform bool use_occlusion;

in vec3 v_tangent;
in vec3 v_bitangent;
in vec2 v_uv;

vec3 tangent_to_world(vec3 t) { return unit(mat3(v_tangent, v_bitangent, v_normal) * t); }

vec2 uv_of(int map) { return vec3(v_uv, 1.0) * mat2x3(texture_u[map], texture_v[map]); }

Surface pure_mesh() {
    vec3 t = hemisphere((2.0 * texture(normal_map, uv_of(1)).rg - 1.0) * vec2(1.0, normal_green));
    t.xy *= normal_strength;
    FAULT_NORMAL_GREEN_FLIPPED(t.y = -t.y);
    vec3 normal = tangent_to_world(t);
    FAULT_MESH_NORMAL_TANGENT(normal = unit(to_world(t)));

    vec2 m = texture(orm, uv_of(2)).rg;
    return Surface(texture(base_color, uv_of(0)).rgb, roughness_value * m.g, normal, use_occlusion ? m.r : 1.0, 0.0);
}

#if BLEND
uniform sampler2D ground_albedo, ground_normal, ground_state;  // From ground.frag.

uniform float fade_start;
uniform float fade_range;
uniform bool fade_smoothstep;
uniform float noise_strength;
uniform vec3 tint;
uniform bool tint_ground_only;

// 1 is all ground.
float height_fade(float above_ground) {
    float mask = 1.0 - saturate((above_ground - fade_start) / fade_range);
    if (fade_smoothstep) mask = smoothstep(0.0, 1.0, mask);
    float gate = 4.0 * mask * (1.0 - mask);
    FAULT_NOISE_UNGATED(gate = 1.0);
    float dithered = mask + noise_strength * earlier(ground_state).y * gate;
    FAULT_FADE_NOT_SATURATED(return dithered);
    return saturate(dithered);
}

// `ground` is a colour and a roughness, and `lie` a normal and a height.
Surface fade_into(Surface mesh, vec4 ground, vec4 lie) {
    float a = height_fade(ground_position().z - lie.w);
    vec3 colour = mix(tint_ground_only ? mesh.colour : tint * mesh.colour, tint * ground.rgb, a);
    vec3 mixed = mix(mesh.normal, lie.xyz, a);
    vec3 normal = length(mixed) < 1e-6 ? lie.xyz : normalize(mixed);
    FAULT_NORMAL_NOT_RENORMALISED(normal = mixed);
    return Surface(colour, mix(mesh.roughness, ground.a, a), normal, mesh.occlusion, a);
}
#endif

Surface mesh_material() {
    Surface s = pure_mesh();
#if BLEND
    if (earlier(ground_state).x > 0.0) s = fade_into(s, earlier(ground_albedo), earlier(ground_normal));
#endif
    FAULT_OUTPUT_NORMAL_TANGENT(s.normal = tangent_to_world(to_ground(s.normal)));
    return s;
}

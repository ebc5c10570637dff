// The frame's layers, and what both lighting models read.

uniform bool orthographic;
uniform vec3 forward;
uniform vec3 sun_direction;
uniform vec3 sun_colour;
uniform float sun_intensity;
uniform vec3 ambient;
uniform bool has_fog;
uniform vec3 fog_colour;
uniform vec2 fog_range;

layout(location = 0) out vec3 frame_lit;
layout(location = 1) out vec3 frame_albedo;
layout(location = 2) out vec3 frame_normal;
layout(location = 3) out float frame_roughness;
layout(location = 4) out float frame_fade;

struct Surface {
    vec3 colour;
    float roughness;
    vec3 normal;  // World axes.
    float occlusion;
    float fade;
};

vec3 to_eye() { return orthographic ? -forward : unit(-v_offset); }

void write_frame(Surface s, vec3 lit) {
    float depth = dot(v_offset, forward);
    if (has_fog) lit = mix(fog_colour, lit, saturate((fog_range.y - depth) / (fog_range.y - fog_range.x)));
    frame_lit = lit;
    frame_albedo = s.colour;
    frame_normal = s.normal;
    frame_roughness = s.roughness;
    frame_fade = s.fade;
}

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
uniform float object;

layout(location = 0) out vec4 lit_and_object;
layout(location = 1) out vec4 albedo_and_roughness;
layout(location = 2) out vec4 normal_and_fade;
layout(location = 3) out vec4 position_and_depth;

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
    lit_and_object = vec4(lit, object);
    albedo_and_roughness = vec4(s.colour, s.roughness);
    normal_and_fade = vec4(s.normal, s.fade);
    position_and_depth = vec4(world_position(), depth);
}

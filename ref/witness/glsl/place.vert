// Places a draw's triangles as its own passes do, for ours that come before or after them.

uniform vec3 origin;
uniform mat4 offset_to_clip;
uniform mat4 clip_to_offset;
uniform bool orthographic;

layout(location = 0) in vec4 vertex;  // In the world, or as the user's vertex stage left it.

out vec3 v_offset;

invariant gl_Position;

void main() {
#if FROM_CLIP
    v_offset = (clip_to_offset * (orthographic ? vertex / vertex.w : vertex)).xyz;
    gl_Position = vertex;
#else
    v_offset = vertex.xyz - origin;
    gl_Position = offset_to_clip * vec4(v_offset, 1.0);
#endif
}

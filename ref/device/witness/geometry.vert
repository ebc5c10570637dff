// For the terrain and meshes, on screen and in pages.

uniform vec3 origin;  // The camera, or a page's corner.
uniform mat4 offset_to_clip;
uniform bool orthographic;
uniform vec3 forward;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 tangent;
layout(location = 3) in vec3 bitangent;
layout(location = 4) in vec2 uv;

out vec3 v_offset;  // Small near the viewer, so it interpolates more finely than the position would.
out vec3 v_normal;
out vec3 v_tangent;
out vec3 v_bitangent;
out vec2 v_uv;
out vec3 v_to_eye;

invariant gl_Position;  // Later passes must meet the depth of earlier ones.

void main() {
    v_offset = position - origin;
    v_normal = normal;
    v_tangent = tangent;
    v_bitangent = bitangent;
    v_uv = uv;
    v_to_eye = orthographic ? -forward : normalize(-v_offset);
    gl_Position = offset_to_clip * vec4(v_offset, 1.0);
}

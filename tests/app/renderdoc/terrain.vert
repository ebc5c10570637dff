#version 450
// A patch of hills for each instance, as one strip a row.

layout(push_constant) uniform Push {
    mat3x2 turn;
    vec4 tint;
    float row;
} push;

layout(location = 0) out vec2 ground;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out int patch_number;

float height(vec2 p) { return 0.5 * sin(1.3 * p.x) * cos(0.9 * p.y); }

void main() {
    patch_number = gl_InstanceIndex;
    ground = 0.5 * vec2(gl_VertexIndex / 2 + 8 * (gl_InstanceIndex % 2) - 8, gl_VertexIndex % 2 + gl_InstanceIndex / 2 + push.row);
    float h = height(ground);
    normal = vec3(h - height(ground + vec2(0.1, 0)), 0.1, h - height(ground + vec2(0, 0.1)));
    vec3 eye = vec3(ground.x, h - 2.0 + 0.35 * ground.y, ground.y + 2.0);
    gl_Position = vec4(eye.xy * vec2(1.0, 1.6), 0.5, eye.z);  // Depth is reversed, and y runs up.
}

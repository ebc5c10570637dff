// Calibration: each corner carries its exact place on the screen.

uniform vec2 screen_size;

layout(location = 0) in vec4 corner;  // x and y in pixels, and w.

out vec3 v_place;

void main() {
    v_place = vec3(corner.xy, 1.0) * corner.z;
    gl_Position = vec4(2.0 * corner.xy / screen_size - 1.0, 0.5, 1.0) * corner.z;
}

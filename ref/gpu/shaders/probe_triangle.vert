// Calibration: triangles whose corners come from a texture, each carrying its exact place on the screen.

uniform sampler2D corners;  // x and y in pixels, and w.
uniform vec2 screen_size;

out vec3 v_place;

void main() {
    int width = textureSize(corners, 0).x;
    vec3 corner = texelFetch(corners, ivec2(gl_VertexID % width, gl_VertexID / width), 0).xyz;
    v_place = vec3(corner.xy, 1.0) * corner.z;
    gl_Position = vec4(2.0 * corner.xy / screen_size - 1.0, 0.5, 1.0) * corner.z;
}

// Where a pixel of a user's shader is, from the camera. Alpha stays 0 where it drew none.

in vec3 v_offset;

out vec4 place;

void main() { place = vec4(v_offset, 1.0); }

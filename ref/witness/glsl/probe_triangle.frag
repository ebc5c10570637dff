// Calibration: the place on screen as interpolated, which should be the pixel's centre.

in vec3 v_place;

out vec4 result;

void main() { result = vec4(v_place.xy / v_place.z, 0.0, 1.0); }

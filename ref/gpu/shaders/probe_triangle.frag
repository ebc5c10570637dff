// Calibration: how far the interpolated place is from the pixel's centre.

in vec3 v_place;

out vec4 result;

void main() { result = vec4(v_place.xy / v_place.z - gl_FragCoord.xy, 0.0, 1.0); }

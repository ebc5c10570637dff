// Calibration: each pixel takes one sample, as its own inputs say.

#include "common.glsl"

uniform sampler2D places;     // u, v, and a level or a bias.
uniform sampler2D gradients;  // d/dx, then d/dy.
uniform sampler2D pattern;

out vec4 result;

void main() {
    vec4 p = earlier(places);
    vec4 g = earlier(gradients);
    result = PROBE;
}

// One of the terrain's two surface functions alone, so that its work can be counted.

#include "common.glsl"
#include "position.glsl"
#include "terrain.glsl"

out vec4 surface;

void main() { surface = SURFACE; }

// The game's combine pass, from buffer 1 to buffer 2.

#include "common.glsl"
#include "combine.glsl"

uniform sampler2D buffer1;

out vec4 buffer2;

void main() {
    vec4 stored = 2.0 * earlier(buffer1) - 1.0;
    buffer2 = vec4(0.5 * combine_normals(stored.rg, stored.ba) + 0.5, 1.0);
}

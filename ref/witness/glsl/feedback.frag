// Each visible pixel names the page it wants. virtual_texture.cpp unpacks the bits.

#include "common.glsl"
#include "position.glsl"

const uint no_request = 0xffffffffu;

out uint request;

#include "volume.glsl"

void main() {
    int level = wanted_level();
    uvec2 page = uvec2(page_position(level));
    request = uint(bound_volume) << 28 | uint(level) << 24 | page.y << 12 | page.x;
    if (first_volume() < 0) request = no_request;
    keep_bound_volume();
}

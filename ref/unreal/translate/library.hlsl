// What every translated material starts with. Formulas are macros, so that their work is on a node's line.

float3 scene_camera_position;
float4x4 scene_view;
float2 scene_size;
float2 scene_extent;
float2 scene_quad_size;
float scene_page_texel;
float3 scene_sun_direction;
float3 scene_sun_irradiance;
float3 scene_ambient;
float3 scene_fog_color;
float2 scene_fog_range;
float3 scene_pivot;
float3 scene_axis_x;
float3 scene_axis_y;
float3 scene_axis_z;
float3 scene_bounds_centre;
float3 scene_bounds_extent;

Texture2D ground_albedo;
Texture2D ground_normal;
Texture2D ground_state;
SamplerState own_sampler;
SamplerState shared_wrap;
SamplerState shared_clamp;

// A frame shows the first value, and its bounds cover all from the second to the third.
float3 groundtruth_unknown(float3 shown_and_range) { return shown_and_range; }

#define UNKNOWN1(s, l, h) groundtruth_unknown(float3(clamp(s, l, h), l, h)).x
#define UNKNOWN2(s, l, h) float2(UNKNOWN1((s).x, l, h), UNKNOWN1((s).y, l, h))
#define UNKNOWN3(s, l, h) float3(UNKNOWN2(s, l, h), UNKNOWN1((s).z, l, h))
#define UNKNOWN4(s, l, h) float4(UNKNOWN3(s, l, h), UNKNOWN1((s).w, l, h))

#define SPAN(v, a, b, c) ((v).x * (a) + (v).y * (b) + (v).z * (c))
#define ALONG(v, a, b, c) float3(dot(v, a), dot(v, b), dot(v, c))
#define UNSPAN(v, a, b, c) (ALONG(v, cross(b, c), cross(c, a), cross(a, b)) / dot(a, cross(b, c)))
#define TANGENT_TO_WORLD(v) SPAN(v, tangent, bitangent, vertex_normal)
#define WORLD_TO_TANGENT(v) UNSPAN(v, tangent, bitangent, vertex_normal)
#define LOCAL_TO_WORLD(v) SPAN(v, scene_axis_x, scene_axis_y, scene_axis_z)
#define WORLD_TO_LOCAL(v) UNSPAN(v, scene_axis_x, scene_axis_y, scene_axis_z)
#define CAMERA_TO_WORLD(v) SPAN(v, scene_view[0].xyz, scene_view[1].xyz, scene_view[2].xyz)
#define WORLD_TO_CAMERA(v) ALONG(v, scene_view[0].xyz, scene_view[1].xyz, scene_view[2].xyz)
#define CAMERA_DEPTH dot(world_position - scene_camera_position, scene_view[2].xyz)
#define CAMERA_SIZE scene_size

#define GROUND(buffer) buffer.Load(int3(pixel.screen.xy, 0))
#define TEXEL_SIZE max(length(ddx(world_position.xy)), length(ddy(world_position.xy)))
#define PAGE_LEVEL max(floor(log2(TEXEL_SIZE / scene_page_texel) + 0.5), 0.0)
#define ANGLE(x, period) ((x) * ((period) > 0.0 ? 6.28318530718 / max(period, 1e-30) : 1.0))
#define UNIT_OR(v, other) (length(v) > 1e-6 ? normalize(v) : (other))
#define NORMAL_OF(v) float3(v, sqrt(saturate(1.0 - dot(v, v))))
#define CONTRAST(v, c) saturate(lerp(-(c), 1.0 + (c), v))
#define TURNED(v, a) float2(cos(a) * (v).x - sin(a) * (v).y, sin(a) * (v).x + cos(a) * (v).y)
#define SWUNG(v, n, a) (((v) - (n) * dot(v, n)) * (cos(a) - 1.0) + cross(n, v) * sin(a))
#define REORIENTED(t, u) ((t) * dot(t, u) - (u) * (t).z)

// Unreal may give 0 for a negative base, or use its size, or keep its sign.
#define POWER(b, e) (pow(max(abs(b), 1e-30), e) * lerp(1.0, UNKNOWN1(0.0, -1.0, 1.0), step(b, 0.0)))

// Stand-ins for Epic's triplanar functions.
#define PLANAR(t, at) t.Sample(own_sampler, at)
#define SIDES(t, p) lerp(PLANAR(t, (p).xz), PLANAR(t, (p).yz), CONTRAST(abs(vertex_normal.x), 1.0))
#define TRIPLANAR(t, p) lerp(SIDES(t, p), PLANAR(t, (p).xy), CONTRAST(abs(vertex_normal.z), 1.0))

// Our own gradient noise, as the built-in blend has it (docs/rvt-blend.md).
float noise_slope(float3 cell, float3 offset, float3 corner) {
    uint3 v = uint3(int3(cell + corner)) * 1664525u + 1013904223u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> 16u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return dot(float3(v >> 16u) / 32767.5 - 1.0, offset - corner);
}

float noise_level(float3 cell, float3 f, float3 s, float z) {
    return lerp(lerp(noise_slope(cell, f, float3(0, 0, z)), noise_slope(cell, f, float3(1, 0, z)), s.x),
                lerp(noise_slope(cell, f, float3(0, 1, z)), noise_slope(cell, f, float3(1, 1, z)), s.x), s.y);
}

float stand_in_noise(float3 p) {
    float3 cell = floor(p);
    float3 f = p - cell;
    float3 s = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    return clamp(lerp(noise_level(cell, f, s, 0.0), noise_level(cell, f, s, 1.0), s.z), -1.0, 1.0);
}

// Picks the technique. Each gives
//   vec3 surface_normal()         the layers' unit normal in tangent space,
//   vec4 surface_albedo()         colour and roughness,
//   vec3 tangent_to_ground(vec3)  the unit normal in ground axes, without rounding.

#if FAMILY == LANDSCAPE
#include "landscape.glsl"
#else
#include "faf.glsl"
#include "combine.glsl"
#if FAMILY == TERRAIN400
#include "terrain400.glsl"
#else
#include "terrain200.glsl"
#endif
vec3 tangent_to_ground(vec3 t) { return unit(combine_normals(t.xy, read_map_normal(0.0).xz)).xzy; }
#endif

// FAULT_NAME(statement) expands to the statement if that fault is planted, and to nothing otherwise.
// Read past those lines for the correct shader; the shader's page in docs/ says what each stands for.
// EACH_LAYER(M) expands to M(0) M(1) ..., since GLSL 3.30 indexes samplers only with constants.

const float pi = 3.14159265358979;

#define saturate(x) clamp(x, 0.0, 1.0)

// The zero vector stays zero.
vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

// pow is undefined at a base of 0 on some devices.
float power(float base, float exponent) { return base > 0.0 ? pow(base, exponent) : 0.0; }

// The unit vector over xy, on the side of +z.
vec3 hemisphere(vec2 xy) { return vec3(xy, sqrt(saturate(1.0 - dot(xy, xy)))); }

// What an earlier pass left at this pixel.
vec4 earlier(sampler2D target) { return texelFetch(target, ivec2(gl_FragCoord.xy), 0); }

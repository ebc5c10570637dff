// The names that code in a Custom node is documented to have.
#define MaterialFloat float
#define MaterialFloat2 float2
#define MaterialFloat3 float3
#define MaterialFloat4 float4
#define Texture2DSample(t, s, uv) t.Sample(s, uv)
#define Texture2DSampleLevel(t, s, uv, level) t.SampleLevel(s, uv, level)
#define Texture2DSampleBias(t, s, uv, bias) t.SampleBias(s, uv, bias)
#define Texture2DSampleGrad(t, s, uv, dx, dy) t.SampleGrad(s, uv, dx, dy)

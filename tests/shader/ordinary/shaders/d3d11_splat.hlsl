Texture2D BlendMap : register(t0);
Texture2DArray LayerMaps : register(t1);
SamplerState LinearWrap : register(s0);
cbuffer PerFrame : register(b0) { float3 LightDirection; float pad; };
struct PSInput { float4 pos : SV_POSITION; float3 normal : NORMAL; float2 uv : TEXCOORD0; };
float4 main(PSInput input) : SV_TARGET
{
    float4 t = BlendMap.Sample(LinearWrap, input.uv);
    float4 c = LayerMaps.Sample(LinearWrap, float3(input.uv * 16, 0));
    [unroll] for (int i = 1; i < 4; ++i)
        c = lerp(c, LayerMaps.Sample(LinearWrap, float3(input.uv * 16, i)), t[i - 1]);
    return float4(c.rgb * (0.3f + 0.7f * saturate(dot(normalize(input.normal), LightDirection))), 1.0f);
}
